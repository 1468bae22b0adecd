// The answer to a click on a state or a value.
import { button, html, lineLink, prose, refill } from "../../common/dom.js";
import { clock } from "../../common/words.js";
import { Cancelled, Engine, ofType, recordsIn } from "../engine/engine.js";
import type { Records, State } from "../protocol.js";
import { errorCard, openDialog, sentence } from "../widgets.js";
import type { Work } from "../work.js";
import type { PlayedRound } from "./round.js";

function causeRow({ ms, message, line }: Records["cause"]) {
    return html(
        "li",
        {},
        html("span", { class: "time" }, clock(ms)),
        html("span", {}, prose(sentence(message)), " ", line ? lineLink(line) : ""),
    );
}

export class Why {
    private readonly engine = new Engine();

    constructor(
        private readonly work: Work,
        private readonly round: PlayedRound,
        private readonly playOn: (lines: string) => void,
    ) {}

    ask(about: string, { text, condition, reason }: State) {
        const headline = html("p", { class: "headline" });
        const causes = html("ol", { class: "causes" });
        const outlook = html("div", { "aria-live": "polite" });
        const dialog = openDialog(`${about}: ${text}`, "why", headline, causes, outlook);
        dialog.addEventListener("click", ({ target }) => {
            if (target instanceof HTMLAnchorElement) {
                dialog.close();
            }
        });
        if (!condition) {
            refill(headline, prose(reason ?? ""));
            return;
        }
        dialog.addEventListener("close", () => {
            if (this.engine.isBusy) {
                this.engine.cancel();
            }
        });
        refill(outlook, html("p", { class: "faint" }, "Looking…"));
        this.answer(condition, causes).then(
            (answer) => {
                refill(
                    headline,
                    answer?.holds ? "How it came to be so:" : ["Why not ", html("code", {}, condition), "?"],
                );
                const events = answer?.events;
                refill(
                    outlook,
                    answer?.outlook && html("p", {}, prose(answer.outlook)),
                    events &&
                        button(
                            "Play that",
                            () => {
                                dialog.close();
                                this.playOn(events);
                            },
                            { class: "primary" },
                        ),
                );
            },
            (error: unknown) => {
                refill(outlook, !(error instanceof Cancelled) && errorCard(error));
            },
        );
    }

    close() {
        this.engine.close();
    }

    /** The causes come at once. The search for further plays may take some seconds. */
    private async answer(condition: string, causes: HTMLElement) {
        const { round, work } = this;
        const [script, ...options] = work.args;
        let output = "";
        this.engine.onPiece = (piece) => {
            output += piece;
            refill(causes, ofType("cause", recordsIn(output)).map(causeRow));
        };
        const printed = await this.engine.run(round.files, [
            "why",
            "--json",
            "--at",
            String(round.ms),
            ...options,
            "--",
            script,
            round.path,
            condition,
        ]);
        return printed.orRefuse().last("answer");
    }
}
