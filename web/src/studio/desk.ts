// The tabs of one piece of work. They are made anew when another map is taken in hand.
import { html } from "../common/dom.js";
import { comparePane } from "./compare.js";
import { EditorPane } from "./editor/pane.js";
import { LanguageServer } from "./editor/server.js";
import { matchPane } from "./match.js";
import { baseName, folderPart } from "./paths.js";
import { PlayPane } from "./play/pane.js";
import { simulatePane } from "./simulate.js";
import { tablePane } from "./table-pane.js";
import { Tabs } from "./tabs.js";
import { verifyPane } from "./verify.js";
import type { Host, Pane } from "./widgets.js";
import type { Work } from "./work.js";

export class Desk {
    readonly tabs;
    readonly editor;
    readonly play;
    readonly match;
    private readonly panes: [name: string, pane: Pane][];
    private readonly server;
    private readonly closed = new AbortController();

    constructor(host: Host, firstTab: string) {
        const { work } = host;
        const { signal } = this.closed;
        const badge = html("span", { class: "badge" });
        this.server = new LanguageServer(work, signal);
        this.editor = new EditorPane(
            host,
            this.server,
            (count, isGrave) => {
                badge.textContent = count > 0 ? String(count) : "";
                badge.classList.toggle("error", isGrave);
            },
            signal,
        );
        this.play = work.subject && new PlayPane(host, this.server, signal);
        this.match = matchPane(host, signal);
        const table = tablePathOf(work);
        this.panes = [["Script", this.editor]];
        if (table) {
            this.panes.push(["Table", tablePane(host, table)]);
        }
        if (this.play) {
            this.panes.push(
                ["Play", this.play],
                ["Verify", verifyPane(host, signal)],
                ["Compare", comparePane(host, signal)],
                ["Simulate", simulatePane(host, signal)],
            );
        }
        this.panes.push(["Server log", this.match]);
        this.tabs = new Tabs(
            "Jobs",
            this.panes.map(([name, pane]) => [[name, pane === this.editor && badge], pane.element]),
            (index, former) => {
                this.panes[former][1].hidden?.();
                this.pane.shown?.();
                work.progress.tab = this.panes[index][0];
                work.keep();
            },
            Math.max(
                0,
                this.panes.findIndex(([name]) => name === firstTab),
            ),
        );
    }

    get pane() {
        return this.panes[this.tabs.current][1];
    }

    bringUp(pane: Pane | null) {
        if (pane) {
            this.tabs.show(this.panes.findIndex(([, each]) => each === pane));
        }
    }

    close() {
        this.closed.abort();
        this.panes.forEach(([, pane]) => {
            pane.close();
        });
        this.server.close();
    }
}

/** `new` names a map after its folder. */
function tablePathOf({ subject, files }: Work) {
    const path = subject?.script.replace(/\.script$/, ".ini") ?? "";
    return files.has(path) && baseName(folderPart(path).slice(0, -1)) === subject?.name ? path : null;
}
