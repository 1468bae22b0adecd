// Turns a round into the rows of its timeline. Whatever a row shows is an item that can be selected.
import { NONE, clock, duration, handlerName, outcomeName, statementAt } from "./words.js";

/** Entities set themselves up before this, which is no news. */
const SET_UP_MS = 1000;
const MARK_START = 0, MARK_DISCARDED_WAIT = 2, MARK_ENDLESS_WAIT = 3;

/**
 * @typedef {object} Item
 * @property {"point" | "bar" | "cross" | "step"} shape
 * @property {string} style
 * @property {number} ms
 * @property {number} end
 * @property {string} label what fits beside it
 * @property {string} text a whole sentence
 * @property {number} line 0 for none
 * @property {number} [value] of an accum
 * @property {Run} [run] in place of a value, while it keeps changing
 * @property {number} [handler] that gave it the value
 * @property {number} [fromBlock] the block whose line brought it about
 * @property {Entry} [entry]
 */

/**
 * @typedef {object} Row
 * @property {"heading" | "single" | "noted" | "lane" | "tall" | "chart" | "bit"} layout
 * @property {string} name
 * @property {string} note
 * @property {boolean} matters
 * @property {Item[]} items in order of time
 * @property {number} [block]
 */

/**
 * @param {Row["layout"]} layout
 * @param {string} name
 * @param {Item[]} items
 * @param {Partial<Row>} rest
 * @returns {Row}
 */
function makeRow(layout, name, items, rest = {}) {
    return { layout, name, note: "", matters: true, items: items.sort((a, b) => a.ms - b.ms), ...rest };
}

/**
 * @param {number} count
 * @param {number} end
 */
export function repeatNote(count, end) {
    return count > 1 ? ` (${count} times, up to ${clock(end)})` : "";
}

/**
 * @param {Script} script
 * @param {number} statement
 */
function blockOf(script, statement) {
    return script.handlers[statementAt(script, statement).handler].block;
}

// ---- The story ---------------------------------------------------------------------------------

/**
 * @param {Script} script
 * @param {Entry} entry
 * @returns {Item}
 */
