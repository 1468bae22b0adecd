// The first page: the ways to begin, and earlier work.
import { button, html, refill } from "../common/dom.js";
import { Engine } from "./engine/engine.js";
import { type Picked, picker } from "./opening.js";
import { type Shelved, listShelved, removeShelved } from "./shelf.js";
import { sentence } from "./widgets.js";

interface Beginnings {
    open(files: Promise<Picked>): void;
    make(files: Promise<Picked>): void;
    fillInTable(): void;
    resume(work: Shelved): void;
}

const engine = new Engine();

async function exampleCards(ways: Beginnings) {
    const filesOf = async (name: string) =>
        new Map((await engine.run(new Map(), ["new", name, name])).orRefuse().outcome.written);
    return (await engine.run(new Map(), ["new", "--json"])).all("template").map(({ name, summary }) =>
        button(
            [html("b", {}, sentence(name.replaceAll("_", " ")).slice(0, -1)), html("small", {}, summary)],
            () => {
                ways.make(filesOf(name));
            },
            { class: "choice" },
        ),
    );
}

function shelvedRow(work: Shelved, ways: Beginnings) {
    const row = html(
        "li",
        { class: "row" },
        button(
            work.title,
            () => {
                ways.resume(work);
            },
            { class: "link" },
        ),
        html(
            "small",
            {},
            new Date(work.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
            !work.isDownloaded && " · has changes that are not downloaded",
        ),
        button(
            "Remove",
            () => {
                if (
                    work.isDownloaded ||
                    confirm(`Your changes to ${work.title} are not downloaded. Remove them for good?`)
                ) {
                    void removeShelved(work.id).then(() => {
                        row.remove();
                    });
                }
            },
            { "aria-label": `Remove ${work.title}` },
        ),
    );
    return row;
}

export function startPage(ways: Beginnings) {
    const examples = html("div", { class: "choices" });
    const earlier = html("section");
    void exampleCards(ways).then((cards) => {
        refill(examples, cards);
    });
    listShelved().then(
        (all) => {
            refill(
                earlier,
                all.length > 0 && [
                    html("h2", {}, "Your work in this browser"),
                    html(
                        "ul",
                        { class: "bare shelf" },
                        all.map((work) => shelvedRow(work, ways)),
                    ),
                ],
            );
        },
        () => undefined,
    );
    return html(
        "div",
        { class: "page start" },
        html(
            "div",
            { class: "hero" },
            html("h2", {}, "See what the game will do with your map script"),
            html("p", {}, "Check it, play a round, and prove the win logic, without starting Enemy Territory."),
        ),
        html(
            "div",
            { class: "drop" },
            html("strong", {}, "Drop a .pk3, a script with its map, or a folder here"),
            html(
                "div",
                { class: "row" },
                picker(
                    "Open files…",
                    "files",
                    (files) => {
                        ways.open(files);
                    },
                    "primary",
                ),
                picker("Open a folder…", "folder", (files) => {
                    ways.open(files);
                }),
            ),
            html("small", {}, "Your files stay on this computer. The page needs no network."),
        ),
        earlier,
        html(
            "section",
            {},
            html("h2", {}, "Or start a new map"),
            html(
                "div",
                { class: "choices" },
                button(
                    [
                        html("b", {}, "From a table of objectives"),
                        html("small", {}, "Fill in a form, and get a script with its tests."),
                    ],
                    () => {
                        ways.fillInTable();
                    },
                    { class: "choice first" },
                ),
            ),
            html("h3", {}, "From an example"),
            examples,
        ),
    );
}
