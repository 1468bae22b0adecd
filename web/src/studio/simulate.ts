// The Simulate tab: how often each team wins when bots play.
import { button, html } from "../common/dom.js";
import { reportOf } from "./report.js";
import { type Host, Job, type Pane, field, intro } from "./widgets.js";

export function simulatePane(host: Host, signal: AbortSignal): Pane {
    const job = new Job(host.work, signal);
    const rounds = html("input", { type: "number", min: 1, value: 1000 });
    const bots = html("input", { type: "number", min: 1, max: 31, value: 6 });
    const limits = html("input", { size: 12, placeholder: "such as 10,15,20" });
    const simulate = () => {
        const sweep = limits.value.replaceAll(" ", "");
        job.start("Bots are playing…", null, (engine, work) =>
            reportOf(
                engine,
                job,
                work.files,
                [
                    "simulate",
                    ...work.args,
                    "--rounds",
                    rounds.value,
                    "--bots",
                    bots.value,
                    ...(sweep ? ["--sweep", `timelimit=${sweep}`] : []),
                ],
                {
                    hideSource: true,
                    showLine: (line) => {
                        host.showLine(line);
                    },
                },
            ),
        );
    };
    return {
        element: html(
            "div",
            { class: "page" },
            intro(
                "How often does each team win?",
                "Two teams of bots play many rounds. Use this to compare settings: real players will get other results.",
            ),
            html(
                "div",
                { class: "row form" },
                button("Simulate", simulate, { class: "primary" }),
                field("Rounds", rounds),
                field("Bots in a team", bots),
                field("Time limits to compare", limits),
            ),
            job.element,
        ),
        close: () => {
            job.close();
        },
    };
}
