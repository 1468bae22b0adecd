// The view of which handler triggers which. dagre places the boxes.
import * as dagre from "@dagrejs/dagre";
import { button, checkbox, html, legend, saveButton, shorten, svg } from "../common/dom.js";
import { counted } from "../common/words.js";
import type { Source } from "./source.js";

interface Box {
    handlers: number[];
    block: string;
    name: string;
}
/** From one box to another. */
interface Arrow {
    from: number;
    to: number;
    kind: Link[2];
    backwards?: boolean;
}
interface Diagram {
    boxes: Box[];
    arrows: Arrow[];
}

/** dagre takes seconds over more, and nobody could read them. */
const MOST_BOXES = 300,
    MOST_ARROWS = 700;
const WIDE = 1100;
const SMALLEST_READABLE_SCALE = 0.9;
const BOX_HEIGHT = 36;
const FEWEST_IN_A_SERIES = 4;

/** Keeps only the handlers of `block` and their neighbours, unless that is NaN. */
function chosenHandlers(script: Script, endingOnly: boolean, block: number) {
    const inBlock = (handler: number) => Number.isNaN(block) || script.handlers[handler].block === block;
    const links = script.links.filter(
        ([from, to, kind]) =>
            (endingOnly ? script.handlers[to].role : kind !== "enables") && (inBlock(from) || inBlock(to)),
    );
    const deciding = [...script.handlers.keys()].filter(
        (index) => inBlock(index) && ["ends", "decides"].includes(script.handlers[index].role),
    );
    const handlers = new Set([...deciding, ...links.flatMap(([from, to]) => [from, to])]);
    return { links, handlers: [...handlers].sort((a, b) => a - b) };
}

/** A vehicle has a handler for each leg of its way. Those that differ only in a number share a box. */
function foldSeries(script: Script, { links, handlers }: { links: Link[]; handlers: number[] }): Diagram {
    const neighbours = new Map<number, string>();
    for (const [from, to] of links) {
        neighbours.set(from, `${neighbours.get(from) ?? ""}>${to}`);
    }
    const series = new Map<string, number[]>();
    for (const index of handlers) {
        const { block, name, role } = script.handlers[index];
        const key = `${block} ${role} ${name.replace(/\d+/g, "#")} ${neighbours.get(index) ?? ""}`;
        const members = series.get(key) ?? [];
        members.push(index);
        series.set(key, members);
    }
    const boxes = [...series.values()]
        .flatMap((members) => (members.length >= FEWEST_IN_A_SERIES ? [members] : members.map((one) => [one])))
        .map((members) => {
            const { block, name } = script.handlers[members[0]];
            const more = members.length > 1 ? ` and ${members.length - 1} like it` : "";
            return { handlers: members, block: script.blocks[block].name, name: shorten(name, 36) + more };
        });
    const boxOf = new Map(boxes.flatMap((box, index) => box.handlers.map((handler) => [handler, index])));
    const arrows = new Map(
        links.map(([from, to, kind]) => {
            const arrow = { from: boxOf.get(from) ?? 0, to: boxOf.get(to) ?? 0, kind };
            return [`${arrow.from} ${arrow.to}`, arrow];
        }),
    );
    for (const { from, to } of arrows.values()) {
        boxes[from].name += from === to ? " ↻" : "";
    }
    return { boxes, arrows: [...arrows.values()].filter(({ from, to }) => from !== to) };
}

/** Marks the arrows that lead away from the end. Laid out backwards, they leave the end last. */
function markBackwards(script: Script, { boxes, arrows }: Diagram) {
    const decides = (box: number) => script.handlers[boxes[box].handlers[0]].role !== "leads";
    const nearestFirst = new Set([...boxes.keys()].filter(decides));
    for (const box of nearestFirst) {
        arrows.filter(({ to }) => to === box).forEach(({ from }) => nearestFirst.add(from));
    }
    const order = [...nearestFirst];
    for (const arrow of arrows) {
        arrow.backwards = !decides(arrow.to) && order.indexOf(arrow.to) > order.indexOf(arrow.from);
    }
}

function layOut({ boxes, arrows }: Diagram, rankdir: "LR" | "TB") {
    const nodes = boxes.map(({ block, name }) => ({
        width: Math.max(Math.min(block.length, 40) * 6.6, name.length * 6.8) + 20,
        height: BOX_HEIGHT,
        x: 0,
        y: 0,
    }));
    const routes = arrows.map(({ kind }) => ({ weight: kind === "enables" ? 1 : 4, points: [{ x: 0, y: 0 }] }));
    const page = { rankdir, nodesep: 10, edgesep: 6, ranksep: 48, marginx: 12, marginy: 12, width: 0, height: 0 };
    const graph = new dagre.Graph({ multigraph: true }).setGraph(page);
    nodes.forEach((node, index) => graph.setNode(String(index), node));
    arrows.forEach(({ from, to, backwards }, index) =>
        graph.setEdge(String(backwards ? to : from), String(backwards ? from : to), routes[index], String(index)),
    );
    dagre.layout(graph);
    if (rankdir === "LR") {
        for (const node of nodes) {
            node.width = Math.max(...nodes.filter(({ x }) => x === node.x).map(({ width }) => width));
        }
    }
    // dagre aims at the middle of a box, and so cuts through its neighbours. These meet it head-on.
    const port = (own: number, other: number) => {
        const { x, y, width } = nodes[own];
        return rankdir === "LR"
            ? { x: x + (Math.sign(nodes[other].x - x) * width) / 2, y }
            : { x, y: y + (Math.sign(nodes[other].y - y) * BOX_HEIGHT) / 2 };
    };
    const ways = arrows.map(({ from, to, backwards }, index) => {
        const bends = routes[index].points.slice(1, -1);
        return [port(from, to), ...(backwards ? bends.reverse() : bends), port(to, from)];
    });
    return { nodes, ways, width: page.width, height: page.height };
}

