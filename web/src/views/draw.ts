// Draws the part of the timeline that is in sight. Items that would share a pixel are drawn once,
// so the cost depends on the window's size and not on the round's length.
import { svg } from "../common/dom.js";
import { clock } from "../common/words.js";
import { LABEL_FONT, NAME_FONT, fitText, textWidth } from "./fit.js";
import type { Item, Row } from "./row.js";

/** The times that are in sight, and the pixels that they span. */
export interface Scale {
    from: number;
    to: number;
    left: number;
    right: number;
}

const ROW_HEIGHTS = { heading: 26, single: 23, noted: 32, lane: 36, tall: 52, chart: 38, bit: 18 };
export const AXIS_HEIGHT = 22;
const BAR_HEIGHT = 15;
const LEAST_LABEL_WIDTH = 36;
const NAME_LINE_HEIGHT = 18;
/** Under this width a row's name stands above it, and the margin only has room for "bit 12". */
const NARROW_WIDTH = 560,
    NARROW_MARGIN = 56;
const TICK_STEPS = [50, 100, 250, 500, 1000, 2000, 5000, 10000, 30000, 60000, 120000, 300000, 600000];

/** A row as it is drawn: its name starts at `top`, and its items at `itemsTop`. */
export interface Placed {
    row: Row;
    top: number;
    itemsTop: number;
    bottom: number;
}

export function marginsFor(width: number) {
    return { left: width < NARROW_WIDTH ? NARROW_MARGIN : Math.min(220, width / 3), right: width - 10 };
}

export function placeRows(rows: Row[], scale: Scale): Placed[] {
    let bottom = 0;
    return rows.map((row) => {
        const top = bottom;
        const hasNameLine = scale.left === NARROW_MARGIN && row.layout !== "bit" && row.layout !== "heading";
        const itemsTop = top + (hasNameLine ? NAME_LINE_HEIGHT : 0);
        bottom = itemsTop + ROW_HEIGHTS[row.layout];
        return { row, top, itemsTop, bottom };
    });
}

/** The middle of a shape's track. An entity's row has its starts above its waits. */
export function yOfTrack({ row, itemsTop, bottom }: Placed, shape: Item["shape"]) {
    const hasTwoTracks = row.layout === "lane" || row.layout === "tall";
    return hasTwoTracks ? itemsTop + (shape === "point" ? 10 : 25.5) : (itemsTop + bottom) / 2;
}

export function xOf(scale: Scale, ms: number) {
    const x = scale.left + ((ms - scale.from) / (scale.to - scale.from)) * (scale.right - scale.left);
    return Math.round(Math.min(Math.max(x, scale.left), scale.right) * 2) / 2;
}

export function isInSight(item: Item, scale: Scale) {
    return item.end >= scale.from && item.ms <= scale.to;
}

export function ticksOf(scale: Scale) {
    const least = ((scale.to - scale.from) * 80) / (scale.right - scale.left);
    const step = TICK_STEPS.find((each) => each >= least) ?? Math.ceil(least / 600000) * 600000;
    const ticks = [];
    for (let ms = Math.ceil(scale.from / step) * step; ms <= scale.to; ms += step) {
        ticks.push(ms);
    }
    return ticks;
}

export function drawAxis(scale: Scale) {
    return ticksOf(scale)
        .filter((ms) => xOf(scale, ms) < scale.right - 20)
        .map((ms) => svg("text", { class: "tick", x: xOf(scale, ms), y: AXIS_HEIGHT - 6 }, clock(ms)));
}

function fittedLabel(text: string, x: number, y: number, room: number, style = "") {
    const fits = room >= LEAST_LABEL_WIDTH || (room > text.length && textWidth(text, LABEL_FONT) <= room);
    return fits && svg("text", { class: `label ${style}`, x, y }, fitText(text, room, LABEL_FONT));
}

