// The view of a simulation: who wins how often, how long rounds last, and what decides them.
import { html, legend, paragraphs, prose, section, svg } from "./dom.js";
import { clock, counted, outcomeName } from "./words.js";

const CHART_WIDTH = 880, CHART_HEIGHT = 220;
const PLOT = { left: 52, right: CHART_WIDTH - 24, top: 12, bottom: CHART_HEIGHT - 26 };
const SHARE_ROW_HEIGHT = 28;

/** @param {number} share */
function percent(share) {
    return `${(100 * share).toFixed(1)}%`;
}

/**
 * @param {string} label
 * @param {number} height
 * @param {(SVGElement | false)[]} parts
 */
function chart(label, height, parts) {
    const viewBox = `0 0 ${CHART_WIDTH} ${height}`;
    return svg("svg", { class: "plot", viewBox, role: "img", "aria-label": label }, parts);
}

/** @param {Batch[]} batches */
function outcomesOf(batches) {
    const shown = batches.flatMap(({ outcomes }) => outcomes)
        .filter(({ outcome, rounds }) => rounds > 0 || outcome === "axis" || outcome === "allies");
    return [...new Set(shown.map(({ outcome }) => outcome))];
}

/** @param {Batch[]} batches */
function outcomeLegend(batches) {
    return legend(outcomesOf(batches).map((outcome) => [`solid ${outcome}`, outcomeName(outcome)]));
}

/**
 * @param {number} most
 * @param {(value: number) => string} label
 */
function levels(most, label) {
    return [0, 0.25, 0.5, 0.75, 1].flatMap((part) => {
        const y = PLOT.bottom - part * (PLOT.bottom - PLOT.top);
        return [
            svg("path", { class: "rule", d: `M${PLOT.left} ${y}H${PLOT.right}` }),
            svg("text", { class: "note level", x: PLOT.left - 6, y: y + 4 }, label(part * most)),
        ];
    });
}

/** @param {Batch} batch */
function shareChart(batch) {
    const xOfShare = (/** @type {number} */ share) => 70 + share * (CHART_WIDTH - 290);
    const shown = batch.outcomes.filter(({ outcome }) => outcomesOf([batch]).includes(outcome));
    const told = shown.map(({ rounds, low, high }) =>
        `${percent(rounds / batch.rounds)} (${percent(low)} to ${percent(high)})`);
    const label = shown.map(({ outcome }, index) => `${outcomeName(outcome)} ${told[index]}`).join(", ");
    return chart(label, shown.length * SHARE_ROW_HEIGHT, shown.map(({ outcome, rounds, low, high }, index) => {
        const y = (index + 0.5) * SHARE_ROW_HEIGHT, x = xOfShare(0);
        return svg("g", { class: outcome },
            svg("text", { y: y + 4 }, outcomeName(outcome)),
            svg("rect", { class: "band", x, y: y - 10, width: xOfShare(1) - x, height: 20 }),
            svg("rect", { class: "column", x, y: y - 10, width: xOfShare(rounds / batch.rounds) - x, height: 20 }),
            svg("path", { class: "whisker", d: `M${xOfShare(low)} ${y - 5}v10m0-5H${xOfShare(high)}m0-5v10` }),
            svg("text", { x: xOfShare(1) + 12, y: y + 4 }, told[index]));
    }));
}

/** @param {Batch} batch */
function lengthChart(batch) {
    const outcomes = outcomesOf([batch]);
    const totals = batch.histogram.map((bin) => outcomes.reduce((sum, outcome) => sum + bin[outcome], 0));
    const most = Math.ceil(Math.max(...totals) / batch.rounds * 25) / 25;
    const width = (PLOT.right - PLOT.left) / totals.length;
    const columns = batch.histogram.flatMap((bin, index) => {
        const x = PLOT.left + index * width;
        const span = `${clock(index * batch.bin_ms)} to ${clock((index + 1) * batch.bin_ms)}`;
        let y = PLOT.bottom;
        return [
            ...outcomes.map((outcome) => {
                const height = bin[outcome] / batch.rounds / most * (PLOT.bottom - PLOT.top);
                y -= height;
                return svg("rect", { class: `column ${outcome}`, x: x + 1, y, width: width - 2, height },
                    svg("title", {}, `${span}, ${outcomeName(outcome)}: ${counted(bin[outcome], "round")}`));
            }),
            svg("text", { class: "tick", x: x + width, y: PLOT.bottom + 16 }, clock((index + 1) * batch.bin_ms)),
        ];
    });
    return chart(`Lengths of rounds. The median is ${clock(batch.median_ms)}.`, CHART_HEIGHT,
        [...levels(most, (share) => `${Math.round(share * 100)}%`), ...columns]);
}