function smoothPath(points: { x: number; y: number }[]) {
    const bends = points.slice(1, -1).map(({ x, y }, index) => {
        const next = points[index + 2];
        return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    });
    const last = points[points.length - 1];
    return `M${points[0].x} ${points[0].y}${bends.join("")}L${last.x} ${last.y}`;
}

function drawDiagram(script: Script, diagram: Diagram, runs: number[] | undefined, source: Source) {
    // Of the two directions, the narrower needs less scrolling sideways.
    const across = layOut(diagram, "LR");
    const down = across.width > WIDE && diagram.boxes.length < MOST_BOXES / 2 ? layOut(diagram, "TB") : across;
    const { nodes, ways, width, height } = down.width < across.width ? down : across;
    const paths = diagram.arrows.map(({ kind }, index) =>
        svg("path", { class: `link ${kind}`, d: smoothPath(ways[index]), "marker-end": "url(#views-arrow-tip)" }),
    );
    const boxes = diagram.boxes.map((box, index) => {
        const { x, y, width: boxWidth } = nodes[index];
        const { role, line } = script.handlers[box.handlers[0]];
        const missed = runs && !box.handlers.some((handler) => runs[handler] > 0);
        const element = svg(
            "g",
            {
                class: `box ${role} ${missed ? "missed" : ""}`,
                transform: `translate(${x - boxWidth / 2} ${y - BOX_HEIGHT / 2})`,
                tabindex: 0,
                role: "link",
                "aria-label": `${box.block} ${box.name}, line ${line}`,
            },
            svg("rect", { width: boxWidth, height: BOX_HEIGHT, rx: 6 }),
            svg("text", { class: "note", x: 10, y: 14 }, shorten(box.block, 40)),
            svg("text", { x: 10, y: 28 }, box.name),
        );
        element.addEventListener("focus", () => {
            source.mark(line);
            diagram.arrows.forEach(({ from, to }, each) =>
                paths[each].classList.toggle("lit", from === index || to === index),
            );
        });
        element.addEventListener("keydown", (event) => {
            if (event.key === "Enter") {
                source.open(line);
            }
        });
        return { element, order: x * 10000 + y };
    });
    const tip = svg(
        "marker",
        {
            id: "views-arrow-tip",
            refX: 8,
            refY: 4,
            markerWidth: 8,
            markerHeight: 8,
            orient: "auto",
            markerUnits: "userSpaceOnUse",
        },
        svg("path", { d: "M0 0L8 4L0 8z" }),
    );
    return svg(
        "svg",
        { viewBox: `0 0 ${width} ${height}`, width },
        tip,
        paths,
        boxes.sort((a, b) => a.order - b.order).map(({ element }) => element),
    );
}

/** `runs` says how often each handler ran. */
export function graphView(script: Script, runs: number[] | undefined, source: Source) {
    let endingOnly = script.handlers.some(({ role }) => role);
    const canvas = html("div", { class: "graph" });
    const blocks = html(
        "select",
        { "aria-label": "Block" },
        html("option", { value: "all" }, "Every block"),
        script.blocks.map(({ name }, index) => html("option", { value: index }, name)),
    );
    const zoom = (change: (width: number) => number) => () => {
        const picture = canvas.querySelector("svg");
        picture?.setAttribute("width", String(change(picture.getBoundingClientRect().width)));
    };
    const redraw = () => {
        const diagram = foldSeries(script, chosenHandlers(script, endingOnly, Number(blocks.value)));
        const { length } = diagram.boxes;
        if (length === 0 || length > MOST_BOXES || diagram.arrows.length > MOST_ARROWS) {
            canvas.replaceChildren(
                html(
                    "p",
                    {},
                    length === 0
                        ? "No handler here triggers another."
                        : `${counted(length, "handler")} with ${counted(diagram.arrows.length, "link")} are too ` +
                              "many to draw. Choose a block, or save the graph for Graphviz.",
                ),
            );
            return;
        }
        if (endingOnly) {
            markBackwards(script, diagram);
        }
        canvas.replaceChildren(drawDiagram(script, diagram, runs, source));
        zoom((width) => Math.max(Math.min(width, canvas.clientWidth), width * SMALLEST_READABLE_SCALE))();
        canvas.querySelector(".ends")?.scrollIntoView({ block: "nearest", inline: "center" });
    };
    blocks.addEventListener("change", redraw);
    const element = html(
        "div",
        { class: "graph-view" },
        html("h2", {}, "Which handler triggers which"),
        html(
            "div",
            { class: "tools" },
            checkbox("Only what leads to the round's end", endingOnly, (checked) => {
                endingOnly = checked;
                redraw();
            }),
            blocks,
            button(
                "Zoom in",
                zoom((width) => width * 1.4),
            ),
            button(
                "Zoom out",
                zoom((width) => width / 1.4),
            ),
            button(
                "Fit",
                zoom(() => canvas.clientWidth),
            ),
            saveButton("Save as DOT", `${script.source.name}.dot`, () =>
                endingOnly ? script.dot.ending : script.dot.all,
            ),
        ),
        legend([
            ["ends", "ends the round"],
            ["decides", "sets the winner"],
            ["line", "triggers"],
            ["line entity", "starts by way of an entity"],
            ["line enables", "sets an accum that it tests, or shows its entity"],
            [runs ? "unreached" : "blank", runs ? "never ran" : ""],
        ]),
        script.linksCutShort && html("p", {}, "The script has too many links, and some are missing."),
        canvas,
    );
    return { element, opened: redraw };
}
