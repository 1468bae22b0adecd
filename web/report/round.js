// The view of one round: its result, what went wrong, the timeline and the story.
import { button, html, paragraphs, prose, saveButton, section } from "./dom.js";
import { repeatNote, timelineRows } from "./rows.js";
import { Timeline } from "./timeline.js";
import { failureCard, faultCard, lateWinnerCard, lostEndingCard } from "./trouble.js";
import { NONE, clock, counted, roundClock } from "./words.js";

/** @import { SourcePanel } from "./source.js" */

/**
 * The lost ending that cost the round its end: the nearest to a finding's moment, or else the last.
 * @param {Round} round
 */
function fatalDiscard(round) {
    const lost = round.story.filter((entry) => (entry.discard?.lostEnding ?? NONE) !== NONE);
    if (round.finding?.ms) {
        return lost.find((entry) => entry.ms === round.finding?.ms);
    }
    return round.reason === "script" || round.reason === "error" ? undefined : lost.at(-1);
}

/**
 * @param {Round} round
 * @param {Timeline} timeline
 */
function storyTable(round, timeline) {
    const hasTwoClocks = round.pauses.length > 0;
    const rows = round.story.map((entry) => {
        const show = () => {
            timeline.closeUp(entry.ms, entry);
            timeline.body.focus();
        };
        const text = entry.text + repeatNote(entry.count, entry.end);
        const isUsersText = entry.kind === "announce" || entry.kind === "play";
        return html("li", { class: `${entry.kind} ${entry.team ?? ""}` },
            button(clock(entry.ms), show, { class: "time", title: "Show it in the timeline" }),
            hasTwoClocks && html("span", { class: "time round" }, roundClock(round, entry.ms)),
            html("span", {}, isUsersText ? text : prose(text)));
    });
    return [
        hasTwoClocks && html("p", {}, "The first time is the server's. " +
            "The second is the round's clock, which stands still in a pause."),
        html("ol", { class: "story" }, rows),
        round.leftOut > 0 && html("p", {}, `${counted(round.leftOut, "more line")} did not fit.`),
    ];
}

/**
 * @param {Script} script
 * @param {Round} round
 */
function resultCards(script, round) {
    const [headline, ...reasons] = round.result.split("\n");
    const isOver = round.reason !== "running" && round.reason !== "error";
    return [
        round.finding && html("section", { class: "card trouble" },
            html("h2", {}, prose(round.title)), paragraphs(round.finding.text)),
        html("section", { class: `card result ${isOver ? round.winner : "draw"}` },
            html(round.finding ? "h3" : "h2", {}, headline), paragraphs(reasons.join(" "))),
        round.fault && faultCard(script, round.fault),
    ];
}

/**
 * @param {Script} script
 * @param {Round} round
 * @param {SourcePanel} source
 * @returns {{ element: HTMLElement, opened: () => void }}
 */
export function roundView(script, round, source) {
    const timeline = new Timeline(timelineRows(script, round, source.lines), round, source);
    const discard = fatalDiscard(round);
    const failures = round.story.filter((entry) => entry.kind === "failure");
    const late = round.reason === "timelimit" ? round.story.find(({ kind }) => kind === "late") : undefined;
    const { finding } = round;
    const element = html("div", {},
        resultCards(script, round),
        discard && lostEndingCard(script, round, discard),
        late && !finding && lateWinnerCard(late),
        failures.length > 0 && failureCard(failures),
        timeline.allRows.length > 0 && section("Timeline", timeline.element,
            round.fullAt !== NONE && html("p", {}, `From ${clock(round.fullAt)} on, not all of it fits.`)),
        round.story.length > 0 && section("The story", storyTable(round, timeline)),
        finding && section("The event log", html("pre", {}, finding.events),
            saveButton("Save the log", `${script.source.name}.events`, () => finding.events)));

    const opened = () => {
        const ms = discard?.ms ?? (finding?.ms || (round.fault || late ? round.ms : NONE));
        const entry = discard ??
            round.story.filter((each) => each.ms === ms && ["play", "late"].includes(each.kind)).at(-1);
        const decisive = /line (\d+)/.exec(finding?.text ?? round.result)?.[1];
        source.reveal(round.fault?.line ?? Number(decisive ?? 0));
        if (ms !== NONE) {
            timeline.closeUp(ms, entry);
        }
    };
    return { element, opened };
}
