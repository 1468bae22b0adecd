// The timeline: which rows and times are in sight, what is selected, and the mouse and the keys.
import { type Child, button, checkbox, html, legend, prose, refill, svg } from "../common/dom.js";
import { NONE, clock, roundClock } from "../common/words.js";
import {
    AXIS_HEIGHT,
    type Placed,
    type Scale,
    drawAxis,
    drawRow,
    isInSight,
    itemNear,
    marginsFor,
    placeRows,
    ticksOf,
    xOf,
    yOfTrack,
} from "./draw.js";
import { ruler } from "./fit.js";
import { type Item, type Row, lastBegun } from "./row.js";
import type { Source } from "./source.js";
import { valueList } from "./values.js";

const NARROWEST_MS = 500;
const CLOSE_UP_MS = 8000;
const OVERVIEW_HEIGHT = 16;
/** In pixels: a click so near to an item means that item's time. */
const SNAP = 4;
const TIMELINE_HELP =
    "Click anything, or use the arrow keys. + and − zoom, 0 shows the whole round, " +
    "Enter goes to the source. Drag to move; Ctrl and the wheel zoom too.";

/** The chosen time need not be the item's own: it stays as it is from row to row. */
interface Selection {
    ms: number;
    row?: Row;
    item?: Item;
}

function clamp(value: number, least: number, most: number) {
    return Math.min(Math.max(value, least), most);
}

/** In a row of values only the item in force will do. In another, the nearest in sight. */
function itemAt(row: Row, ms: number, scale: Scale) {
    if (row.reading) {
        const begun = lastBegun(row.items, ms);
        return begun && begun.end >= ms ? begun : undefined;
    }
    const distance = (item: Item) => Math.max(item.ms - ms, ms - item.end, 0) + Math.abs(item.ms - ms) / 1e6;
    return row.items
        .filter((item) => isInSight(item, scale))
        .reduce<Item | undefined>((best, item) => (best && distance(best) <= distance(item) ? best : item), undefined);
}

function describe(round: Round, { ms, row, item }: Selection) {
    const told = (time: number, ...words: Child[]) => {
        const shown = roundClock(round, time);
        const otherClock = shown === clock(time) ? " " : ` (${shown} by the round's clock) `;
        return html("p", {}, html("b", {}, clock(time)), otherClock, words);
    };
    return [
        row?.reading && told(ms, ...prose(row.reading.subject), ": ", html("b", {}, row.reading.at(ms))),
        item
            ? told(item.ms, ...prose(item.text))
            : !row?.reading && told(ms, row ? `${row.name}: nothing here` : html("small", {}, TIMELINE_HELP)),
    ];
}

export class Timeline {
    readonly element: HTMLElement;
    readonly body: HTMLElement;
    private readonly overview: SVGElement;
    private readonly axis: SVGElement;
    private readonly picture: SVGElement;
    private readonly detail: HTMLElement;
    private readonly length: number;
    private readonly scale: Scale;
    private readonly head: HTMLElement;
    private readonly values: ReturnType<typeof valueList>;
    private placed: Placed[] = [];
    private selected: Selection | null = null;
    private showsMinor = false;
    private drag: { x: number; ms: number; moved: boolean } | null = null;

    constructor(
        readonly rows: Row[],
        private readonly round: Round,
        private readonly source: Source,
    ) {
        this.length = Math.max(round.ms * 1.015, round.ms + NARROWEST_MS);
        this.scale = { from: 0, to: this.length, left: 0, right: 1 };

        this.overview = svg("svg", { class: "overview", height: OVERVIEW_HEIGHT, "aria-hidden": "true" });
        this.axis = svg("svg", { height: AXIS_HEIGHT, "aria-hidden": "true" });
        this.picture = svg("svg", { "aria-hidden": "true" });
        this.detail = html("div", { class: "detail", role: "status" }, html("small", {}, TIMELINE_HELP));
        this.body = html(
            "div",
            { class: "lanes", tabindex: 0, role: "application", "aria-label": `Timeline. ${TIMELINE_HELP}` },
            this.picture,
        );
        this.head = html("div", { class: "head" }, this.detail, this.overview, this.axis);
        this.values = valueList(rows, (ms) => {
            this.selectAt(this.selected?.row, ms);
        });
        this.values.show(round.ms);
        this.element = html(
            "div",
            { class: "timeline" },
            ruler(() => {
                this.draw();
            }),
            this.toolbar(),
            this.values.element,
            this.head,
            this.body,
        );
        this.listen();
    }

