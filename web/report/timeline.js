// The timeline: which rows and times are in sight, what is selected, and the mouse and the keys.
import { button, checkbox, html, legend, prose, svg } from "./dom.js";
import { AXIS_HEIGHT, ROW_HEIGHTS, drawAxis, drawRow, isInSight, ticksOf, xOf } from "./draw.js";
import { NONE, clock, roundClock } from "./words.js";

/** @import { Scale } from "./draw.js" */
/** @import { Item, Row } from "./rows.js" */
/** @import { SourcePanel } from "./source.js" */

const NARROWEST_MS = 500;
const CLOSE_UP_MS = 8000;
const OVERVIEW_HEIGHT = 16;
const TIMELINE_HELP = "Click anything, or use the arrow keys. + and − zoom, 0 shows the whole round, " +
    "Enter goes to the source. Drag to move; Ctrl and the wheel zoom too.";

/**
 * @param {Item[]} items
 * @param {number} ms
 */
function nearestItem(items, ms) {
    const distance = (/** @type {Item} */ item) =>
        Math.max(item.ms - ms, ms - item.end, 0) + Math.abs(item.ms - ms) / 1e6;
    return items.reduce((best, item) => distance(item) < distance(best) ? item : best);
}

export class Timeline {
    /**
     * @param {Row[]} rows
     * @param {Round} round
     * @param {SourcePanel} source
     */
    constructor(rows, round, source) {
        this.allRows = rows;
        this.round = round;
        this.source = source;
        this.length = Math.max(round.ms * 1.015, round.ms + NARROWEST_MS);
        /** @type {Scale} */
        this.scale = { from: 0, to: this.length, left: 0, right: 1 };
        /** @type {{ row: Row, top: number }[]} */
        this.placed = [];
        /** @type {{ row: Row, item: Item } | null} */
        this.selected = null;
        this.showsMinor = false;
        /** @type {{ x: number, ms: number, moved: boolean } | null} */
        this.drag = null;

        this.overview = svg("svg", { class: "overview", height: OVERVIEW_HEIGHT, "aria-hidden": "true" });
        this.axis = svg("svg", { height: AXIS_HEIGHT, "aria-hidden": "true" });
        this.picture = svg("svg", { "aria-hidden": "true" });
        this.detail = html("p", { class: "detail", role: "status" }, html("small", {}, TIMELINE_HELP));
        this.body = html("div", {
            class: "lanes", tabindex: 0, role: "application", "aria-label": `Timeline. ${TIMELINE_HELP}`,
        }, this.picture);
        const hidden = rows.filter((row) => !row.matters && row.block !== undefined).length;
        this.element = html("div", { class: "timeline" },
            html("div", { class: "head" },
                html("div", { class: "tools" },
                    button("Zoom in", () => { this.zoom(0.4); }),
                    button("Zoom out", () => { this.zoom(2.5); }),
                    button("Whole round", () => { this.look(0, this.length); }),
                    rows.some((row) => !row.matters) &&
                        checkbox(hidden ? `Minor entities (${hidden})` : "All accums", false,
                            (all) => {
                                this.showsMinor = all;
                                this.draw();
                            }),
                    legend([["start", "handler starts"], ["wait", "it waits"], ["loop", "a loop"],
                        ["cut", "it is discarded"], ["line limit", "time limit"]]),
                    round.pauses.length > 0 && legend([["pause", "pause"]])),
                this.detail, this.overview, this.axis),
            this.body);
        this.listen();
    }

    // ---- Drawing -------------------------------------------------------------------------------

    /** An entity that does nothing in the time shown takes no room. */
    place() {
        const isWanted = (/** @type {Row} */ row) => row === this.selected?.row ||
            ((this.showsMinor || row.matters) &&
                (row.block === undefined || row.items.some((item) => isInSight(item, this.scale))));
        let top = 0;
        this.placed = this.allRows.filter(isWanted).map((row) => {
            top += ROW_HEIGHTS[row.layout];
            return { row, top: top - ROW_HEIGHTS[row.layout] };
        });
        this.picture.setAttribute("height", String(top + 4));
    }

    draw() {
        const width = this.body.clientWidth;
        if (width === 0) {
            return;
        }
        const scale = Object.assign(this.scale, { left: Math.min(200, width / 3), right: width - 10 });
        if (!this.drag) {
            this.place();
        }
        const upright = (/** @type {string} */ style, /** @type {number} */ ms) =>
            ms >= scale.from && ms <= scale.to &&
            svg("line", { class: style, x1: xOf(scale, ms), x2: xOf(scale, ms), y2: "100%" });
        this.picture.replaceChildren(svg("g", {},
            this.drawPauses(scale),
            ticksOf(scale).map((ms) => upright("rule", ms)),
            this.round.timelimit !== NONE && upright("limit", this.round.timelimit),
            this.selected && upright("cursor", this.selected.item.ms),
            this.placed.map(({ row, top }) => drawRow(row, scale, top)),
            this.drawSelection()));
        this.axis.replaceChildren(...drawAxis(scale));
        this.drawOverview();
    }

