// The script's text beside every view, with what ran and what did not.
import { button, html, legend } from "../common/dom.js";
import { counted } from "../common/words.js";

/** The browser lays out only the chunks that are in sight. */
const LINES_A_CHUNK = 100;
const WIDEST_LINE = 300;

interface Coverage {
    handlerRuns: number[];
    lineRuns?: number[];
    type: string;
}

/** Whatever shows the script's lines: the panel, or the editor of a page that has the views inside it. */
export interface Source {
    /** Points a line out, and leaves the focus where it is. 0 is no line. */
    mark(line: number): void;
    /** Takes the reader to a line. */
    open(line: number): void;
}

export function linesOf(script: Script) {
    return script.source.text.split(/\r?\n/);
}

function colouredLine(text: string) {
    return text.split(/("[^"]*"|\/\/.*)/).map((part, index) => {
        const style = part.startsWith("//") ? "comment" : "string";
        return index % 2 ? html("span", { class: style }, part) : part;
    });
}

function briefCount(count: number) {
    return count < 10000 ? String(count) : `${Math.floor(count / 1000)}k`;
}

export class SourcePanel implements Source {
    readonly element: HTMLElement;
    private readonly rows: HTMLElement[];
    private readonly text: HTMLElement;
    private readonly summary = html("div");
    /** What had the focus before `open`. */
    private opener: Element | null = null;
    private line = 0;

    constructor(private readonly script: Script) {
        const lines = linesOf(script);
        this.rows = lines.map((text, index) =>
            html(
                "div",
                { class: "row" },
                html("span", { class: "number" }, String(index + 1)),
                html("span", { class: "runs" }),
                html("code", {}, colouredLine(text)),
            ),
        );
        const widest = lines.reduce((most, text) => Math.max(most, text.replaceAll("\t", "    ").length), 0);
        this.text = html("div", { class: "text", tabindex: 0, role: "region", "aria-label": "Source" });
        for (let start = 0; start < this.rows.length; start += LINES_A_CHUNK) {
            const rows = this.rows.slice(start, start + LINES_A_CHUNK);
            const style = `--lines: ${rows.length}; --columns: ${Math.min(widest, WIDEST_LINE)}`;
            this.text.append(html("div", { class: "chunk", style }, rows));
        }
        const { file, map } = script.source;
        this.element = html(
            "aside",
            { class: "source" },
            html(
                "div",
                { class: "tools" },
                html("h3", {}, `${file} `, html("small", {}, map ? `with ${map}` : "without a map")),
                button(
                    "Back (Esc)",
                    () => {
                        this.goBack();
                    },
                    { class: "back" },
                ),
            ),
            this.summary,
            this.text,
        );
        this.element.addEventListener("keydown", (event) => {
            if (event.key === "Escape") {
                this.goBack();
            }
        });
    }

    showCoverage(coverage: Coverage | null) {
        const { handlers, statements } = this.script;
        const runs = new Map<number, number>();
        const note = (line: number, count: number) => runs.set(line, Math.max(count, runs.get(line) ?? 0));
        coverage?.handlerRuns.forEach((count, index) => note(handlers[index].line, count));
        coverage?.lineRuns?.forEach((count, index) => note(statements[index][1], count));
        this.rows.forEach((row, index) => {
            const count = runs.get(index + 1);
            row.className = count === undefined ? "row" : count > 0 ? "row ran" : "row missed";
            row.children[1].textContent = count ? briefCount(count) : count === 0 ? "–" : "";
        });
        if (!coverage) {
            this.summary.replaceChildren();
            return;
        }
        const reached = coverage.handlerRuns.filter(Boolean).length;
        this.summary.replaceChildren(
            legend([
                ["ran", coverage.type === "round" ? "times run" : "rounds that ran it"],
                ["missed", "never run"],
                ["blank", `${reached} of ${counted(handlers.length, "handler")} ran`],
            ]),
        );
    }

    get markedLine() {
        return this.line;
    }

    mark(line: number) {
        this.line = line;
        this.text.querySelector(".current")?.classList.remove("current");
        if (line >= 1 && line <= this.rows.length) {
            this.rows[line - 1].classList.add("current");
            const lineHeight = parseFloat(getComputedStyle(this.text).lineHeight);
            this.text.scrollTop = line * lineHeight - this.text.clientHeight / 3;
        }
    }

    /** Where there is no room beside the view, the panel is in sight only from here until `goBack`. */
    open(line: number) {
        this.opener = this.element.ownerDocument.activeElement;
        this.element.classList.add("open");
        this.mark(line);
        this.text.focus();
    }

    private goBack() {
        this.element.classList.remove("open");
        if (this.opener instanceof HTMLElement || this.opener instanceof SVGElement) {
            this.opener.focus({ preventScroll: true });
        }
    }
}
