// Explains what went wrong in a round, with the lines concerned side by side.
import { html, lineLink, prose } from "../common/dom.js";
import { NONE, clock, duration, handlerName, statementAt } from "../common/words.js";

const LINES_AFTER_A_WAIT = 6;
const LINKS_SHOWN = 6;

function excerptLine(script: Script, statement: number, style = "", remark = "") {
    const { line, text } = statementAt(script, statement);
    return html(
        "div",
        { class: `excerpt ${style}` },
        lineLink(line, String(line)),
        html("code", {}, text),
        html("em", {}, remark),
    );
}

function excerptTitle(script: Script, statement: number) {
    return html("div", { class: "excerpt owner" }, handlerName(script, statementAt(script, statement).handler));
}

/** The `chain` has its outermost line first, and the `remark` goes on the last. */
function chainExcerpt(script: Script, chain: number[], remark: string) {
    return chain
        .slice(-LINKS_SHOWN)
        .flatMap((statement, index, shown) => [
            excerptTitle(script, statement),
            index === shown.length - 1
                ? excerptLine(script, statement, "culprit", remark)
                : excerptLine(script, statement),
        ]);
}

/** The line at which a handler stopped, with the one before it and those that it never ran. */
function victimExcerpt(script: Script, { statement, discard }: Entry, lostEnding: number) {
    const { handler } = statementAt(script, statement);
    const isOwn = (index: number) => index >= 0 && script.statements.at(index)?.[0] === handler;
    const after = Array.from({ length: LINES_AFTER_A_WAIT }, (_, index) => statement + 1 + index).filter(
        (index) => isOwn(index) && index !== lostEnding,
    );
    return [
        excerptTitle(script, statement),
        isOwn(statement - 1) && excerptLine(script, statement - 1),
        excerptLine(script, statement, "stopped", discard?.wasWaiting ? "waits here" : "gets this far"),
        ...after
            .filter((index) => !isOwn(lostEnding) || index < lostEnding)
            .map((index) => excerptLine(script, index, "lost")),
        !isOwn(lostEnding) && excerptTitle(script, lostEnding),
        excerptLine(script, lostEnding, "lost", "never runs"),
    ];
}

/** For a discard that has a lost ending. */
export function lostEndingCard(script: Script, round: Round, entry: Entry) {
    const { lostEnding = NONE, chain = [] } = entry.discard ?? {};
    const lane = round.lanes[entry.lane];
    const since =
        lane.marks.find(([kind, place, , end]) => kind !== 0 && place === entry.statement && end === entry.ms)?.[2] ??
        entry.ms;
    const lost = statementAt(script, lostEnding).text;
    const when = since < entry.ms ? `Then, ${duration(entry.ms - since)} later,` : "Then, at once,";
    const replaced = chain.length > 0;
    const rule = replaced
        ? `An entity runs one handler at a time. When a second handler of \`${lane.name}\` waits, the ` +
          "game throws the first away without a word."
        : "A handler dies with its entity, and the game says nothing of it.";
    const outcome =
        round.reason === "timelimit"
            ? ` So play goes on for another ${duration(round.ms - entry.ms)}, until time runs out.`
            : "";
    const cure =
        `move the lines from the wait to \`${lost}\` into a block of their own, on an entity ` +
        "that stays and that nothing else triggers; or take the wait out.";
    return html(
        "section",
        { class: "card trouble" },
        html("h3", {}, prose(`What went wrong: \`${lost}\` never runs`)),
        html(
            "div",
            { class: "sides" },
            html(
                "div",
                {},
                html("p", {}, html("b", {}, `At ${clock(since)}`), prose(` \`${lane.name}\` is on its way to it.`)),
                victimExcerpt(script, entry, lostEnding),
            ),
            html(
                "div",
                {},
                html(
                    "p",
                    {},
                    html("b", {}, when),
                    prose(
                        replaced
                            ? ` \`${handlerName(script, statementAt(script, chain[0]).handler)}\` runs.`
                            : ` \`${lane.name}\` is removed.`,
                    ),
                ),
                chainExcerpt(script, chain, "this wait replaces the first"),
            ),
        ),
        !round.finding && [
            html("p", {}, prose(rule + outcome)),
            html("p", {}, html("b", {}, "What to do: "), prose(cure)),
        ],
    );
}

export function faultCard(script: Script, fault: NonNullable<Round["fault"]>) {
    const place = fault.line
        ? ` (line ${fault.line})`
        : fault.mapLine
          ? ` (line ${fault.mapLine} of ${script.source.map ?? "the map"})`
          : "";
    return html(
        "section",
        { class: "card trouble" },
        html("h3", {}, "What went wrong: the server stops"),
        html("p", {}, prose(fault.message + place)),
        chainExcerpt(script, fault.chain, "stops here"),
    );
}

export function lateWinnerCard(late: Entry) {
    return html(
        "section",
        { class: "card trouble" },
        html("h3", {}, "What went wrong: the winner comes too late"),
        html("p", {}, prose(`${late.text}.`)),
        html("p", {}, html("b", {}, "What to do: "), "set the winner before the wait."),
    );
}

export function failureCard(failures: Entry[]) {
    return html(
        "section",
        { class: "card trouble" },
        html("h3", {}, "What went wrong: the log expects otherwise"),
        failures.map(({ ms, text }) => html("p", {}, html("b", {}, clock(ms)), " ", prose(text))),
    );
}