    /** @param {Scale} scale */
    drawPauses(scale) {
        return this.round.pauses.filter(({ ms, end }) => ms < scale.to && end > scale.from).map(({ ms, end }) => {
            const x = xOf(scale, Math.max(ms, scale.from));
            return svg("rect", { class: "pause", x, width: xOf(scale, Math.min(end, scale.to)) - x, height: "100%" });
        });
    }

    get wholeScale() {
        return { ...this.scale, from: 0, to: this.length };
    }

    drawOverview() {
        const whole = this.wholeScale, height = OVERVIEW_HEIGHT;
        const x = xOf(whole, this.scale.from);
        const notches = (/** @type {(entry: Entry) => boolean} */ wanted) =>
            [...new Set(this.round.story.filter(wanted).map((entry) => xOf(whole, entry.ms)))]
                .map((at) => `M${at} 3v${height - 6}`).join("");
        this.overview.replaceChildren(
            svg("text", { class: "note", x: 8, y: 12 }, `The whole round, 0:00 to ${clock(this.round.ms)}`),
            svg("rect", { class: "band", x: whole.left, width: whole.right - whole.left, height }),
            ...this.drawPauses(whole),
            svg("path", { class: "notch", d: notches((entry) => entry.kind === "play") }),
            svg("path", { class: "notch grave", d: notches((entry) => (entry.discard?.lostEnding ?? NONE) !== NONE) }),
            svg("rect", {
                class: "window", x, y: 1, width: Math.max(xOf(whole, this.scale.to) - x, 3), height: height - 2,
            }));
    }

    /** A ring around the item, and an arrow from the lane whose line brought it about. */
    drawSelection() {
        const own = this.placed.find(({ row }) => row === this.selected?.row);
        const item = this.selected?.item;
        if (!own || !item || !isInSight(item, this.scale)) {
            return [];
        }
        const x = xOf(this.scale, item.ms), height = Math.min(ROW_HEIGHTS[own.row.layout], ROW_HEIGHTS.chart);
        const isLong = item.shape === "bar" || item.shape === "step";
        const pad = isLong ? 1 : 10;
        const width = (isLong ? xOf(this.scale, item.end) - x : 0) + 2 * pad;
        const cause = this.placed.find(({ row }) =>
            row !== own.row && row.block !== undefined && row.block === item.fromBlock);
        const down = cause && cause.top < own.top ? 1 : -1;
        const tip = down > 0 ? own.top : own.top + height;
        return [
            svg("rect", { class: "ring", x: x - pad, y: own.top + 1, width, height: height - 1, rx: 4 }),
            cause && svg("path", {
                class: `arrow ${item.style}`,
                d: `M${x} ${cause.top + 10 + 5 * down}V${tip}m-4 ${-7 * down}l4 ${7 * down} 4 ${-7 * down}`,
            }),
        ];
    }

    // ---- Moving --------------------------------------------------------------------------------

    /**
     * @param {number} from
     * @param {number} span
     */
    look(from, span) {
        const shown = Math.min(Math.max(span, NARROWEST_MS), this.length);
        this.scale.from = Math.min(Math.max(from, 0), this.length - shown);
        this.scale.to = this.scale.from + shown;
        this.draw();
    }

    get span() {
        return this.scale.to - this.scale.from;
    }

    /**
     * @param {number} factor
     * @param {number} [around] by default the selection, if that is in sight
     */
    zoom(factor, around) {
        const { from, to } = this.scale;
        const ms = this.selected?.item.ms ?? NONE;
        const centre = around ?? (ms >= from && ms <= to ? ms : (from + to) / 2);
        const span = Math.max(this.span * factor, NARROWEST_MS);
        this.look(centre - (centre - from) * span / this.span, span);
    }

    /**
     * @param {Row} row
     * @param {Item} item
     */
    select(row, item) {
        this.selected = { row, item };
        const shown = roundClock(this.round, item.ms);
        const otherClock = shown === clock(item.ms) ? " " : ` (${shown} by the round's clock) `;
        this.detail.replaceChildren(html("span", {}, html("b", {}, clock(item.ms)), otherClock, prose(item.text)));
        this.source.reveal(item.line);
        this.look(isInSight(item, this.scale) ? this.scale.from : item.ms - this.span / 2, this.span);
    }

