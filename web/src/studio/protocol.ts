// What `etscript studio` answers (tools/editor/studio_*.c), and the records of other commands that the page reads.
// Times are milliseconds.

export type Side = "axis" | "allies";
export type Point = [x: number, y: number];

export type Options = [option: string, value: string][];

export interface Trouble {
    file: string | null;
    line: number;
    message: string;
}

/** A map among the files. `script` may be a package or a server's folder. */
export interface MapChoice {
    name: string;
    script: string;
    options: Options;
}

export interface FileText {
    text: string;
    isLatin1: boolean;
}

export interface StoryLine {
    kind: "step" | "announce" | "news" | "winner" | "trouble";
    ms: number;
    text: string;
    team: Side | null;
    count: number;
}

export interface WholeRound {
    ms: number;
    reason: Round["reason"];
    result: string;
    fault: { message: string; line: number } | null;
    story: StoryLine[];
    leftOut: number;
}

/** The picture comes after it: plain pixels if it has a width, and otherwise a JPEG or a PNG, or nothing. */
export interface Plan {
    topLeft: Point | null;
    bottomRight: Point | null;
    width: number;
    height: number;
}

export interface State {
    text: string;
    /** Too much for a label on the map. */
    isDetail: boolean;
    condition: string | null;
    /** Where there is no condition to ask `why` about. */
    reason: string | null;
}

export interface Offer {
    step: string;
    label: string;
    team: Side | null;
    lastsMs: number;
    refusal: string | null;
}

export interface Thing {
    anchor: number;
    title: string;
    name: string;
    role: string;
    owner: Side | null;
    line: number;
    isMinor: boolean;
    isThere: boolean;
    /** Of a construction. */
    isBegun: boolean;
    place: Point | null;
    states: State[];
    plays: Offer[];
}

export interface Value {
    owner: string | null;
    index: number;
    bit: number;
    caption: string | null;
    isScore: boolean;
    value: number;
    condition: string;
}

export interface Objective {
    number: number;
    title: string;
    state: State;
}

export interface Scene {
    clockMs: number;
    /** 0 if there is none. */
    limitMs: number;
    reason: Round["reason"];
    isPaused: boolean;
    isSuddenDeath: boolean;
    winner: State;
    winningTeam: Side | null;
    settings: State[];
    things: Thing[];
    values: Value[];
    plays: Offer[];
    objectives: Record<Side, Objective[]>;
}

export interface TableSection {
    name: string;
    line: number;
    entries: { key: string; value: string; line: number }[];
}

/** For each request: its keys, and its result. */
export interface Requests {
    maps: [object, { maps: MapChoice[]; isServer: boolean; dialects: { word: string; title: string }[] }];
    script: [
        { folder: string },
        {
            name: string;
            file: string;
            origin: string | null;
            map: string | null;
            packed: FileText | null;
            dialect: string;
            options: Options;
        },
    ];
    text: [{ path: string }, FileText];
    table: [{ path: string }, TableSection[]];
    cases: [{ path: string }, { title: string | null; line: number; events: string }[]];
    round: [{ events: string; path: string }, WholeRound];
    plan: [object, Plan];
    scene: [{ ms: number }, Scene];
    play: [{ ms: number; step: string }, string];
    cut: [{ ms: number }, string];
    test: [{ script: string; path: string }, string];
}

/** By `type`. docs/commands.md has all their keys. */
export interface Records {
    diagnostic: {
        file: string | null;
        line: number;
        column: number;
        severity: "error" | "warning" | "note";
        code: string | null;
        message: string;
        note?: { line: number; message: string };
        repeats?: { line: number }[];
    };
    template: { name: string; summary: string };
    idle: { handler: string };
    part: { part: string; summary: string };
    cause: { ms: number; message: string; line?: number; log_line?: number };
    answer: { holds: boolean; message: string; outlook: string | null; events: string | null };
    finding: { title: string; code: string; line: number; message: string; cure: string; events: string; ms: number };
    summary: {
        winners: string[];
        model: string[];
        unreached: { handler: string; line: number }[];
        passed: number;
        failed: number;
    };
    verdict: { verdict: "verified" | "violated" | "incomplete"; message: string };
    test: { file: string; line: number; title: string; outcome: "passed" | "failed" | "unusable" };
    difference: { kind: string; message: string; events: string; ms?: number; old_line?: number; new_line?: number };
    comparison: { verdict: "same" | "presentation" | "gameplay" | "incomplete"; message: string };
    result: {
        clock_ms: number;
        reason: Round["reason"];
        winner: Team;
        round: number;
        attackers?: string;
        log_line?: number;
    };
    match: { winner: string | null; winner_name: string | null; doubts: Trouble[] };
    load: { kind: string; round: number | null; line: number; map: string; ms: number };
    import: { events: string };
}
