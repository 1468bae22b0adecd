// The manual's entry for the code of a problem.
import { html, refill } from "../common/dom.js";
import { Engine } from "./engine/engine.js";
import { openDialog } from "./widgets.js";

const engine = new Engine();

export async function explain(code: string) {
    const entry = html("pre", { class: "entry" });
    openDialog(code, "why", entry);
    const { text, outcome } = await engine.run(new Map(), ["explain", code]);
    refill(entry, text || outcome.errors);
}