    /**
     * Zooms in on a moment, and selects an entry of the story if it has an item.
     * @param {number} ms
     * @param {Entry} [entry]
     */
    closeUp(ms, entry) {
        const row = this.allRows.find(({ items }) => entry && items.some((item) => item.entry === entry));
        const item = row?.items.find((each) => each.entry === entry);
        const waits = row?.items.filter((each) => each.style === "cut" && each.end === ms) ?? [];
        const span = Math.max(CLOSE_UP_MS / (waits.length ? 2 : 1), ...waits.map((wait) => 3 * (ms - wait.ms)));
        this.look(ms - span * 0.45, span);
        if (row && item) {
            this.select(row, item);
        }
    }

    /**
     * @param {number} down rows
     * @param {number} along items
     */
    step(down, along) {
        const rows = this.placed.map(({ row }) => row).filter(({ items }) => items.length > 0);
        if (rows.length === 0) {
            return;
        }
        const within = (/** @type {number} */ index, /** @type {unknown[]} */ list) =>
            Math.min(Math.max(index, 0), list.length - 1);
        const now = this.selected;
        const row = rows[within(now ? rows.indexOf(now.row) + down : 0, rows)];
        this.select(row, now?.row === row
            ? row.items[within(row.items.indexOf(now.item) + along, row.items)]
            : nearestItem(row.items, now?.item.ms ?? this.scale.from));
        this.picture.querySelector(".ring")?.scrollIntoView({ block: "nearest" });
    }

    // ---- The mouse and the keys ----------------------------------------------------------------

    /**
     * @param {MouseEvent} event
     * @param {Scale} scale
     */
    timeAt(event, { from, to, left, right } = this.scale) {
        const x = event.clientX - this.picture.getBoundingClientRect().left;
        return from + (Math.max(x, left) - left) / (right - left) * (to - from);
    }

    /** @param {MouseEvent} event */
    pick(event) {
        const y = event.clientY - this.picture.getBoundingClientRect().top;
        const row = this.placed.filter(({ top }) => top <= y).at(-1)?.row;
        if (!row?.items.length) {
            return;
        }
        const ms = this.timeAt(event);
        const reach = this.span * 8 / (this.scale.right - this.scale.left);
        const under = (/** @type {Item["shape"]} */ shape) =>
            row.items.filter((item) => item.shape === shape && Math.abs(item.ms - ms) < reach);
        const candidates = [under("cross"), under("point")].find((items) => items.length > 0);
        this.select(row, nearestItem(candidates ?? row.items, ms));
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        /** @type {Partial<Record<string, () => void>>} */
        const actions = {
            ArrowLeft: () => { this.step(0, -1); },
            ArrowRight: () => { this.step(0, 1); },
            ArrowUp: () => { this.step(-1, 0); },
            ArrowDown: () => { this.step(1, 0); },
            Home: () => { this.step(0, -Infinity); },
            End: () => { this.step(0, Infinity); },
            "+": () => { this.zoom(0.5); },
            "=": () => { this.zoom(0.5); },
            "-": () => { this.zoom(2); },
            0: () => { this.look(0, this.length); },
            Enter: () => { this.source.reveal(this.selected?.item.line ?? 0, true); },
        };
        const action = actions[event.key];
        if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
            event.preventDefault();
            action();
        }
    }

    listen() {
        this.body.addEventListener("pointerdown", (event) => {
            this.drag = { x: event.clientX, ms: this.timeAt(event), moved: false };
            this.body.setPointerCapture(event.pointerId);
        });
        this.body.addEventListener("pointermove", (event) => {
            const { drag } = this;
            if (drag && event.buttons && (drag.moved || Math.abs(event.clientX - drag.x) > 4)) {
                drag.moved = true;
                this.look(this.scale.from + drag.ms - this.timeAt(event), this.span);
            }
        });
        this.body.addEventListener("pointerup", (event) => {
            const isClick = this.drag?.moved === false;
            this.drag = null;
            if (isClick) {
                this.pick(event);
            }
            this.draw();
        });
        this.body.addEventListener("pointercancel", () => { this.drag = null; });
        this.body.addEventListener("wheel", (event) => {
            if (event.ctrlKey) {
                event.preventDefault();
                this.zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, this.timeAt(event));
            }
        }, { passive: false });
        this.body.addEventListener("keydown", (event) => { this.press(event); });
        this.overview.addEventListener("click", (event) => {
            const span = Math.min(this.span, this.length / 4);
            this.look(this.timeAt(event, this.wholeScale) - span / 2, span);
        });
        new ResizeObserver(() => { this.draw(); }).observe(this.body);
    }
}
