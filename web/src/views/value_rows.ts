// The rows that have a value at every time: who is set to win, the accums, and their bits.
import { NONE, handlerName, statementAt } from "../common/words.js";
import { type Item, type Row, SET_UP_MS, lastBegun, makeRow } from "./row.js";

const STANDINGS: Record<Standing[1], [label: string, meaning: string]> = {
    axis: ["Axis", "the Axis win"],
    allies: ["Allies", "the Allies win"],
    draw: ["Draw", "it is a draw"],
    endless: ["Play goes on", "the round goes on"],
    chance: ["By chance", "a random number may decide who wins"],
    error: ["Error", "the server stops"],
    unknown: ["Not known", "the winner is not known: it has changed too often to show"],
};

/** It has no items in a round that has neither a time limit nor a winner. */
export function standingsRow(script: Script, round: Round) {
    const isWanted = round.timelimit !== NONE || round.story.some(({ kind }) => kind === "winner");
    const items = (isWanted ? round.standings : []).map(([ms, outcome, statement], index, all): Item => {
        const [label, meaning] = STANDINGS[outcome];
        const setter = statement === NONE ? null : statementAt(script, statement);
        const reason = setter ? `, by line ${setter.line} in \`${handlerName(script, setter.handler)}\`` : "";
        return {
            shape: "bar",
            style: outcome,
            ms: index === 0 ? 0 : ms,
            end: all.at(index + 1)?.[0] ?? round.ms,
            label,
            text: `If time runs out from here on, ${meaning}${reason}`,
            line: setter?.line ?? 0,
        };
    });
    const at = (ms: number) => lastBegun(items, ms)?.label ?? STANDINGS.unknown[0];
    return makeRow("single", "Set to win", items, { reading: { subject: "Set to win", at } });
}

/** Its name is "" for the map. */
interface AccumOwner {
    name: string;
    matters: boolean;
    lines: string[];
    removedAt: number;
}

/** Mappers list what their accums mean in comments, such as "// accum 3  the score". */
function accumMeaning(lines: string[], name: string) {
    const command = "(?!(set|inc|random|bit(re)?set|\\w+_\\w+)\\s+-?\\d)";
    const pattern = new RegExp(`^\\s*//\\s*${name}[\\s:=-]+${command}(\\w.*)`, "i");
    return lines.map((line) => pattern.exec(line)?.at(-1)).find(Boolean) ?? "";
}

function bitState(step: Item | undefined, bit: number) {
    return ((step?.run?.[3] ?? 0) >> bit) & 1 ? "changing" : ((step?.value ?? 0) >> bit) & 1 ? "set" : "clear";
}

function bitItems(script: Script, subject: string, steps: Item[], bit: number) {
    const items: Item[] = [];
    let before = "clear";
    for (const step of steps) {
        const now = bitState(step, bit);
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

function accumSteps(script: Script, accum: Accum, subject: string, end: number): Item[] {
    return accum.changes.flatMap(([ms, value, statement, run], index) => {
        const { handler, line, text } = statementAt(script, statement);
        const next = accum.changes.at(index + 1);
        const step: Item = {
            shape: "step",
            style: "value",
            ms,
            end: next ? (next[3]?.[0] ?? next[0]) : Math.max(end, ms),
            value,
            handler,
            label: String(value),
            text: `${subject} becomes ${value} at line ${line}, \`${text}\``,
            line,
        };
        if (!run) {
            return [step];
        }
        const [since, low, high] = run;
        const sentence = `${subject} keeps changing, between ${low} and ${high}`;
        return [{ ...step, ms: since, end: ms, run, label: `${low} to ${high}`, text: sentence, line: 0 }, step];
    });
}

export function accumRows(script: Script, round: Round, accum: Accum, owner: AccumOwner): Row[] {
    const word = `${owner.name ? "accum" : "globalaccum"} ${accum.index}`;
    const name = `${owner.name} ${word}`.trim(),
        subject = `\`${name}\``;
    const isRemoved = (ms: number) => owner.removedAt !== NONE && ms >= owner.removedAt;
    const steps = accumSteps(script, accum, subject, isRemoved(round.ms) ? owner.removedAt : round.ms);
    const readingOf = (what: string, tell: (step?: Item) => string) => ({
        subject: what,
        at: (ms: number) => (isRemoved(ms) ? "removed" : tell(lastBegun(steps, ms))),
    });
    const holdsBits = accum.changes.some(([, , statement]) =>
        /^\S+ \S+ bit(re)?set /i.test(statementAt(script, statement).text),
    );
    const bitRows = Array.from({ length: holdsBits ? 32 : 0 }, (_, bit) => {
        const what = `Bit ${bit} of ${subject}`;
        const reading = readingOf(what, (step) => bitState(step, bit));
        return makeRow("bit", `bit ${bit}`, bitItems(script, what, steps, bit), { reading });
    });
    const matters = owner.matters && steps.some((step) => step.ms > SET_UP_MS);
    const reading = readingOf(subject, (step) => step?.label ?? "0");
    return [
        makeRow("chart", name, steps, { note: accumMeaning(owner.lines, word), reading }),
        ...bitRows.filter((row) => row.items.length > 0),
    ].map((row) => ({ ...row, matters }));
}
