// The script's text beside every view, with what ran and what did not.
import { html, legend } from "./dom.js";
import { counted } from "./words.js";

/** The browser lays out only the chunks that are in sight. */
const LINES_A_CHUNK = 100;
const WIDEST_LINE = 300;

/** @typedef {{ handlerRuns: number[], lineRuns?: number[], type: string }} Coverage */

/** @param {string} text */
function colouredLine(text) {
    return text.split(/("[^"]*"|\/\/.*)/).map((part, index) => {
        const style = part.startsWith("//") ? "comment" : "string";
        return index % 2 ? html("span", { class: style }, part) : part;
    });
}

/** @param {number} count */
function briefCount(count) {
    return count < 10000 ? String(count) : `${Math.floor(count / 1000)}k`;
}

export class SourcePanel {
    /** @param {Script} script */
    constructor(script) {
        this.script = script;
        this.lines = script.source.text.split(/\r?\n/);
        this.rows = this.lines.map((text, index) => html("div", { class: "row" },
            html("span", { class: "number" }, String(index + 1)),
            html("span", { class: "runs" }),
            html("code", {}, colouredLine(text))));
        const widest = this.lines.reduce(
            (most, text) => Math.max(most, text.replaceAll("\t", "    ").length), 0);
        this.text = html("div", { class: "text", tabindex: 0, role: "region", "aria-label": "Source" });
        for (let start = 0; start < this.rows.length; start += LINES_A_CHUNK) {
            const rows = this.rows.slice(start, start + LINES_A_CHUNK);
            const style = `--lines: ${rows.length}; --columns: ${Math.min(widest, WIDEST_LINE)}`;
            this.text.append(html("div", { class: "chunk", style }, rows));
        }
        this.summary = html("div");
        this.element = html("aside", { class: "source" },
            html("h3", {}, script.source.file), this.summary, this.text);
    }

    /** @param {Coverage | null} coverage */
    showCoverage(coverage) {
        const { handlers, statements } = this.script;
        /** @type {Map<number, number>} */
        const runs = new Map();
        const note = (/** @type {number} */ line, /** @type {number} */ count) =>
            runs.set(line, Math.max(count, runs.get(line) ?? 0));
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
        this.summary.replaceChildren(legend([
            ["ran", coverage.type === "round" ? "times run" : "rounds that ran it"],
            ["missed", "never run"],
            ["blank", `${reached} of ${counted(handlers.length, "handler")} ran`],
        ]));
    }

    /**
     * @param {number} line
     * @param {boolean} focus
     */
    reveal(line, focus = false) {
        const row = this.rows.at(line - 1);
        if (!row || line < 1) {
            return;
        }
        this.text.querySelector(".current")?.classList.remove("current");
        row.classList.add("current");
        const lineHeight = parseFloat(getComputedStyle(this.text).lineHeight);
        this.text.scrollTop = line * lineHeight - this.text.clientHeight / 3;
        if (focus) {
            this.text.focus();
        }
    }
}
