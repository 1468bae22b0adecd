// Times, counts and parts of a script, written as the program writes them.

export const NONE = -1;

export function clock(ms: number) {
    const seconds = String(Math.floor(ms / 1000) % 60).padStart(2, "0");
    const fraction = ms % 1000 ? `.${String(ms % 1000).padStart(3, "0")}` : "";
    return `${Math.floor(ms / 60000)}:${seconds}${fraction}`;
}

/** Reads "1:30", "1:30.25" or a number of seconds; NONE for anything else. */
export function readClock(text: string) {
    const parts = /^(?:(\d+):)?(\d+(?:\.\d*)?)$/.exec(text.trim().replace(",", "."));
    return parts ? Number(parts.at(1) ?? 0) * 60000 + Math.round(Number(parts[2]) * 1000) : NONE;
}

/** What the round's clock shows at a time of the server's. */
export function roundClock({ pauses }: Round, ms: number) {
    return clock(pauses.reduce((left, pause) => left - Math.max(Math.min(pause.end, ms) - pause.ms, 0), ms));
}

export function duration(ms: number) {
    return ms < 60000 ? `${ms / 1000} s` : clock(ms);
}

export function counted(count: number, noun: string) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function outcomeName(outcome: Outcome) {
    const names = { axis: "Axis", allies: "Allies", draw: "Draw", endless: "No end", error: "Error" };
    return names[outcome];
}

export function handlerName(script: Script, index: number) {
    const handler = script.handlers[index];
    return `${script.blocks[handler.block].name} ${handler.name}`;
}

export function statementAt(script: Script, index: number) {
    const [handler, line, text] = script.statements[index];
    return { handler, line, text };
}
