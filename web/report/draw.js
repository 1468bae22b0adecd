// Draws the part of the timeline that is in sight. Items that would share a pixel are drawn once,
// so the cost depends on the window's size and not on the round's length.
import { shorten, svg } from "./dom.js";
import { clock } from "./words.js";

/** @import { Item, Row } from "./rows.js" */
/** @typedef {{ from: number, to: number, left: number, right: number }} Scale */

export const ROW_HEIGHTS = { heading: 26, single: 23, noted: 32, lane: 36, tall: 52, chart: 38, bit: 18 };
export const AXIS_HEIGHT = 22;
const BAR_HEIGHT = 15;
const CHARACTER_WIDTH = 6.3;
const TICK_STEPS = [50, 100, 250, 500, 1000, 2000, 5000, 10000, 30000, 60000, 120000, 300000, 600000];

/**
 * @param {Scale} scale
 * @param {number} ms
 */
export function xOf(scale, ms) {
    const x = scale.left + (ms - scale.from) / (scale.to - scale.from) * (scale.right - scale.left);
    return Math.round(Math.min(Math.max(x, scale.left), scale.right) * 2) / 2;
}

/**
 * @param {Item} item
 * @param {Scale} scale
 */
export function isInSight(item, scale) {
    return item.end >= scale.from && item.ms <= scale.to;
}

/** @param {Scale} scale */
export function ticksOf(scale) {
    const least = (scale.to - scale.from) * 80 / (scale.right - scale.left);
    const step = TICK_STEPS.find((each) => each >= least) ?? Math.ceil(least / 600000) * 600000;
    const ticks = [];
    for (let ms = Math.ceil(scale.from / step) * step; ms <= scale.to; ms += step) {
        ticks.push(ms);
    }
    return ticks;
}

/** @param {Scale} scale */
export function drawAxis(scale) {
    return ticksOf(scale).filter((ms) => xOf(scale, ms) < scale.right - 20).map((ms) =>
        svg("text", { class: "tick", x: xOf(scale, ms), y: AXIS_HEIGHT - 6 }, clock(ms)));
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} room
 * @param {string} style
 */
function fittedLabel(text, x, y, room, style = "") {
    const length = Math.floor(room / CHARACTER_WIDTH);
    return length >= Math.min(text.length, 6) &&
        svg("text", { class: `label ${style}`, x, y }, shorten(text, length));
}