    toolbar() {
        const hidden = this.rows.filter((row) => !row.matters && row.lane).length;
        return html(
            "div",
            { class: "tools" },
            button("Zoom in", () => {
                this.zoom(0.4);
            }),
            button("Zoom out", () => {
                this.zoom(2.5);
            }),
            button("Whole round", () => {
                this.look(0, this.length);
            }),
            this.rows.some((row) => !row.matters) &&
                checkbox(hidden ? `Minor entities (${hidden})` : "All accums", false, (all) => {
                    this.showsMinor = all;
                    this.draw();
                }),
            legend([
                ["start", "handler starts"],
                ["wait", "it waits"],
                ["loop", "a loop"],
                ["cut", "it is discarded"],
                ["line limit", "time limit"],
            ]),
            this.round.pauses.length > 0 && legend([["pause", "pause"]]),
        );
    }

    // ---- Drawing -------------------------------------------------------------------------------

    /** An entity that does nothing in the time shown takes no room. */
    place() {
        const isWanted = (row: Row) =>
            row === this.selected?.row ||
            ((this.showsMinor || row.matters) && (!row.lane || row.items.some((item) => isInSight(item, this.scale))));
        this.placed = placeRows(this.rows.filter(isWanted), this.scale);
        this.picture.setAttribute("height", String((this.placed.at(-1)?.bottom ?? 0) + 4));
    }

    draw() {
        const width = this.body.clientWidth;
        if (width === 0) {
            return;
        }
        const scale = Object.assign(this.scale, marginsFor(width));
        if (!this.drag) {
            this.place();
        }
        const upright = (style: string, ms: number) =>
            ms >= scale.from &&
            ms <= scale.to &&
            svg("line", { class: style, x1: xOf(scale, ms), x2: xOf(scale, ms), y2: "100%" });
        this.picture.replaceChildren(
            svg(
                "g",
                {},
                this.drawPauses(scale),
                ticksOf(scale).map((ms) => upright("rule", ms)),
                this.round.timelimit !== NONE && upright("limit", this.round.timelimit),
                this.selected && upright("cursor", this.selected.ms),
                this.placed.map((placed) => drawRow(placed, scale)),
                this.drawSelection(),
            ),
        );
        this.axis.replaceChildren(...drawAxis(scale));
        this.drawOverview();
    }

    drawPauses(scale: Scale) {
        return this.round.pauses
            .filter(({ ms, end }) => ms < scale.to && end > scale.from)
            .map(({ ms, end }) => {
                const x = xOf(scale, Math.max(ms, scale.from));
                return svg("rect", {
                    class: "pause",
                    x,
                    width: xOf(scale, Math.min(end, scale.to)) - x,
                    height: "100%",
                });
            });
    }

    get wholeScale() {
        return { ...this.scale, from: 0, to: this.length };
    }

    drawOverview() {
        const whole = this.wholeScale,
            height = OVERVIEW_HEIGHT;
        const x = xOf(whole, this.scale.from);
        const notches = (wanted: (entry: Entry) => boolean) =>
            [...new Set(this.round.story.filter(wanted).map((entry) => xOf(whole, entry.ms)))]
                .map((at) => `M${at} 3v${height - 6}`)
                .join("");
        this.overview.replaceChildren(
            svg(
                "text",
                { class: "note", x: 8, y: 12 },
                whole.left > 180 ? `The whole round, to ${clock(this.round.ms)}` : "Round",
            ),
            svg("rect", { class: "band", x: whole.left, width: whole.right - whole.left, height }),
            ...this.drawPauses(whole),
            svg("path", { class: "notch", d: notches((entry) => entry.kind === "play") }),
            svg("path", { class: "notch grave", d: notches((entry) => (entry.discard?.lostEnding ?? NONE) !== NONE) }),
            svg("rect", {
                class: "window",
                x,
                y: 1,
                width: Math.max(xOf(whole, this.scale.to) - x, 3),
                height: height - 2,
            }),
        );
    }

