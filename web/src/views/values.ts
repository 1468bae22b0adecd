// The list of all values at the timeline's chosen time, which can also be typed here.
import { html } from "../common/dom.js";
import { NONE, clock, readClock } from "../common/words.js";
import type { Row } from "./row.js";

export function valueList(rows: Row[], choose: (ms: number) => void) {
    const listed = rows.flatMap(({ layout, name, note, reading }) =>
        reading && layout !== "bit" ? [{ name, note, reading, cell: html("dd") }] : [],
    );
    const time = html("input", { type: "text", size: 9, autocomplete: "off", spellcheck: "false" });
    const title = html("summary");
    const element = html(
        "details",
        { class: "values" },
        title,
        html("label", {}, "Time ", time, html("small", {}, " such as 2:30")),
        html(
            "dl",
            {},
            listed.map(({ name, note, cell }) =>
                html("div", {}, html("dt", {}, name, note && html("small", {}, note)), cell),
            ),
        ),
    );
    element.hidden = listed.length === 0;
    time.addEventListener("change", () => {
        const ms = readClock(time.value);
        time.setAttribute("aria-invalid", String(ms === NONE));
        if (ms !== NONE) {
            choose(ms);
        }
    });

    function show(ms: number) {
        title.textContent = `All values at ${clock(ms)}`;
        time.value = clock(ms);
        time.removeAttribute("aria-invalid");
        for (const { reading, cell } of listed) {
            cell.textContent = reading.at(ms);
        }
    }
    return { element, show };
}
