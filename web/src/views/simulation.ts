// The view of a simulation: who wins how often, how long rounds last, and what decides them.
import { html, legend, paragraphs, prose, refill, section, svg, table } from "../common/dom.js";
import { clock, counted, outcomeName } from "../common/words.js";
import { LABEL_FONT, ruler, textWidth } from "./fit.js";

const CHART_HEIGHT = 220;
const PLOT = { left: 44, top: 12, bottom: CHART_HEIGHT - 26 };
const RIGHT_MARGIN = 24;
const SHARE_ROW_HEIGHT = 46;

function percent(share: number) {
    return `${(100 * share).toFixed(1)}%`;
}

/** `draw` is given the x of the plot's right edge. */
function chart(label: string, height: number, draw: (right: number) => (SVGElement | false)[]) {
    const picture = svg("svg", { class: "plot", height, role: "img", "aria-label": label });
    return html(
        "div",
        { class: "chart" },
        ruler((width) => {
            refill(picture, draw(width - RIGHT_MARGIN));
        }),
        picture,
    );
}

/** The labels under a plot, from left to right, without those that would touch the one before. */
function axisLabels(labels: { x: number; text: string }[]) {
    let taken = -Infinity;
    return labels.map(({ x, text }) => {
        const half = textWidth(text, LABEL_FONT) / 2 + 4;
        if (x - half < taken) {
            return false;
        }
        taken = x + half;
        return svg("text", { class: "tick", x, y: PLOT.bottom + 16 }, text);
    });
}

function outcomesOf(batches: Batch[]) {
    const shown = batches
        .flatMap(({ outcomes }) => outcomes)
        .filter(({ outcome, rounds }) => rounds > 0 || outcome === "axis" || outcome === "allies");
    return [...new Set(shown.map(({ outcome }) => outcome))];
}

function outcomeLegend(batches: Batch[]) {
    return legend(outcomesOf(batches).map((outcome) => [`solid ${outcome}`, outcomeName(outcome)]));
}

function levels(right: number, most: number, label: (value: number) => string) {
    return [0, 0.25, 0.5, 0.75, 1].flatMap((part) => {
        const y = PLOT.bottom - part * (PLOT.bottom - PLOT.top);
        return [
            svg("path", { class: "rule", d: `M${PLOT.left} ${y}H${right}` }),
            svg("text", { class: "note level", x: PLOT.left - 6, y: y + 4 }, label(part * most)),
        ];
    });
}

function shareChart(batch: Batch) {
    const shown = batch.outcomes.filter(({ outcome }) => outcomesOf([batch]).includes(outcome));
    const told = shown.map(
        ({ outcome, rounds, low, high }) =>
            `${outcomeName(outcome)} ${percent(rounds / batch.rounds)} (${percent(low)} to ${percent(high)})`,
    );
    return chart(told.join(", "), shown.length * SHARE_ROW_HEIGHT, (right) =>
        shown.map(({ outcome, rounds, low, high }, index) => {
            const y = index * SHARE_ROW_HEIGHT + 32;
            return svg(
                "g",
                { class: outcome },
                svg("text", { y: y - 15 }, told[index]),
                svg("rect", { class: "band", y: y - 9, width: right, height: 18 }),
                svg("rect", { class: "column", y: y - 9, width: (right * rounds) / batch.rounds, height: 18 }),
                svg("path", { class: "whisker", d: `M${right * low} ${y - 5}v10m0-5H${right * high}m0-5v10` }),
            );
        }),
    );
}

function lengthChart(batch: Batch) {
    const outcomes = outcomesOf([batch]);
    const totals = batch.histogram.map((bin) => outcomes.reduce((sum, outcome) => sum + bin[outcome], 0));
    const most = Math.ceil((Math.max(...totals) / batch.rounds) * 25) / 25;
    return chart(`Lengths of rounds. The median is ${clock(batch.median_ms)}.`, CHART_HEIGHT, (right) => {
        const width = (right - PLOT.left) / totals.length;
        const columns = batch.histogram.flatMap((bin, index) => {
            const x = PLOT.left + index * width;
            const span = `${clock(index * batch.bin_ms)} to ${clock((index + 1) * batch.bin_ms)}`;
            let y = PLOT.bottom;
            return outcomes.map((outcome) => {
                const height = (bin[outcome] / batch.rounds / most) * (PLOT.bottom - PLOT.top);
                y -= height;
                return svg(
                    "rect",
                    { class: `column ${outcome}`, x: x + 1, y, width: Math.max(width - 2, 1), height },
                    svg("title", {}, `${span}, ${outcomeName(outcome)}: ${counted(bin[outcome], "round")}`),
                );
            });
        });
        const ends = totals.map((_, index) => ({
            x: PLOT.left + (index + 1) * width,
            text: clock((index + 1) * batch.bin_ms),
        }));
        return [...levels(right, most, (share) => `${Math.round(share * 100)}%`), ...columns, ...axisLabels(ends)];
    });
}

