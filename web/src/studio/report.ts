// Shows what a command's --report would, with the same views.
import { html } from "../common/dom.js";
import { type ViewOptions, reportViews } from "../views/views.js";
import { type Engine, type Files, refusalOf } from "./engine/engine.js";
import type { Job } from "./widgets.js";

declare const VIEWS_STYLE: string;

const PAGE = ".report.html";

/** For the result of `job`. */
export async function reportOf(engine: Engine, job: Job, files: Files, args: string[], options: ViewOptions) {
    const { outcome, text } = (await engine.run(files, [...args, "--report", PAGE])).orRefuse();
    const page = await new Map(outcome.written).get(PAGE)?.text();
    if (!page) {
        throw refusalOf(outcome.errors + text);
    }
    const data = new DOMParser().parseFromString(page, "text/html").getElementById("data")?.textContent;
    const views = reportViews(JSON.parse(data ?? "") as ReportData, options);
    job.element.addEventListener("done", views.opened, { once: true });
    // The views and the studio each keep their own names of classes.
    const host = html("div", { class: "report" });
    host.attachShadow({ mode: "open" }).append(html("style", {}, VIEWS_STYLE), views.element);
    return [host];
}
