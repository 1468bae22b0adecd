// The Script tab: the editor for any text among the files, with the problems beside it.
import { forEachDiagnostic } from "@codemirror/lint";
import { formatDocument } from "@codemirror/lsp-client";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { button, html, refill } from "../../common/dom.js";
import { Cancelled } from "../engine/engine.js";
import { baseName } from "../paths.js";
import { type Host, type Pane, errorCard, select } from "../widgets.js";
import { editable } from "../text.js";
import { editorState, goToLine } from "./editor.js";
import { askForPart } from "./parts.js";
import { Problems, type ProblemsHost } from "./problems.js";
import { type LanguageServer, SILENCER } from "./server.js";

const TEXT_ENDINGS = "script events rules ini ent objdata arena sounds sps cfg config campaign actions bak";

export class EditorPane implements Pane {
    readonly element;
    private readonly view = new EditorView();
    private readonly chooser = html("span");
    private readonly notice = html("div");
    private readonly problems;
    /** Each file that has been open, with its history, and the bytes that it stands for. */
    private readonly left = new Map<string, { state: EditorState; bytes: Blob | undefined }>();
    private path = "";
    private bytes?: Blob;

    constructor(
        private readonly host: Host,
        private readonly server: LanguageServer,
        counted: ProblemsHost["counted"],
        signal: AbortSignal,
    ) {
        const { work } = host;
        this.problems = new Problems(
            work,
            {
                counted,
                goTo: (path, line, column) => void this.open(path, line, column),
                fixesFor: (path, line, code) => this.fixesFor(path, line, code),
            },
            signal,
        );
        this.element = html(
            "div",
            { class: "editing" },
            html(
                "div",
                { class: "editor" },
                html(
                    "div",
                    { class: "bar" },
                    this.chooser,
                    button(
                        "Tidy",
                        () => {
                            formatDocument(this.view);
                        },
                        { title: "Lay the script out in one style" },
                    ),
                    work.subject && button("Add a part…", () => void askForPart(host)),
                    html(
                        "small",
                        { class: "wide-only" },
                        "Ctrl+Space completes · F12 goes to a name · F2 renames · Esc, then Tab leaves",
                    ),
                ),
                this.notice,
                this.view.dom,
            ),
            this.problems.element,
        );
        server.addEventListener("marks", () => {
            this.problems.draw();
        });
        work.addEventListener(
            "files",
            () => {
                if (work.files.get(this.path) !== this.bytes) {
                    void this.open(this.path);
                }
                this.listFiles();
            },
            { signal },
        );
        void this.open(
            work.subject?.script ?? work.pathsEndingIn("script").at(0) ?? work.pathsEndingIn(TEXT_ENDINGS).at(0) ?? "",
        );
    }

    async open(path: string, line = 0, column = 1) {
        const { work } = this.host;
        const bytes = work.files.get(path);
        if (!work.pathsEndingIn(TEXT_ENDINGS).includes(path)) {
            await this.openPacked(path, line);
            return;
        }
        if (path !== this.path || bytes !== this.bytes) {
            const kept = this.left.get(path);
            try {
                const state = kept && kept.bytes === bytes && path !== this.path ? kept.state : await this.read(path);
                this.left.set(this.path, { state: this.view.state, bytes: this.bytes });
                this.view.setState(state);
            } catch (error) {
                refill(this.notice, !(error instanceof Cancelled) && errorCard(error));
                return;
            }
            this.path = path;
            this.bytes = bytes;
            refill(this.notice);
            this.listFiles();
        }
        if (line > 0) {
            goToLine(this.view, line, column);
        }
    }

    close() {
        this.problems.close();
        this.view.destroy();
    }

    /** `label` is such as "a.pk3:maps/a.script". */
    private async openPacked(label: string, line: number) {
        const { work } = this.host;
        const map = work.listing.maps.find(({ name }) => baseName(label) === `${name}.script`);
        if (map) {
            await work.switchTo(map);
            this.host.showLine(line);
        } else if (label) {
            refill(this.notice, html("p", { class: "notice", role: "status" }, `The studio cannot edit ${label}.`));
        }
    }

    private async read(path: string) {
        const { work } = this.host;
        const { text, bytesOf } = editable(await work.ask("text", path));
        return editorState(path, text, this.server.extensionFor(path), (edited) => {
            this.bytes = bytesOf(edited);
            work.write([[path, this.bytes]]);
        });
    }

    private listFiles() {
        const paths = this.host.work.pathsEndingIn(TEXT_ENDINGS);
        const signature = JSON.stringify(paths);
        if (this.chooser.dataset.paths !== signature) {
            this.chooser.dataset.paths = signature;
            refill(
                this.chooser,
                select(
                    paths.map((path) => [path, path]),
                    "",
                    (path) => void this.open(path),
                ),
            );
        }
        const list = this.chooser.querySelector("select");
        list?.setAttribute("aria-label", "File");
        if (list) {
            list.value = this.path;
        }
    }

    private fixesFor(path: string, line: number, code: string | null) {
        const fixes: ReturnType<ProblemsHost["fixesFor"]> = [];
        const { view } = this;
        forEachDiagnostic(view.state, (mark, from, to) => {
            if (path === this.path && mark.source === code && view.state.doc.lineAt(from).number === line) {
                fixes.push(
                    ...(mark.actions ?? [])
                        .filter(({ markClass }) => markClass !== SILENCER)
                        .map((action) => ({
                            name: action.name,
                            apply: () => {
                                action.apply(view, from, to);
                                goToLine(view, line);
                            },
                        })),
                );
            }
        });
        return fixes;
    }
}