    /** A ring around the item or else the time, and an arrow from the lane whose line brought it about. */
    drawSelection() {
        const own = this.placed.find(({ row }) => row === this.selected?.row);
        if (!own || !this.selected) {
            return [];
        }
        const { item, ms } = this.selected;
        const from = item?.ms ?? ms,
            to = item?.end ?? ms;
        if (to < this.scale.from || from > this.scale.to) {
            return [];
        }
        const isLong = item?.shape === "bar" || item?.shape === "step";
        const x = xOf(this.scale, from),
            pad = isLong ? 1 : item ? 9 : 3;
        const width = (isLong ? xOf(this.scale, to) - x : 0) + 2 * pad;
        const height = own.row.layout === "chart" ? own.bottom - own.itemsTop - 2 : 19;
        const y = yOfTrack(own, item?.shape ?? "point") - height / 2;
        const cause = this.placed.find(({ row }) => row !== own.row && row.lane && row.lane.block === item?.fromBlock);
        const down = cause && cause.top < own.top ? 1 : -1;
        const tip = down > 0 ? y : y + height;
        return [
            svg("rect", { class: "ring", x: x - pad, y, width, height, rx: 4 }),
            cause &&
                svg("path", {
                    class: `arrow ${item?.style ?? ""}`,
                    d: `M${x} ${yOfTrack(cause, "point") + 5 * down}V${tip}m-4 ${-7 * down}l4 ${7 * down} 4 ${-7 * down}`,
                }),
        ];
    }

    // ---- Moving --------------------------------------------------------------------------------

    look(from: number, span: number) {
        const shown = clamp(span, NARROWEST_MS, this.length);
        this.scale.from = clamp(from, 0, this.length - shown);
        this.scale.to = this.scale.from + shown;
        this.draw();
    }

    get span() {
        return this.scale.to - this.scale.from;
    }

    /** Keeps `around` in its place: by default the selection, if that is in sight. */
    zoom(factor: number, around?: number) {
        const { from, to } = this.scale;
        const ms = this.selected?.ms ?? NONE;
        const centre = around ?? (ms >= from && ms <= to ? ms : (from + to) / 2);
        const span = Math.max(this.span * factor, NARROWEST_MS);
        this.look(centre - ((centre - from) * span) / this.span, span);
    }

    // ---- Selecting -----------------------------------------------------------------------------

    select(wanted: Selection) {
        const ms = clamp(Math.round(wanted.ms), 0, this.round.ms);
        this.selected = { ...wanted, ms };
        refill(this.detail, describe(this.round, this.selected));
        this.values.show(ms);
        this.source.mark(wanted.item?.line ?? 0);
        this.look(ms >= this.scale.from && ms <= this.scale.to ? this.scale.from : ms - this.span / 2, this.span);
    }

    selectAt(row: Row | undefined, wanted: number) {
        const ms = clamp(Math.round(wanted), 0, this.round.ms);
        this.select({ ms, row, item: row && itemAt(row, ms, this.scale) });
    }

    /** Zooms in on a moment. `told` is a line of the story, for which its own item stands if it has one. */
    closeUp(ms: number, told?: Item) {
        const entry = told?.entry;
        const isOwn = (item: Item) => entry !== undefined && item.entry === entry;
        const row =
            this.rows.find(({ items }) => items.some(isOwn)) ??
            this.rows.find(({ lane }) => lane && lane === this.round.lanes[entry?.lane ?? NONE]);
        const waits = row?.items.filter((each) => each.style === "cut" && each.end === ms) ?? [];
        const span = Math.max(CLOSE_UP_MS / (waits.length ? 2 : 1), ...waits.map((wait) => 3 * (ms - wait.ms)));
        this.look(ms - span * 0.45, span);
        this.select({ ms, row, item: row?.items.find(isOwn) ?? told });
    }

    /** Scrolls until the selection is in sight, and not under the head that stays at the top. */
    scrollToSelection() {
        const own = this.placed.find(({ row }) => row === this.selected?.row) ?? this.placed.at(0);
        if (own) {
            const style =
                `top: ${own.top}px; height: ${own.bottom - own.top}px; ` +
                `scroll-margin: ${this.head.offsetHeight + 8}px 0 24px`;
            const target = this.body.appendChild(html("div", { class: "scroll-target", style }));
            target.scrollIntoView({ block: "nearest" });
            target.remove();
        }
    }

