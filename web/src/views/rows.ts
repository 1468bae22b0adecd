// Turns a round into the rows of its timeline: the story, then the entities, then their accums.
import { NONE, clock, duration, handlerName, statementAt } from "../common/words.js";
import { type Item, type Row, SET_UP_MS, makeRow } from "./row.js";
import { accumRows, standingsRow } from "./value_rows.js";

const MARK_START = 0,
    MARK_DISCARDED_WAIT = 2,
    MARK_ENDLESS_WAIT = 3;

export function repeatNote(count: number, end: number) {
    return count > 1 ? ` (${count} times, up to ${clock(end)})` : "";
}

function blockOf(script: Script, statement: number) {
    return script.handlers[statementAt(script, statement).handler].block;
}

// ---- The story ---------------------------------------------------------------------------------

export function entryItem(script: Script, entry: Entry): Item {
    return {
        shape: "point",
        style: entry.team ?? entry.kind,
        ms: entry.ms,
        end: entry.end,
        label: entry.text
            .replace(/^(axis|allies) /, "")
            .replace(/ {2}\(.*/, "")
            .replaceAll("`", ""),
        text: entry.text + repeatNote(entry.count, entry.end),
        line: entry.statement === NONE ? 0 : statementAt(script, entry.statement).line,
        entry,
    };
}

function storyRows(script: Script, round: Round) {
    const itemsOf = (wanted: (entry: Entry) => boolean) =>
        round.story.filter(wanted).map((entry) => entryItem(script, entry));
    const playsOf = (team: Team | undefined) => itemsOf((entry) => entry.kind === "play" && entry.team === team);
    return [
        standingsRow(script, round),
        makeRow("single", "Axis play", playsOf("axis")),
        makeRow("single", "Allies play", playsOf("allies")),
        makeRow("single", "Events", [...playsOf(undefined), ...itemsOf((entry) => entry.kind === "world")]),
        makeRow(
            "single",
            "Announced",
            itemsOf((entry) => entry.kind === "announce"),
        ),
        makeRow(
            "single",
            "Problems",
            itemsOf((entry) => ["late", "problem", "failure"].includes(entry.kind)),
        ),
    ].filter((row) => row.items.length > 0);
}

// ---- Entities ----------------------------------------------------------------------------------

function startItem(script: Script, [, handler, ms, end, count, cause]: Mark): Item {
    const caller = cause === NONE ? null : statementAt(script, cause);
    const from = caller ? `, from line ${caller.line} in \`${handlerName(script, caller.handler)}\`` : "";
    return {
        shape: "point",
        style: "start",
        ms,
        end,
        label: script.handlers[handler].name.replace(/^trigger /i, ""),
        text: `\`${handlerName(script, handler)}\` starts${from}${repeatNote(count, end)}`,
        line: script.handlers[handler].line,
        fromBlock: caller ? blockOf(script, cause) : undefined,
    };
}

function waitItem(script: Script, [kind, statement, ms, end, count]: Mark): Item {
    const { handler, line, text } = statementAt(script, statement);
    const howLong = count > 1 ? repeatNote(count, end) : ` for ${duration(end - ms)}`;
    const due = kind === MARK_ENDLESS_WAIT ? ms + Number(/^wait (\d+)/i.exec(text)?.[1] ?? 0) : end;
    const outcome =
        kind === MARK_DISCARDED_WAIT
            ? ", and is then discarded"
            : kind === MARK_ENDLESS_WAIT
              ? ", and is still waiting at the end"
              : "";
    return {
        shape: "bar",
        style: count > 1 ? "loop" : kind === MARK_DISCARDED_WAIT ? "cut" : due > end ? "wait unfinished" : "wait",
        ms,
        end: Math.max(end, due),
        label: text,
        text: `\`${handlerName(script, handler)}\` waits at line ${line}, \`${text}\`,${howLong}${outcome}`,
        line,
    };
}

function discardItem(script: Script, entry: Entry): Item {
    const lost = entry.discard?.lostEnding ?? NONE;
    const first = entry.discard?.chain.at(0);
    return {
        ...entryItem(script, entry),
        shape: "cross",
        style: lost === NONE ? "notable" : "grave",
        label: lost === NONE ? "discarded" : `discarded: ${statementAt(script, lost).text} never runs`,
        fromBlock: first === undefined ? undefined : blockOf(script, first),
    };
}

/** An entity matters if players act on it, it makes news, or it has a part in the ending. */
function laneMatters(script: Script, lane: Lane, entries: Entry[]) {
    return (
        entries.some((entry) => entry.ms > SET_UP_MS || entry.kind === "discard") ||
        lane.marks.some(([kind, place]) => kind === MARK_START && script.handlers[place].role)
    );
}

function laneRow(script: Script, lane: Lane, entries: Entry[]) {
    const items = [
        ...lane.marks
            .map((mark) => (mark[0] === MARK_START ? startItem : waitItem)(script, mark))
            .filter((item) => item.ms > SET_UP_MS || item.label.toLowerCase() !== "spawn"),
        ...entries.filter((entry) => entry.discard).map((entry) => discardItem(script, entry)),
    ];
    if (lane.removedAt !== NONE && items.length > 0) {
        const ms = lane.removedAt;
        const text = `\`${lane.name}\` is removed`;
        items.push({ shape: "point", style: "removed", ms, end: ms, label: "removed", text, line: 0 });
    }
    const news = items.filter((item) => item.end > SET_UP_MS || item.shape === "cross");
    const matters = news.length > 0 && laneMatters(script, lane, entries);
    const note = lane.knownAs === lane.name ? "" : (lane.knownAs ?? "");
    const layout = news.some((item) => item.style === "grave")
        ? "tall"
        : news.some((item) => item.shape !== "point")
          ? "lane"
          : note
            ? "noted"
            : "single";
    return makeRow(layout, lane.name, items, { note, matters, lane });
}

// ---- All rows ----------------------------------------------------------------------------------

function firstNews(row: Row) {
    const first = row.items.find((item) => item.ms > SET_UP_MS)?.ms ?? Number.MAX_SAFE_INTEGER;
    return row.name.toLowerCase() === "game_manager" ? 0 : first;
}

export function timelineRows(script: Script, round: Round, lines: string[]): Row[] {
    const entries = round.lanes.map((): Entry[] => []);
    for (const entry of round.story.filter(({ lane }) => lane !== NONE)) {
        entries[entry.lane].push(entry);
    }
    const lanes = round.lanes
        .map((lane, index) => ({ lane, row: laneRow(script, lane, entries[index]) }))
        .sort((a, b) => firstNews(a.row) - firstNews(b.row));
    const accums = [
        ...round.globals.flatMap((accum) =>
            accumRows(script, round, accum, { name: "", matters: true, lines, removedAt: NONE }),
        ),
        ...lanes.flatMap(({ lane, row }) =>
            lane.accums.flatMap((accum) => {
                const block = script.blocks[lane.block];
                const own = lines.slice(block.line, block.lastLine);
                return accumRows(script, round, accum, { ...row, lines: own, removedAt: lane.removedAt });
            }),
        ),
    ];
    const group = (title: string, rows: Row[]) =>
        rows.length === 0 ? [] : [makeRow("heading", title, [], { matters: rows.some((row) => row.matters) }), ...rows];
    return [
        ...storyRows(script, round),
        ...group(
            "Entities",
            lanes.map(({ row }) => row).filter(({ items }) => items.length > 0),
        ),
        ...group("Accums", accums),
    ];
}
