// The page that --report writes: a header, and the views of the data that is in the page.
import { button, html } from "../common/dom.js";
import { switchTheme } from "../common/theme.js";
import { reportViews } from "./views.js";

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as ReportData;
const name = [...new Set(data.scripts.map(({ source }) => source.name))].join(", ");
const views = reportViews(data);

document.title = `${name}: etscript report`;
document.body.append(
    html(
        "header",
        {},
        html("h1", {}, `${name} `, html("small", {}, `etscript ${data.version}`)),
        button("Light or dark", switchTheme),
    ),
    html("main", {}, views.element),
);
views.opened();
