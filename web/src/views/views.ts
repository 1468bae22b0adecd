// The tabs, the pane of each view, and the source beside them. A pane is built when it is first shown.
import { button, html, paragraphs, prose, refill } from "../common/dom.js";
import { counted } from "../common/words.js";
import { graphView } from "./graph.js";
import { roundView } from "./round.js";
import { simulationView } from "./simulation.js";
import { type Source, SourcePanel } from "./source.js";

export interface ViewOptions {
    /** Leaves the source panel out. A click on a link to a line, or Enter, then calls `showLine`. */
    hideSource?: boolean;
    showLine?: (line: number) => void;
}

interface Pane {
    element: HTMLElement;
    /** Called when it is first in sight. */
    opened?: () => void;
    /** Where the reader was on leaving it. */
    left?: { scrolls: { box: Element; top: number; left: number }[]; line: number };
}

function textView(view: TextView): Pane {
    const [headline, ...rest] = view.text.split("\n");
    const heading = html("h2", {}, prose(headline));
    return { element: html("div", {}, html("section", { class: "card" }, heading, paragraphs(rest.join("\n")))) };
}

function buildPane(script: Script, view: View, source: Source): Pane {
    return view.type === "round"
        ? roundView(script, view, source)
        : view.type === "simulation"
          ? simulationView(view)
          : textView(view);
}

function cached<Key, Value>(cache: Map<Key, Value>, key: Key, make: () => Value) {
    const value = cache.get(key) ?? make();
    cache.set(key, value);
    return value;
}

/** The element fills its parent's height. Call `opened` once it is in the page and in sight. */
export function reportViews(data: ReportData, options: ViewOptions = {}): { element: HTMLElement; opened: () => void } {
    const panels = new Map<Script, SourcePanel>();
    const panes = new Map<View, Pane>();
    const graphs = new Map<View, Pane>();
    const stage = html("div", { class: "stage" });
    const columns = html("div", { class: "columns" });
    const hostSource: Source = {
        mark: () => undefined,
        open: (line) => {
            if (line > 0) {
                options.showLine?.(line);
            }
        },
    };
    let view = data.views[0];
    let shown: Pane | undefined;

    const script = () => data.scripts[view.script];
    const panel = () => (options.hideSource ? null : cached(panels, script(), () => new SourcePanel(script())));
    const source = () => panel() ?? hostSource;
    const coverage = () => (view.type === "text" ? null : view);

    /** The graph is that of the view last shown, and greys out what did not run there. */
    function show(wanted: View, asGraph: boolean) {
        if (shown) {
            const scrolls = [stage, ...stage.querySelectorAll(".graph")].map((box) => ({
                box,
                top: box.scrollTop,
                left: box.scrollLeft,
            }));
            shown.left = { scrolls, line: panel()?.markedLine ?? 0 };
        }
        view = wanted;
        const pane = (shown = asGraph
            ? cached(graphs, view, () => graphView(script(), coverage()?.handlerRuns, source()))
            : cached(panes, view, () => buildPane(script(), view, source())));
        const tab = asGraph ? data.views.length : data.views.indexOf(view);
        tabs.forEach((each, index) => {
            each.setAttribute("aria-current", String(index === tab));
        });
        stage.replaceChildren(pane.element);
        refill(columns, stage, panel()?.element);
        panel()?.showCoverage(coverage());
        panel()?.mark(pane.left?.line ?? 0);
        if (pane.left) {
            pane.left.scrolls.forEach(({ box, top, left }) => {
                box.scrollTo(left, top);
            });
        } else {
            stage.scrollTo(0, 0);
            pane.opened?.();
        }
    }

    const tabs = [
        ...data.views.map((each) =>
            button(
                each.title.replaceAll("`", ""),
                () => {
                    show(each, false);
                },
                { class: each.type === "round" && each.finding ? "trouble" : "" },
            ),
        ),
        button("Trigger graph", () => {
            show(view, true);
        }),
    ];
    const element = html(
        "div",
        { class: "views" },
        html(
            "nav",
            { class: "tabs", "aria-label": "Views" },
            tabs,
            data.leftOut > 0 && html("small", {}, `${counted(data.leftOut, "more round")} did not fit`),
            !options.hideSource &&
                button(
                    "Script",
                    () => {
                        source().open(panel()?.markedLine ?? 0);
                    },
                    { class: "show-source" },
                ),
        ),
        columns,
    );
    element.addEventListener("click", (event) => {
        if (event.target instanceof HTMLAnchorElement && event.target.dataset.line) {
            event.preventDefault();
            source().open(Number(event.target.dataset.line));
        }
    });
    const opened = () => {
        if (!shown) {
            show(view, false);
        }
    };
    return { element, opened };
}
