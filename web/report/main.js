// Reads the data, and switches between the views, each of which is built when it is first shown.
import { button, html, paragraphs, prose } from "./dom.js";
import { graphView } from "./graph.js";
import { roundView } from "./round.js";
import { simulationView } from "./simulation.js";
import { SourcePanel } from "./source.js";
import { counted } from "./words.js";

/** @typedef {{ element: HTMLElement, opened?: () => void }} Pane */

/** @type {unknown} */
const parsed = JSON.parse(document.getElementById("data")?.textContent ?? "");
const data = /** @type {ReportData} */ (parsed);

/** @type {Map<Script, SourcePanel>} */
const sources = new Map();
/** @type {Map<View, Pane>} */
const panes = new Map();
const titleBar = html("h1");
const stage = html("main");
const columns = html("div", { class: "columns" });
let currentView = data.views[0];

/** @param {View} view */
function sourceOf(view) {
    const script = data.scripts[view.script];
    const source = sources.get(script) ?? new SourcePanel(script);
    sources.set(script, source);
    return source;
}

/** @param {TextView} view */
function textView(view) {
    const [headline, ...rest] = view.text.split("\n");
    const heading = html("h2", {}, prose(headline));
    return { element: html("section", { class: "card" }, heading, paragraphs(rest.join("\n"))) };
}

/**
 * @param {Pane} pane
 * @param {number} tab
 */
function present(pane, tab) {
    const source = sourceOf(currentView);
    const { name, file, map } = source.script.source;
    document.title = `${name}: etscript report`;
    titleBar.replaceChildren(name, html("small", {}, map ? `${file} with ${map}` : `${file}, without a map`));
    tabs.forEach((each, index) => { each.setAttribute("aria-current", String(index === tab)); });
    stage.replaceChildren(pane.element);
    columns.replaceChildren(stage, source.element);
    source.showCoverage(currentView.type === "text" ? null : currentView);
    pane.opened?.();
}

/** @param {number} index */
function showView(index) {
    const view = currentView = data.views[index];
    const source = sourceOf(view);
    const pane = panes.get(view) ?? (view.type === "round" ? roundView(source.script, view, source)
        : view.type === "simulation" ? simulationView(view) : textView(view));
    panes.set(view, pane);
    present(pane, index);
}

/** The graph is that of the view last shown, and greys out what did not run there. */
function showGraph() {
    const source = sourceOf(currentView);
    const runs = currentView.type === "text" ? undefined : currentView.handlerRuns;
    present(graphView(source.script, runs, source), data.views.length);
}

function switchTheme() {
    const { style } = document.documentElement;
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
}

const tabs = [
    ...data.views.map((view, index) => button(view.title.replaceAll("`", ""), () => { showView(index); },
        { class: view.type === "round" && view.finding ? "trouble" : "" })),
    button("Trigger graph", showGraph),
];

document.addEventListener("click", (event) => {
    if (event.target instanceof HTMLAnchorElement && event.target.dataset.line) {
        event.preventDefault();
        const source = sourceOf(currentView);
        source.reveal(Number(event.target.dataset.line));
        source.element.scrollIntoView({ block: "nearest" });
    }
});

document.body.append(
    html("header", {}, titleBar,
        html("nav", { "aria-label": "Views" }, tabs,
            data.leftOut > 0 && html("small", {}, `${counted(data.leftOut, "more round")} did not fit`)),
        html("small", {}, `etscript ${data.version}`), button("Light or dark", switchTheme)),
    columns);
showView(0);