/** @param {Batch[]} batches */
function sweepChart(batches) {
    const xAt = (/** @type {number} */ index) => PLOT.left + (index + 0.5) * (PLOT.right - PLOT.left) / batches.length;
    const yOfShare = (/** @type {number} */ share) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
    const series = outcomesOf(batches).map((wanted) => {
        const points = batches.flatMap((batch, index) => batch.outcomes
            .filter(({ outcome }) => outcome === wanted)
            .map((found) => ({ ...found, x: xAt(index), share: found.rounds / batch.rounds })));
        const line = points.map(({ x, share }) => `${x} ${yOfShare(share)}`).join("L");
        return svg("g", { class: wanted }, svg("path", { class: "trend", d: `M${line}` }),
            points.flatMap(({ x, share, low, high }) => [
                svg("path", { class: "trend", d: `M${x - 4} ${yOfShare(low)}h8m-4 0V${yOfShare(high)}m-4 0h8` }),
                svg("circle", { class: "column", cx: x, cy: yOfShare(share), r: 3.5 },
                    svg("title", {}, `${outcomeName(wanted)} ${percent(share)}`)),
            ]));
    });
    const every = Math.ceil(batches.length / 16);
    const values = batches.map(({ value }, index) => index % every === 0 &&
        svg("text", { class: "tick", x: xAt(index), y: PLOT.bottom + 16 }, value));
    return chart("Shares of wins at each value", CHART_HEIGHT,
        [...levels(1, (share) => `${share * 100}%`), ...series, ...values]);
}

/**
 * @param {string[]} headings
 * @param {import("./dom.js").Child[][][]} rows
 */
function table(headings, rows) {
    return html("table", {},
        html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading))),
        rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)))));
}

/** @param {Batch} batch */
function batchSections(batch) {
    const swatch = (/** @type {Outcome} */ outcome) => html("i", { class: `key solid ${outcome}` });
    return [
        section("Who wins", html("p", {}, `${counted(batch.rounds, "round")}; ${batch.line_up}.`), shareChart(batch),
            html("small", {}, "The whiskers are 95% intervals for chance alone.")),
        section(`How long rounds last: the median is ${clock(Math.round(batch.median_ms / 1000) * 1000)}`,
            outcomeLegend([batch]), lengthChart(batch)),
        section("How rounds are decided", table(["Share", "How", "Example"],
            batch.endings.map(({ outcome, rounds, message, example }) =>
                [[percent(rounds / batch.rounds)], [swatch(outcome), ...prose(message)], [`round ${example}`]]))),
        batch.worth.length > 0 && section("What mattered in the bots' practice", table(["Worth", "Play"],
            batch.worth.map(({ team, play, worth, avoided }) => [
                [worth.toFixed(0)], [swatch(team), html("code", {}, play), avoided && " (the bots avoid it)"]]))),
    ].filter((part) => part !== false);
}

/** @param {Simulation} view */
export function simulationView({ batches, sweep, caveat }) {
    const details = html("div", {}, batchSections(batches[0]));
    const choice = html("select", { "aria-label": sweep ?? "" },
        batches.map(({ value }) => html("option", {}, `${sweep ?? ""} ${value ?? ""}`)));
    choice.addEventListener("change", () => {
        details.replaceChildren(...batchSections(batches[choice.selectedIndex]));
    });
    const element = html("div", {},
        html("section", { class: "card" }, html("h2", {}, "A model, not a forecast"), paragraphs(caveat)),
        sweep !== null && section(`Who wins, by ${sweep}`, outcomeLegend(batches), sweepChart(batches),
            html("p", {}, "Below: ", choice)),
        details);
    return { element };
}
