// Gives the user their files back.
import { zipSync } from "fflate";
import { button, download, html } from "../common/dom.js";
import { baseName } from "./paths.js";
import { openDialog } from "./widgets.js";
import type { Work } from "./work.js";

/** Large files are the user's own maps and logs, which the studio never changes. */
const LARGEST_FILE_IN_ZIP = 4 << 20;

async function zipOf(work: Work, paths: string[]) {
    const entries = await Promise.all(
        paths.map(async (path) => [path, new Uint8Array((await work.files.get(path)?.arrayBuffer()) ?? [])] as const),
    );
    return zipSync(Object.fromEntries(entries)).slice();
}

export function offerDownloads(work: Work) {
    const { progress, subject } = work;
    const changed = [...progress.edits.keys()].sort();
    const together = progress.isMade
        ? [...work.files].filter(([, { size }]) => size <= LARGEST_FILE_IN_ZIP).map(([path]) => path)
        : changed;
    const missing = new Set(together);
    const save = (name: string, contents: BlobPart, paths: string[]) => {
        download(name, contents);
        paths.forEach((path) => missing.delete(path));
        progress.isDownloaded ||= missing.size === 0;
        work.keep();
    };
    const single = (path: string) =>
        button(
            [html("b", {}, baseName(path)), changed.includes(path) && html("small", {}, " changed")],
            () => {
                save(baseName(path), work.files.get(path) ?? "", [path]);
            },
            { class: "listed" },
        );
    openDialog(
        "Download",
        "",
        html(
            "div",
            { class: "stack" },
            together.length > 1 &&
                button(
                    `${progress.isMade ? "All" : "All changed"} files, as a .zip`,
                    () =>
                        void zipOf(work, together).then((zip) => {
                            save(`${subject?.name ?? "etscript"}.zip`, zip, together);
                        }),
                    { class: "primary" },
                ),
            [...new Set([...(subject ? [subject.script] : []), ...changed])].map(single),
            subject?.package &&
                html(
                    "p",
                    { class: "faint" },
                    `${baseName(subject.package)} itself is not changed. Put the script in its maps folder, or in your server's mapscripts folder.`,
                ),
            progress.isMade &&
                html(
                    "p",
                    { class: "faint" },
                    "The game needs the .script and the .objdata in your .pk3's maps folder. Keep the .ent out of it. The " +
                        "_prefab.map has the entities for Radiant; it has not been compiled or played.",
                ),
        ),
    );
}
