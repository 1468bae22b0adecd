// What the C code in tools/output puts into the page. Times are milliseconds. Blocks, handlers,
// statements and lanes are places in their lists, and -1 stands for none.

type Team = "axis" | "allies" | "draw";

interface ReportData {
    version: string;
    scripts: Script[];
    views: View[];
    leftOut: number;
}

interface Script {
    source: { name: string; file: string; map: string | null; text: string };
    blocks: { name: string; line: number; lastLine: number }[];
    handlers: Handler[];
    statements: [handler: number, line: number, text: string][];
    links: Link[];
    linksCutShort: boolean;
    dot: { all: string; ending: string };
}

interface Handler {
    name: string;
    block: number;
    line: number;
    lastLine: number;
    role: "ends" | "decides" | "leads" | "";
}

type Link = [from: number, to: number, kind: "trigger" | "entity" | "enables", statement: number];

type View = Round | Simulation | TextView;

interface ViewBase {
    title: string;
    script: number;
}

interface TextView extends ViewBase {
    type: "text";
    text: string;
}

interface Round extends ViewBase {
    type: "round";
    ms: number;
    reason: "running" | "script" | "timelimit" | "wipeout" | "error";
    winner: Team;
    timelimit: number;
    /** All times are the server's. In these spans the round's own clock stands still. */
    pauses: { ms: number; end: number }[];
    result: string;
    fault: { message: string; line: number; mapLine: number; chain: number[] } | null;
    /** `events` is a whole event log, with its header. */
    finding?: { text: string; events: string; ms: number };
    story: Entry[];
    standings: Standing[];
    leftOut: number;
    lanes: Lane[];
    globals: Accum[];
    /** From this time on the lanes lack some marks. */
    fullAt: number;
    lineRuns: number[];
    handlerRuns: number[];
}

/** What comes of a time limit from `ms` on, and the line that sets that winner. */
type Standing = [ms: number, outcome: Outcome | "chance" | "unknown", statement: number];

interface Entry {
    kind: "play" | "step" | "announce" | "news" | "world" | "winner" | "discard" | "late" | "problem" | "failure";
    ms: number;
    end: number;
    count: number;
    lane: number;
    statement: number;
    text: string;
    team?: Team;
    /** `chain` leads from the outermost line to the wait that took the handler's place. */
    discard?: { wasWaiting: boolean; lostEnding: number; chain: number[] };
}

interface Lane {
    name: string;
    knownAs: string | null;
    block: number;
    removedAt: number;
    marks: Mark[];
    accums: Accum[];
}

/** A handler starts; or a statement waits, and goes on, is discarded, or waits to the end. */
type MarkKind = 0 | 1 | 2 | 3;
type Mark = [kind: MarkKind, place: number, ms: number, end: number, count: number, cause: number];

interface Accum {
    index: number;
    changes: [ms: number, value: number, statement: number, run?: Run][];
}

/** Too many changes to list, which lead up to the one that has this. `flipped` has their bits. */
type Run = [since: number, low: number, high: number, flipped: number];

type Outcome = Team | "endless" | "error";

interface Simulation extends ViewBase {
    type: "simulation";
    caveat: string;
    /** What differs between the batches, if there are several. */
    sweep: string | null;
    /** Some value is a number, but no amount. */
    offScale?: true;
    batches: Batch[];
    /** By handler: the rounds that started it. */
    handlerRuns: number[];
}

interface Batch {
    value: string | null;
    line_up: string;
    rounds: number;
    median_ms: number;
    outcomes: { outcome: Outcome; rounds: number; low: number; high: number }[];
    bin_ms: number;
    histogram: Record<Outcome, number>[];
    endings: { outcome: Outcome; rounds: number; example: number; message: string }[];
    worth: { team: Team; play: string; worth: number; avoided: boolean }[];
}