function tooltip(item: Item) {
    return svg("title", {}, `${clock(item.ms)}  ${item.text.replaceAll("`", "")}`);
}

/** Gathers the items that begin too close together to tell apart. */
function clusters(items: Item[], scale: Scale, pixels: number) {
    const found: { x: number; endX: number; items: Item[] }[] = [];
    for (const item of items) {
        const x = xOf(scale, item.ms),
            endX = xOf(scale, item.end);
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

function drawPoints(points: Item[], scale: Scale, y: number) {
    return clusters(points, scale, 5).flatMap(({ x, endX, items }, index, all) => {
        const room = (all.at(index + 1)?.x ?? scale.right) - x - 17;
        const label = [...new Set(items.map((item) => item.label))].join(", ");
        const style = items[0].style;
        return [
            endX > x + 2 && svg("rect", { class: `stretch ${style}`, x, y: y - 6, width: endX - x, height: 12 }),
            items.some(({ ms }) => ms >= scale.from) &&
                svg("path", { class: `point ${style}`, d: `M${x - 4} ${y}l4-5 4 5-4 5z` }, tooltip(items[0])),
            fittedLabel(label, x + 11, y + 4, room),
        ];
    });
}

function drawBars(bars: Item[], scale: Scale, middle: number) {
    const height = BAR_HEIGHT,
        y = middle - height / 2;
    return clusters(bars, scale, 2).flatMap(({ x, endX, items: [item] }) => [
        svg("rect", { class: `bar ${item.style}`, x, y, width: Math.max(endX - x, 1.5), height, rx: 2 }, tooltip(item)),
        item.style !== "loop" && fittedLabel(item.label, x + 8, y + height / 2 + 4, endX - x - 9),
    ]);
}

function drawCrosses(crosses: Item[], scale: Scale, y: number) {
    return clusters(crosses, scale, 10).flatMap(({ x: firstX, items }, index, all) => {
        const item = items.find((each) => each.style === "grave") ?? items[0];
        const x = xOf(scale, item.ms);
        const room = (all.at(index + 1)?.x ?? scale.right) - firstX - 12;
        return [
            svg(
                "g",
                { class: `cross ${item.style}` },
                tooltip(item),
                svg("circle", { cx: x, cy: y, r: 7.5 }),
                svg("path", { d: `M${x - 3} ${y - 3}l6 6m0-6l-6 6` }),
            ),
            item.style === "grave" && fittedLabel(item.label, x + 6, y + 21, room, "grave"),
        ];
    });
}

function drawChart(row: Row, steps: Item[], scale: Scale, top: number) {
    const values = row.items.flatMap((item) => item.run?.slice(1, 3) ?? [item.value ?? 0]);
    const least = values.reduce((a, b) => Math.min(a, b), 0),
        most = values.reduce((a, b) => Math.max(a, b), 0);
    const yOf = (value: number) => top + 5 + ((most - value) / (most - least || 1)) * (ROW_HEIGHTS.chart - 10);
    const zero = yOf(0);
    // A run of changes has a band over all its values, and no line.
    const outline = steps
        .map(
            ({ run, ms, end, value }) =>
                `H${xOf(scale, ms)}V${run ? `${zero}M${xOf(scale, end)} ${zero}` : yOf(value ?? 0)}`,
        )
        .join("");
    const bands = steps.map(({ run, ms, end }) =>
        run ? `M${xOf(scale, ms)} ${yOf(run[1])}H${xOf(scale, end)}V${yOf(run[2])}H${xOf(scale, ms)}z` : "",
    );
    const endX = xOf(scale, row.items[row.items.length - 1].end);
    const line = `M${scale.left} ${zero}${outline}H${endX}`;
    return [
        svg("path", { class: "area", d: `${line}V${zero}z` }),
        svg("path", { class: "curve", d: line }),
        svg("path", { class: "range", d: bands.join("") }),
        ...steps.map((step) => {
            const x = xOf(scale, step.ms),
                y = yOf(step.run?.[2] ?? step.value ?? 0);
            const room = xOf(scale, step.end) - x - 10;
            // A number is shown whole or not at all.
            return (
                room > step.label.length &&
                textWidth(step.label, LABEL_FONT) <= room &&
                fittedLabel(step.label, x + 4, y < top + 17 ? y + 12 : y - 3, room)
            );
        }),
    ];
}

function drawName({ row, top, itemsTop, bottom }: Placed, scale: Scale) {
    const isAbove = itemsTop > top;
    const x = row.layout === "bit" && scale.left > NARROW_MARGIN ? 22 : 8;
    const room = (isAbove || row.layout === "heading" ? scale.right : scale.left - 8) - x;
    const y = isAbove ? top + 14 : (top + bottom) / 2 + (row.note ? -2 : 4);
    const accum = /( accum \d+)?$/.exec(row.name)?.[0] ?? "";
    const owner = row.name.slice(0, row.name.length - accum.length);
    const name = fitText(owner, room - textWidth(accum, NAME_FONT), NAME_FONT) + accum;
    const indent = isAbove ? textWidth(name, NAME_FONT) + 14 : 0;
    return svg(
        "g",
        {},
        svg("title", {}, `${row.name}  ${row.note}`),
        svg("text", { class: `name ${row.layout}`, x, y }, name),
        row.note &&
            room - indent >= LEAST_LABEL_WIDTH &&
            svg(
                "text",
                { class: "note", x: x + indent, y: isAbove ? y : y + 13 },
                fitText(row.note, room - indent, LABEL_FONT),
            ),
    );
}

export function drawRow(placed: Placed, scale: Scale) {
    const { row, top, itemsTop, bottom } = placed;
    const inSight = row.items.filter((item) => isInSight(item, scale));
    const shaped = (shape: Item["shape"]) => inSight.filter((item) => item.shape === shape);
    return svg(
        "g",
        { "data-row": row.name },
        row.layout === "heading"
            ? svg("rect", { class: "band", y: top, width: "100%", height: bottom - top })
            : svg("path", { class: "rule", d: `M${scale.left - 5} ${itemsTop}V${bottom}` }),
        row.layout !== "bit" && svg("path", { class: "rule", d: `M0 ${top}H${scale.right + 20}` }),
        drawName(placed, scale),
        row.layout === "chart" && drawChart(row, shaped("step"), scale, itemsTop),
        drawBars(shaped("bar"), scale, yOfTrack(placed, "bar")),
        drawPoints(shaped("point"), scale, yOfTrack(placed, "point")),
        drawCrosses(shaped("cross"), scale, yOfTrack(placed, "cross")),
    );
}

/** The item in sight that is drawn nearest to a place, and how far off it is sideways. */
export function itemNear(placed: Placed, scale: Scale, x: number, y: number) {
    // Half the width of each shape's mark. One that is drawn over another wins a tie.
    const reach = { cross: 8, point: 4, bar: 0, step: 0 },
        depth = { cross: 0, point: 0.1, bar: 0.2, step: 0.2 };
    let best: { item: Item; gap: number; distance: number } | undefined;
    for (const item of placed.row.items.filter((each) => isInSight(each, scale))) {
        const left = xOf(scale, item.ms);
        const gap = Math.max(Math.max(left - x, x - xOf(scale, item.end)) - reach[item.shape], 0);
        const isOffTrack = Math.abs(y - yOfTrack(placed, item.shape)) > BAR_HEIGHT / 2;
        const distance = gap + (isOffTrack ? BAR_HEIGHT : 0) + depth[item.shape] + Math.abs(left - x) / 1e5;
        best = best && best.distance <= distance ? best : { item, gap, distance };
    }
    return best;
}
