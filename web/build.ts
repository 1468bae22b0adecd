// Joins a page, its style, its script and the licences of all that it includes into one file.
//   build.ts report OUTPUT
//   build.ts studio OUTPUT PROGRAM.wasm LICENCE...
import { buildSync } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const packages = new Set<string>();

function bundle(entry: string, define: Record<string, string> = {}) {
    const { outputFiles, metafile } = buildSync({
        entryPoints: [entry],
        bundle: true,
        minify: true,
        write: false,
        metafile: true,
        format: "esm",
        target: "es2023",
        legalComments: "none",
        lineLimit: 500,
        define,
    });
    for (const path of Object.keys(metafile.inputs)) {
        packages.add(/^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? "");
    }
    return outputFiles[0].text;
}

/** Of the packages that have been bundled so far. */
function licences() {
    return [...packages]
        .filter(Boolean)
        .sort()
        .flatMap((folder) =>
            readdirSync(folder)
                .filter((name) => /^licen[cs]e/i.test(name))
                .sort()
                .map(
                    (name) =>
                        `==== ${folder.replace("node_modules/", "")} ====\n${readFileSync(`${folder}/${name}`, "utf8")}`,
                ),
        );
}

function join(page: string, parts: Record<string, string>) {
    return readFileSync(page, "utf8").replace(/@([A-Z]+)@/g, (_, name: string) => parts[name]);
}

function report() {
    return join("src/views/report.html", {
        STYLE: bundle("src/views/report.css"),
        SCRIPT: bundle("src/views/report.ts"),
        LICENCES: licences().join("\n"),
    });
}

function studio([program, ...notices]: string[]) {
    const script = bundle("src/studio/main.ts", {
        WORKER_SOURCE: JSON.stringify(bundle("src/studio/engine/worker.ts")),
        VIEWS_STYLE: JSON.stringify(bundle("src/common/theme.css") + bundle("src/views/views.css")),
    });
    return join("src/studio/studio.html", {
        STYLE: bundle("src/studio/studio.css"),
        SCRIPT: script,
        HASH: createHash("sha256").update(script).digest("base64"),
        PROGRAM: gzipSync(readFileSync(program), { level: 9 }).toString("base64"),
        LICENCES: [...licences(), ...notices.map((path) => readFileSync(path, "utf8"))].join("\n"),
    });
}

const [, , page, output, ...inputs] = process.argv;
writeFileSync(output, page === "report" ? report() : studio(inputs));
