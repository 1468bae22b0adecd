// The view of one round: its result, what went wrong, the timeline and the story.
import { button, copyButton, html, paragraphs, prose, saveButton, section } from "../common/dom.js";
import { entryItem, repeatNote, timelineRows } from "./rows.js";
import { Timeline } from "./timeline.js";
import { failureCard, faultCard, lateWinnerCard, lostEndingCard } from "./trouble.js";
import { NONE, clock, counted, roundClock } from "../common/words.js";
import { type Source, linesOf } from "./source.js";

/** The lost ending that cost the round its end: the nearest to a finding's moment, or else the last. */
function fatalDiscard(round: Round) {
    const lost = round.story.filter((entry) => (entry.discard?.lostEnding ?? NONE) !== NONE);
    if (round.finding?.ms) {
        return lost.find((entry) => entry.ms === round.finding?.ms);
    }
    return round.reason === "script" || round.reason === "error" ? undefined : lost.at(-1);
}

function storyTable(script: Script, round: Round, timeline: Timeline) {
    const hasTwoClocks = round.pauses.length > 0;
    const rows = round.story.map((entry) => {
        const show = () => {
            timeline.closeUp(entry.ms, entryItem(script, entry));
            timeline.body.focus({ preventScroll: true });
            timeline.scrollToSelection();
        };
        const text = entry.text + repeatNote(entry.count, entry.end);
        const isUsersText = entry.kind === "announce" || entry.kind === "play";
        return html(
            "li",
            { class: `${entry.kind} ${entry.team ?? ""}` },
            button(clock(entry.ms), show, { class: "time", title: "Show it in the timeline" }),
            hasTwoClocks && html("span", { class: "time round" }, roundClock(round, entry.ms)),
            html("span", {}, isUsersText ? text : prose(text)),
        );
    });
    return [
        hasTwoClocks &&
            html(
                "p",
                {},
                "The first time is the server's. " + "The second is the round's clock, which stands still in a pause.",
            ),
        html("ol", { class: "story" }, rows),
        round.leftOut > 0 && html("p", {}, `${counted(round.leftOut, "more line")} did not fit.`),
    ];
}

function logCard(script: Script, events: string) {
    return html(
        "section",
        { class: "card log" },
        html(
            "div",
            { class: "tools" },
            html("h3", {}, "The event log"),
            copyButton("Copy the log", () => events),
            saveButton("Save the log", `${script.source.name}.events`, () => events),
        ),
        html("pre", { tabindex: 0, role: "region", "aria-label": "The event log" }, events),
    );
}

function resultCards(script: Script, round: Round) {
    const [headline, ...reasons] = round.result.split("\n");
    const isOver = round.reason !== "running" && round.reason !== "error";
    const { finding } = round;
    const result = html(
        "section",
        { class: `card result ${isOver ? round.winner : "draw"}` },
        html(finding ? "h3" : "h2", {}, headline),
        paragraphs(reasons.join(" ")),
    );
    return [
        finding &&
            html("section", { class: "card trouble" }, html("h2", {}, prose(round.title)), paragraphs(finding.text)),
        finding ? html("div", { class: "pair" }, result, logCard(script, finding.events)) : result,
        round.fault && faultCard(script, round.fault),
    ];
}

export function roundView(script: Script, round: Round, source: Source): { element: HTMLElement; opened: () => void } {
    const timeline = new Timeline(timelineRows(script, round, linesOf(script)), round, source);
    const discard = fatalDiscard(round);
    const failures = round.story.filter((entry) => entry.kind === "failure");
    const late = round.reason === "timelimit" ? round.story.find(({ kind }) => kind === "late") : undefined;
    const { finding } = round;
    const element = html(
        "div",
        {},
        resultCards(script, round),
        discard && lostEndingCard(script, round, discard),
        late && !finding && lateWinnerCard(late),
        failures.length > 0 && failureCard(failures),
        timeline.rows.length > 0 &&
            section(
                "Timeline",
                timeline.element,
                round.fullAt !== NONE && html("p", {}, `From ${clock(round.fullAt)} on, not all starts and waits fit.`),
            ),
        round.story.length > 0 && section("The story", storyTable(script, round, timeline)),
    );

    const opened = () => {
        const ms = discard?.ms ?? (finding?.ms || (round.fault || late ? round.ms : NONE));
        const entry =
            discard ?? round.story.filter((each) => each.ms === ms && ["play", "late"].includes(each.kind)).at(-1);
        const decisive = /line (\d+)/.exec(`${finding?.text ?? ""} ${round.result}`)?.[1];
        const told = entry && entryItem(script, entry);
        if (ms !== NONE) {
            timeline.closeUp(ms, told);
        }
        source.mark(told?.line || (round.fault?.line ?? Number(decisive ?? 0)));
    };
    return { element, opened };
}
