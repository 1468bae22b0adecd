// The Compare tab: what players would notice between two versions of the script.
import { type Children, button, html, lineLink, prose, refill } from "../common/dom.js";
import type { Printed } from "./engine/engine.js";
import { type Picked, picker } from "./opening.js";
import { baseName, hasEnding } from "./paths.js";
import type { Records } from "./protocol.js";
import { logDetails, timeChooser, verdictCard } from "./verify.js";
import { type Host, Job, type Pane, card, errorCard, field, intro, select, sentence } from "./widgets.js";

const TONES = { same: "good", presentation: "unsure", gameplay: "bad", incomplete: "unsure" };
const AS_OPENED = ".as-opened/";
const OTHER = ".other/";

function resultOf(host: Host, printed: Printed, isOwnNew: boolean): Children {
    const { verdict = "incomplete", message = "" } = printed.last("comparison") ?? {};
    const differenceCard = ({ kind, message: text, events, ms, old_line, new_line }: Records["difference"]) => {
        const line = isOwnNew ? new_line : old_line;
        const title = kind === "gameplay" ? "A change in play" : "A change in looks or sound";
        // A sentence names lines of both versions, so they are no links.
        return card(
            kind === "gameplay" ? "bad" : "unsure",
            title,
            html("p", {}, prose(sentence(text), false)),
            html(
                "div",
                { class: "row" },
                ms !== undefined &&
                    button("Watch it in your version", () => {
                        host.watch({ events, title, text, ms: ms || undefined });
                    }),
                line ? lineLink(line, `Go to line ${line}`) : "",
            ),
            logDetails(events),
        );
    };
    const findings = printed.all("finding") as unknown as (Records["diagnostic"] & { change: string })[];
    return [
        verdictCard(TONES[verdict], message),
        printed.all("difference").map(differenceCard),
        findings.length > 0 &&
            card(
                "",
                "Problems that come or go",
                html(
                    "ul",
                    {},
                    findings.map(({ change, line, message: text }) =>
                        html("li", {}, `${change === "new" ? "New" : "Gone"}, at line ${line}: ${text}`),
                    ),
                ),
            ),
    ];
}

export function comparePane(host: Host, signal: AbortSignal): Pane {
    const { work } = host;
    const script = work.subject?.script ?? "";
    const job = new Job(work, signal);
    const seconds = timeChooser();
    const order = select(
        [
            ["old", "older"],
            ["new", "newer"],
        ],
        "old",
    );
    const otherPlace = html("span");
    const brought: Picked = new Map();
    let other = select([], "");

    const listVersions = (chosen = other.value) => {
        const among = [...work.pathsEndingIn("script pk3")].filter((path) => path !== script);
        other = select(
            [
                [AS_OPENED + baseName(script), "this script as it was opened"],
                ...[...brought.keys(), ...among].map((path): [string, string] => [path, path.replace(OTHER, "")]),
            ],
            chosen,
        );
        refill(otherPlace, field("Compare with", other));
    };
    const compare = () => {
        const files = new Map([...work.files, ...brought]).set(
            AS_OPENED + baseName(script),
            work.original(script) ?? new Blob(),
        );
        // A package has a map of its own.
        const isPackage = hasEnding(other.value, "pk3");
        const options = work.subject?.options.filter(([name]) => !isPackage || !name.startsWith("--map")).flat() ?? [];
        const pair = [other.value, isPackage ? work.givenScript : script];
        const isOwnNew = order.value === "old";
        job.start("Playing both versions in every order and timing…", Number(seconds.value), async (engine) =>
            resultOf(
                host,
                (
                    await engine.run(files, [
                        "diff",
                        "--json",
                        "--max-seconds",
                        seconds.value,
                        ...(isOwnNew ? pair : pair.reverse()),
                        ...options,
                    ])
                ).orRefuse(),
                isOwnNew,
            ),
        );
    };
    const take = (files: Picked) => {
        const version = [...files.keys()].find((path) => hasEnding(path, "script pk3"));
        if (version) {
            files.forEach((contents, path) => brought.set(OTHER + path, contents));
            listVersions(OTHER + version);
            compare();
        }
        return version !== undefined;
    };
    const pick = (files: Promise<Picked>) => {
        files.then(
            (picked) => {
                if (!take(picked)) {
                    job.show(errorCard("Choose a .script or a .pk3."));
                }
            },
            (error: unknown) => {
                job.show(errorCard(error));
            },
        );
    };
    return {
        element: html(
            "div",
            { class: "page" },
            intro(
                "What does a change do to the round?",
                "This plays two versions under the same plays, and compares all that players can see and hear. " +
                    "Edit the script and compare it with how it was, or drop another version here.",
            ),
            html(
                "div",
                { class: "row form" },
                button("Compare", compare, { class: "primary" }),
                otherPlace,
                field("which is", order),
                field("Stop after", seconds),
                picker("Choose another version…", "files", pick),
            ),
            job.element,
        ),
        shown: () => {
            listVersions();
        },
        take,
        close: () => {
            job.close();
        },
    };
}