function entryItem(script, entry) {
    return {
        shape: "point",
        style: entry.team ?? entry.kind,
        ms: entry.ms,
        end: entry.end,
        label: entry.text.replace(/^(axis|allies) /, "").replace(/ {2}\(.*/, "").replaceAll("`", ""),
        text: entry.text + repeatNote(entry.count, entry.end),
        line: entry.statement === NONE ? 0 : statementAt(script, entry.statement).line,
        entry,
    };
}

/**
 * @param {Script} script
 * @param {Round} round
 */
function storyRows(script, round) {
    const itemsOf = (/** @type {(entry: Entry) => boolean} */ wanted) =>
        round.story.filter(wanted).map((entry) => entryItem(script, entry));
    const playsOf = (/** @type {Team | undefined} */ team) =>
        itemsOf((entry) => entry.kind === "play" && entry.team === team);
    const winners = itemsOf((entry) => entry.kind === "winner").map((item, index, all) => ({
        ...item,
        shape: /** @type {const} */ ("bar"),
        end: all.at(index + 1)?.ms ?? round.ms,
        label: outcomeName(item.entry?.team ?? "draw"),
    }));
    return [
        makeRow("single", "Set to win", winners),
        makeRow("single", "Axis play", playsOf("axis")),
        makeRow("single", "Allies play", playsOf("allies")),
        makeRow("single", "Events", [...playsOf(undefined), ...itemsOf((entry) => entry.kind === "world")]),
        makeRow("single", "Announced", itemsOf((entry) => entry.kind === "announce")),
        makeRow("single", "Problems", itemsOf((entry) => ["late", "problem", "failure"].includes(entry.kind))),
    ].filter((row) => row.items.length > 0);
}

// ---- Entities ----------------------------------------------------------------------------------

/**
 * @param {Script} script
 * @param {Mark} mark
 * @returns {Item}
 */
function startItem(script, [, handler, ms, end, count, cause]) {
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

/**
 * @param {Script} script
 * @param {Mark} mark
 * @returns {Item}
 */
function waitItem(script, [kind, statement, ms, end, count]) {
    const { handler, line, text } = statementAt(script, statement);
    const howLong = count > 1 ? repeatNote(count, end) : ` for ${duration(end - ms)}`;
    const due = kind === MARK_ENDLESS_WAIT ? ms + Number(/^wait (\d+)/i.exec(text)?.[1] ?? 0) : end;
    const outcome = kind === MARK_DISCARDED_WAIT ? ", and is then discarded"
        : kind === MARK_ENDLESS_WAIT ? ", and is still waiting at the end" : "";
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

/**
 * @param {Script} script
 * @param {Entry} entry
 * @returns {Item}
 */
function discardItem(script, entry) {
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

/**
 * An entity matters if players act on it, it makes news, or it has a part in the ending.
 * @param {Script} script
 * @param {Lane} lane
 * @param {Entry[]} entries
 */
function laneMatters(script, lane, entries) {
    return entries.some((entry) => entry.ms > SET_UP_MS || entry.kind === "discard") ||
        lane.marks.some(([kind, place]) => kind === MARK_START && script.handlers[place].role);
}

/**
 * @param {Script} script
 * @param {Lane} lane
 * @param {Entry[]} entries
 */
function laneRow(script, lane, entries) {
    const items = [
        ...lane.marks.map((mark) => (mark[0] === MARK_START ? startItem : waitItem)(script, mark))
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
    const note = lane.knownAs === lane.name ? "" : lane.knownAs ?? "";
    const layout = news.some((item) => item.style === "grave") ? "tall"
        : news.some((item) => item.shape !== "point") ? "lane" : note ? "noted" : "single";
    return makeRow(layout, lane.name, items, { note, matters, block: lane.block });
}

// ---- Accums ------------------------------------------------------------------------------------

/**
 * Mappers list what their accums mean in comments, such as "// accum 3  the score".
 * @param {string[]} lines
 * @param {string} name
 */
function accumMeaning(lines, name) {
    const command = "(?!(set|inc|random|bit(re)?set|\\w+_\\w+)\\s+-?\\d)";
    const pattern = new RegExp(`^\\s*//\\s*${name}[\\s:=-]+${command}(\\w.*)`, "i");
    return lines.map((line) => pattern.exec(line)?.at(-1)).find(Boolean) ?? "";
}

/**
 * @param {Script} script
 * @param {string} name
 * @param {Item[]} steps
 * @param {number} bit
 */
function bitItems(script, name, steps, bit) {
    /** @type {Item[]} */
    const items = [];
    const subject = `Bit ${bit} of ${name}`;
    let before = "clear";
    for (const step of steps) {
        const flips = ((step.run?.[3] ?? 0) >> bit & 1) === 1;
        const now = flips ? "changing" : ((step.value ?? 0) >> bit & 1) === 1 ? "set" : "clear";
        if (now === "changing" && before !== now) {
            const text = `${subject} keeps changing`;
            items.push({ ...step, shape: "bar", style: "loop", label: "keeps changing", text, line: 0 });
        } else if (now === "set" && before === "clear" && step.handler !== undefined) {
            const label = script.handlers[step.handler].name.replace(/^trigger /i, "");
            const text = `${subject} is set at line ${step.line}, in \`${handlerName(script, step.handler)}\``;
            items.push({ ...step, shape: "bar", style: "bit", label, text });
        } else if (now === "set" && before !== now) {
            items.push({ ...step, shape: "bar", style: "bit", label: "", text: `${subject} is set`, line: 0 });
        }
        if (now !== "clear") {
            items[items.length - 1].end = step.end;
        }
        before = now;
    }
    return items;
}

/**
 * @param {Script} script
 * @param {Round} round
 * @param {Accum} accum
 * @param {string} name
 * @returns {Item[]}
 */
function accumSteps(script, round, accum, name) {
    return accum.changes.flatMap(([ms, value, statement, run], index) => {
        const { handler, line, text } = statementAt(script, statement);
        const next = accum.changes.at(index + 1);
        /** @type {Item} */
        const step = {
            shape: "step",
            style: "value",
            ms,
            end: next ? next[3]?.[0] ?? next[0] : round.ms,
            value,
            handler,
            label: String(value),
            text: `${name} becomes ${value} at line ${line}, \`${text}\``,
            line,
        };
        if (!run) {
            return [step];
        }
        const [since, low, high] = run;
        const sentence = `${name} keeps changing, between ${low} and ${high}`;
        return [{ ...step, ms: since, end: ms, run, label: `${low} to ${high}`, text: sentence }, step];
    });
}

/**
 * @param {Script} script
 * @param {Round} round
 * @param {Accum} accum
 * @param {{ name: string, matters: boolean, lines: string[] }} owner its name is "" for the map
 */
function accumRows(script, round, accum, owner) {
    const word = `${owner.name ? "accum" : "globalaccum"} ${accum.index}`;
    const name = `${owner.name} ${word}`.trim();
    const steps = accumSteps(script, round, accum, `\`${name}\``);
    const holdsBits = accum.changes.some(([, , statement]) =>
        /^\S+ \S+ bit(re)?set /i.test(statementAt(script, statement).text));
    const matters = owner.matters && steps.some((step) => step.ms > SET_UP_MS);
    const note = accumMeaning(owner.lines, word);
    const bitRows = Array.from({ length: holdsBits ? 32 : 0 }, (_, bit) =>
        makeRow("bit", `bit ${bit}`, bitItems(script, `\`${name}\``, steps, bit)));
    return [
        makeRow("chart", name, steps, { note }),
        ...bitRows.filter((row) => row.items.length > 0),
    ].map((row) => ({ ...row, matters }));
}

/** @param {Row} row */
function firstNews(row) {
    const first = row.items.find((item) => item.ms > SET_UP_MS)?.ms ?? Number.MAX_SAFE_INTEGER;
    return row.name.toLowerCase() === "game_manager" ? 0 : first;
}

/**
 * @param {Script} script
 * @param {Round} round
 * @param {string[]} lines the script's
 * @returns {Row[]}
 */
export function timelineRows(script, round, lines) {
    const entries = round.lanes.map(() => /** @type {Entry[]} */ ([]));
    for (const entry of round.story.filter(({ lane }) => lane !== NONE)) {
        entries[entry.lane].push(entry);
    }
    const lanes = round.lanes
        .map((lane, index) => ({ lane, row: laneRow(script, lane, entries[index]) }))
        .sort((a, b) => firstNews(a.row) - firstNews(b.row));
    const accums = [
        ...round.globals.flatMap((accum) =>
            accumRows(script, round, accum, { name: "", matters: true, lines })),
        ...lanes.flatMap(({ lane, row }) => lane.accums.flatMap((accum) => {
            const block = script.blocks[lane.block];
            const owner = { ...row, lines: lines.slice(block.line, block.lastLine) };
            return accumRows(script, round, accum, owner);
        })),
    ];
    const group = (/** @type {string} */ title, /** @type {Row[]} */ rows) => rows.length === 0
        ? [] : [makeRow("heading", title, [], { matters: rows.some((row) => row.matters) }), ...rows];
    return [
        ...storyRows(script, round),
        ...group("Entities", lanes.map(({ row }) => row).filter(({ items }) => items.length > 0)),
        ...group("Accums", accums),
    ];
}
