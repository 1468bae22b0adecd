// The round as an event log, to edit, copy or save as a test.
import { EditorView } from "@codemirror/view";
import { button, copyButton, download, html, refill } from "../../common/dom.js";
import { editorState } from "../editor/editor.js";
import type { LanguageServer } from "../editor/server.js";
import { folderPart, stem } from "../paths.js";
import { type Host, errorCard, openDialog } from "../widgets.js";
import type { PlayedRound } from "./round.js";

export class LogPanel {
    readonly element;
    private readonly view;
    private readonly news = html("p", { role: "status" });
    private isTyping = false;

    constructor(
        private readonly host: Host,
        private readonly round: PlayedRound,
        server: LanguageServer,
    ) {
        const script = host.work.subject?.script ?? "";
        // The server takes NAME.events to be about NAME.script. The `./` keeps it apart from a file of that name.
        const path = `${folderPart(script)}./${stem(script)}.events`;
        this.view = new EditorView({
            state: editorState("The event log", round.events, server.extensionFor(path), (events) => {
                if (events !== round.events) {
                    void round.rewrite({ events }, this.isTyping);
                    this.isTyping = true;
                }
            }),
        });
        this.element = html(
            "div",
            { class: "log" },
            html(
                "div",
                { class: "row" },
                copyButton("Copy", () => round.events),
                button("Save as a test", () => {
                    this.saveTest().catch((error: unknown) => {
                        refill(this.news, errorCard(error));
                    });
                }),
                button("Open…", () => void this.chooseCase()),
                button("Clear", () => void round.startAgain()),
            ),
            this.news,
            this.view.dom,
            html(
                "small",
                {},
                "A line is a time, a team, a verb and a name, as in ",
                html("code", {}, "1:30 allies plant gate"),
                ".",
            ),
        );
    }

    draw() {
        const {
            view,
            round: { events },
        } = this;
        if (view.state.doc.toString() !== events) {
            this.isTyping = false;
            refill(this.news);
            view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: events } });
        }
    }

    close() {
        this.view.destroy();
    }

    private async saveTest() {
        const { work } = this.host;
        const start = `${folderPart(work.givenScript)}${work.subject?.name ?? ""}_round`;
        let number = 1;
        while (work.files.has(`${start}${number}.events`)) {
            number++;
        }
        const path = `${start}${number}.events`;
        const test = await this.round.asTest(path);
        work.write([[path, new Blob([test])]]);
        download(`${stem(path)}.events`, test);
        refill(this.news, `Saved as ${path}. It expects this result, and runs with the tests under Verify.`);
    }

    private async chooseCase() {
        const { work } = this.host;
        const list = html("div", { class: "stack" });
        const dialog = openDialog("Open a round", "", list);
        const paths = work.pathsEndingIn("events");
        if (paths.length === 0) {
            list.append("There is no event log among the files. Drop a .events file on the page.");
        }
        for (const path of paths) {
            list.append(
                html("h3", {}, path),
                ...(await work.ask("cases", path).then(
                    (cases) =>
                        cases.map(({ title, events }) =>
                            button(
                                title ?? "Its round",
                                () => {
                                    dialog.close();
                                    this.host.watch({ events, title: title ?? path, path });
                                },
                                { class: "listed" },
                            ),
                        ),
                    (error: unknown) => [errorCard(error)],
                )),
            );
        }
    }
}