    stepDown(count: number) {
        const rows = this.placed.map(({ row }) => row).filter(({ items }) => items.length > 0);
        const now = this.selected?.row;
        const row = rows.at(clamp(now ? rows.indexOf(now) + count : 0, 0, rows.length - 1));
        this.selectAt(row, this.selected?.ms ?? this.scale.from);
        this.scrollToSelection();
    }

    stepAlong(count: number) {
        const { ms = 0, row, item } = this.selected ?? {};
        if (!row) {
            this.stepDown(0);
            return;
        }
        // Without an item of the row's own, the selection lies between two.
        const own = item ? row.items.indexOf(item) : NONE;
        const before = row.items.findLastIndex((each) => each.ms <= ms);
        const from = own !== NONE ? own : count > 0 ? before : before + 1;
        const next = row.items[clamp(from + count, 0, row.items.length - 1)];
        this.select({ ms: next.ms, row, item: next });
        this.scrollToSelection();
    }

    // ---- The mouse and the keys ----------------------------------------------------------------

    timeAt(event: MouseEvent, { from, to, left, right }: Scale = this.scale) {
        const x = event.clientX - this.picture.getBoundingClientRect().left;
        return from + ((Math.max(x, left) - left) / (right - left)) * (to - from);
    }

    /** The roundest time that is within a pixel or two. */
    roundTimeAt(event: MouseEvent) {
        const msPerPixel = this.span / (this.scale.right - this.scale.left);
        const grain = [1000, 500, 100, 50, 10].find((each) => each <= 3 * msPerPixel) ?? 1;
        return Math.round(this.timeAt(event) / grain) * grain;
    }

    pick(event: MouseEvent) {
        const { left, top } = this.picture.getBoundingClientRect();
        const x = event.clientX - left,
            y = event.clientY - top;
        const placed = this.placed.findLast((each) => each.top <= y);
        if (!placed?.row.items.length) {
            return;
        }
        // A click on a row's name keeps the time.
        const isOnName = x < this.scale.left - SNAP;
        const ms = isOnName ? (this.selected?.ms ?? this.scale.from) : this.roundTimeAt(event);
        const near = isOnName ? undefined : itemNear(placed, this.scale, x, y);
        if (!near || (placed.row.reading && (near.gap > SNAP || (near.gap === 0 && near.item.shape === "step")))) {
            this.selectAt(placed.row, ms);
        } else {
            const { item, gap } = near;
            this.select({ ms: gap > SNAP ? ms : clamp(ms, item.ms, item.end), row: placed.row, item });
        }
    }

    press(event: KeyboardEvent) {
        const actions: Partial<Record<string, () => void>> = {
            ArrowLeft: () => {
                this.stepAlong(-1);
            },
            ArrowRight: () => {
                this.stepAlong(1);
            },
            ArrowUp: () => {
                this.stepDown(-1);
            },
            ArrowDown: () => {
                this.stepDown(1);
            },
            Home: () => {
                this.stepAlong(-Infinity);
            },
            End: () => {
                this.stepAlong(Infinity);
            },
            "+": () => {
                this.zoom(0.5);
            },
            "=": () => {
                this.zoom(0.5);
            },
            "-": () => {
                this.zoom(2);
            },
            0: () => {
                this.look(0, this.length);
            },
            Enter: () => {
                this.source.open(this.selected?.item?.line ?? 0);
            },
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
        this.body.addEventListener("pointercancel", () => {
            this.drag = null;
        });
        this.body.addEventListener(
            "wheel",
            (event) => {
                if (event.ctrlKey) {
                    event.preventDefault();
                    this.zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, this.timeAt(event));
                }
            },
            { passive: false },
        );
        this.body.addEventListener("keydown", (event) => {
            this.press(event);
        });
        this.overview.addEventListener("click", (event) => {
            const span = Math.min(this.span, this.length / 4);
            this.look(this.timeAt(event, this.wholeScale) - span / 2, span);
        });
    }
}