function isNumeric(batches: Batch[]) {
    return batches.every(({ value }) => value?.trim() && Number.isFinite(Number(value)));
}

/** Amounts lie on a scale, and lines join them. Other values, such as 2:6, have no order and no lines. */
function sweepChart(batches: Batch[], hasScale: boolean) {
    const places = batches.map(({ value }, index) => (hasScale ? Number(value) : index));
    const first = places[0],
        range = places[places.length - 1] - first;
    const yOfShare = (share: number) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);
    const outcomes = outcomesOf(batches);
    return chart("Shares of wins at each value", CHART_HEIGHT, (right) => {
        const width = right - PLOT.left,
            inset = hasScale ? 16 : width / batches.length / 2;
        const xs = places.map(
            (place) => PLOT.left + inset + (range ? (place - first) / range : 0.5) * (width - 2 * inset),
        );
        const series = outcomes.map((wanted, order) => {
            const aside = hasScale ? 0 : (order - (outcomes.length - 1) / 2) * 10;
            const points = batches.flatMap((batch, index) =>
                batch.outcomes
                    .filter(({ outcome }) => outcome === wanted)
                    .map((found) => ({ ...found, x: xs[index] + aside, share: found.rounds / batch.rounds })),
            );
            const line = points.map(({ x, share }) => `${x} ${yOfShare(share)}`).join("L");
            return svg(
                "g",
                { class: wanted },
                hasScale && svg("path", { class: "trend", d: `M${line}` }),
                points.flatMap(({ x, share, low, high }) => [
                    svg("path", { class: "interval", d: `M${x - 4} ${yOfShare(low)}h8m-4 0V${yOfShare(high)}m-4 0h8` }),
                    svg(
                        "circle",
                        { class: "column", cx: x, cy: yOfShare(share), r: 3.5 },
                        svg("title", {}, `${outcomeName(wanted)} ${percent(share)}`),
                    ),
                ]),
            );
        });
        const values = batches.map(({ value }, index) => ({ x: xs[index], text: value ?? "" }));
        return [...levels(right, 1, (share) => `${share * 100}%`), ...series, ...axisLabels(values)];
    });
}

function batchSections(batch: Batch) {
    const swatch = (outcome: Outcome) => html("i", { class: `key solid ${outcome}` });
    return [
        section(
            "Who wins",
            html("p", {}, `${counted(batch.rounds, "round")}; ${batch.line_up}.`),
            shareChart(batch),
            html("small", {}, "The whiskers are 95% intervals for chance alone."),
        ),
        section(
            `How long rounds last: the median is ${clock(Math.round(batch.median_ms / 1000) * 1000)}`,
            outcomeLegend([batch]),
            lengthChart(batch),
        ),
        section(
            "How rounds are decided",
            table(
                ["Share", "How", "Example"],
                batch.endings.map(({ outcome, rounds, message, example }) => [
                    [percent(rounds / batch.rounds)],
                    [swatch(outcome), ...prose(message)],
                    [`round ${example}`],
                ]),
            ),
        ),
        batch.worth.length > 0 &&
            section(
                "What mattered in the bots' practice",
                table(
                    ["Worth", "Play"],
                    batch.worth.map(({ team, play, worth, avoided }) => [
                        [worth.toFixed(0)],
                        [swatch(team), html("code", {}, play), avoided && " (the bots avoid it)"],
                    ]),
                ),
            ),
    ].filter((part) => part !== false);
}

function sweepTable(sweep: string, batches: Batch[]) {
    const outcomes = outcomesOf(batches);
    const shareOf = (batch: Batch, wanted: Outcome) =>
        percent((batch.outcomes.find(({ outcome }) => outcome === wanted)?.rounds ?? 0) / batch.rounds);
    return table(
        [sweep, ...outcomes.map(outcomeName)],
        batches.map((batch) => [[batch.value], ...outcomes.map((outcome) => [shareOf(batch, outcome)])]),
    );
}

export function simulationView({ batches: typed, sweep, offScale, caveat }: Simulation) {
    const batches = isNumeric(typed) ? typed.toSorted((a, b) => Number(a.value) - Number(b.value)) : typed;
    const details = html("div", {}, batchSections(batches[0]));
    const choice = html(
        "select",
        { "aria-label": sweep ?? "" },
        batches.map(({ value }) => html("option", {}, `${sweep ?? ""} ${value ?? ""}`)),
    );
    choice.addEventListener("change", () => {
        details.replaceChildren(...batchSections(batches[choice.selectedIndex]));
    });
    const element = html(
        "div",
        {},
        html("section", { class: "card" }, html("h2", {}, "A model, not a forecast"), paragraphs(caveat)),
        sweep !== null &&
            section(
                `Who wins, by ${sweep}`,
                outcomeLegend(batches),
                sweepChart(batches, isNumeric(batches) && !offScale),
                sweepTable(sweep, batches),
                html("p", { class: "choice" }, "Below: ", choice),
            ),
        details,
    );
    return { element };
}