/** @param {Item} item */
function tooltip(item) {
    return svg("title", {}, `${clock(item.ms)}  ${item.text.replaceAll("`", "")}`);
}

/**
 * Gathers the items that begin too close together to tell apart.
 * @param {Item[]} items
 * @param {Scale} scale
 * @param {number} pixels
 */
function clusters(items, scale, pixels) {
    /** @type {{ x: number, endX: number, items: Item[] }[]} */
    const found = [];
    for (const item of items) {
        const x = xOf(scale, item.ms), endX = xOf(scale, item.end);
        const last = found.at(-1);
        if (last && (item.shape === "bar" ? Math.max(endX, last.endX) - last.x : x - last.endX) < pixels) {
            last.items.push(item);
            last.endX = Math.max(last.endX, endX);
        } else {
            found.push({ x, endX, items: [item] });
        }
    }
    return found;
}

/**
 * @param {Item[]} points
 * @param {Scale} scale
 * @param {number} y
 */
function drawPoints(points, scale, y) {
    return clusters(points, scale, 5).flatMap(({ x, endX, items }, index, all) => {
        const room = (all.at(index + 1)?.x ?? scale.right) - x - 12;
        const label = [...new Set(items.map((item) => item.label))].join(", ");
        const style = items[0].style;
        return [
            endX > x + 2 &&
                svg("rect", { class: `stretch ${style}`, x, y: y - 6, width: endX - x, height: 12 }),
            svg("path", { class: `point ${style}`, d: `M${x - 4} ${y}l4-5 4 5-4 5z` }, tooltip(items[0])),
            fittedLabel(label, x + 7, y + 4, room),
        ];
    });
}

/**
 * @param {Item[]} bars
 * @param {Scale} scale
 * @param {number} y
 */
function drawBars(bars, scale, y) {
    const height = BAR_HEIGHT;
    return clusters(bars, scale, 2).flatMap(({ x, endX, items: [item] }) => [
        svg("rect", { class: `bar ${item.style}`, x, y, width: Math.max(endX - x, 1.5), height, rx: 2 },
            tooltip(item)),
        item.style !== "loop" && fittedLabel(item.label, x + 11, y + height / 2 + 4, endX - x - 18),
    ]);
}

/**
 * @param {Item[]} crosses
 * @param {Scale} scale
 * @param {number} y
 */
function drawCrosses(crosses, scale, y) {
    return clusters(crosses, scale, 10).flatMap(({ x: firstX, items }, index, all) => {
        const item = items.find((each) => each.style === "grave") ?? items[0];
        const x = xOf(scale, item.ms);
        const room = (all.at(index + 1)?.x ?? scale.right) - firstX - 12;
        return [
            svg("g", { class: `cross ${item.style}` }, tooltip(item),
                svg("circle", { cx: x, cy: y, r: 7.5 }),
                svg("path", { d: `M${x - 3} ${y - 3}l6 6m0-6l-6 6` })),
            item.style === "grave" && fittedLabel(item.label, x + 6, y + 21, room, "grave"),
        ];
    });
}

/**
 * @param {Row} row
 * @param {Item[]} steps those in sight
 * @param {Scale} scale
 * @param {number} top
 */
function drawChart(row, steps, scale, top) {
    const values = row.items.flatMap((item) => item.run?.slice(1, 3) ?? [item.value ?? 0]);
    const least = Math.min(0, ...values), most = Math.max(0, ...values);
    const yOf = (/** @type {number} */ value) =>
        top + 5 + (most - value) / (most - least || 1) * (ROW_HEIGHTS.chart - 10);
    const zero = yOf(0);
    // A run of changes has a band over all its values, and no line.
    const outline = steps.map(({ run, ms, end, value }) =>
        `H${xOf(scale, ms)}V${run ? `${zero}M${xOf(scale, end)} ${zero}` : yOf(value ?? 0)}`).join("");
    const bands = steps.map(({ run, ms, end }) => run
        ? `M${xOf(scale, ms)} ${yOf(run[1])}H${xOf(scale, end)}V${yOf(run[2])}H${xOf(scale, ms)}z` : "");
    const endX = xOf(scale, row.items[row.items.length - 1].end);
    const line = `M${scale.left} ${zero}${outline}H${endX}`;
    return [
        svg("path", { class: "area", d: `${line}V${zero}z` }),
        svg("path", { class: "curve", d: line }),
        svg("path", { class: "range", d: bands.join("") }),
        ...steps.map((step) => {
            const x = xOf(scale, step.ms), y = yOf(step.run?.[2] ?? step.value ?? 0);
            const room = xOf(scale, step.end) - x - 6;
            return room >= step.label.length * CHARACTER_WIDTH &&
                fittedLabel(step.label, x + 4, y < top + 17 ? y + 12 : y - 3, room);
        }),
    ];
}

/**
 * @param {Row} row
 * @param {Scale} scale
 * @param {number} top
 */
function drawName(row, scale, top) {
    const x = row.layout === "bit" ? 22 : 8;
    const length = (scale.left - x - 10) / CHARACTER_WIDTH;
    const y = top + ROW_HEIGHTS[row.layout] / 2 + (row.note ? -2 : 4);
    const accum = /( accum \d+)?$/.exec(row.name)?.[0] ?? "";
    const name = shorten(row.name.slice(0, row.name.length - accum.length), length - accum.length);
    return svg("g", {}, svg("title", {}, `${row.name}  ${row.note}`),
        svg("text", { class: `name ${row.layout}`, x, y }, name + accum),
        row.note && svg("text", { class: "note", x, y: y + 13 }, shorten(row.note, length * 1.15)));
}

/**
 * @param {Row} row
 * @param {Scale} scale
 * @param {number} top
 */
export function drawRow(row, scale, top) {
    const height = ROW_HEIGHTS[row.layout];
    const inSight = row.items.filter((item) => isInSight(item, scale));
    const shaped = (/** @type {Item["shape"]} */ shape) => inSight.filter((item) => item.shape === shape);
    const isLane = row.layout === "lane" || row.layout === "tall";
    return svg("g", { "data-row": row.name },
        row.layout === "heading" && svg("rect", { class: "band", y: top, width: "100%", height }),
        row.layout !== "bit" && svg("path", { class: "rule", d: `M0 ${top}H${scale.right + 20}` }),
        drawName(row, scale, top),
        row.layout === "chart" && drawChart(row, shaped("step"), scale, top),
        drawBars(shaped("bar"), scale, top + (isLane ? 18 : (height - BAR_HEIGHT) / 2)),
        drawPoints(shaped("point"), scale, top + (isLane ? 10 : height / 2)),
        drawCrosses(shaped("cross"), scale, top + 25.5));
}
