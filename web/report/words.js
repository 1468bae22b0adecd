// Times, counts and parts of a script, written as the program writes them.

export const NONE = -1;

/** @param {number} ms */
export function clock(ms) {
    const seconds = String(Math.floor(ms / 1000) % 60).padStart(2, "0");
    const fraction = ms % 1000 ? `.${String(ms % 1000).padStart(3, "0")}` : "";
    return `${Math.floor(ms / 60000)}:${seconds}${fraction}`;
}

/**
 * What the round's clock shows at a time of the server's.
 * @param {Round} round
 * @param {number} ms
 */
export function roundClock({ pauses }, ms) {
    return clock(pauses.reduce((left, pause) => left - Math.max(Math.min(pause.end, ms) - pause.ms, 0), ms));
}

/** @param {number} ms */
export function duration(ms) {
    return ms < 60000 ? `${ms / 1000} s` : clock(ms);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Outcome} outcome */
export function outcomeName(outcome) {
    const names = { axis: "Axis", allies: "Allies", draw: "Draw", endless: "No end", error: "Error" };
    return names[outcome];
}

/**
 * @param {Script} script
 * @param {number} index
 */
export function handlerName(script, index) {
    const handler = script.handlers[index];
    return `${script.blocks[handler.block].name} ${handler.name}`;
}

/**
 * @param {Script} script
 * @param {number} index
 */
export function statementAt(script, index) {
    const [handler, line, text] = script.statements[index];
    return { handler, line, text };
}
