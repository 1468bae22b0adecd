// The dialog for `add`: a tested part, such as a gate, at the end of the script.
import { html, paragraphs } from "../../common/dom.js";
import { Engine } from "../engine/engine.js";
import { type Host, errorCard, field, openDialog, select } from "../widgets.js";

const OPTIONS_OF_ADD = ["--map", "--dialect"];

export async function askForPart({ work, ...host }: Host) {
    const engine = new Engine();
    const parts = (await engine.run(new Map(), ["add", "--json"])).all("part");
    const part = select(
        parts.map((each) => [each.part, each.summary]),
        "",
    );
    const team = select(
        [
            ["", "the usual one"],
            ["axis", "Axis"],
            ["allies", "Allies"],
        ],
        "",
    );
    const name = html("input", { required: "", placeholder: "side_wall", autocapitalize: "off" });
    const result = html("div", { "aria-live": "polite" });
    const form = html(
        "form",
        { class: "stack" },
        field("Part", part),
        field("Its name in the script", name),
        field("Owner", team),
        html("div", {}, html("button", { class: "primary" }, "Add it")),
        result,
    );
    const add = async () => {
        const { script = "", options = [] } = work.subject ?? {};
        const printed = (
            await engine.run(work.files, [
                "add",
                ...(team.value ? ["--team", team.value] : []),
                ...options.filter(([option]) => OPTIONS_OF_ADD.includes(option)).flat(),
                "--",
                part.value,
                name.value,
                script,
            ])
        ).orRefuse();
        work.write(printed.outcome.written);
        form.replaceChildren(...paragraphs(`${printed.outcome.errors}\n${printed.text}`));
        host.showLine(Infinity);
    };
    form.addEventListener("submit", (event) => {
        event.preventDefault();
        add().catch((error: unknown) => {
            result.replaceChildren(errorCard(error));
        });
    });
    openDialog("Add a part", "", form).addEventListener("close", () => {
        engine.cancel();
    });
}
