// The page's handle on one worker. Each job that may take long has its own, so that it can be stopped alone.
import type { Records, Requests, Trouble } from "../protocol.js";
import type { News, Order, Outcome } from "./messages.js";

declare const WORKER_SOURCE: string;

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const program = await unpackProgram();

function unpackProgram() {
    const digits = atob(document.getElementById("program")?.textContent ?? "");
    const packed = new Uint8Array(digits.length);
    for (let at = 0; at < digits.length; at++) {
        packed[at] = digits.charCodeAt(at);
    }
    return WebAssembly.compileStreaming(
        new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")), {
            headers: { "Content-Type": "application/wasm" },
        }),
    );
}

export type Files = ReadonlyMap<string, Blob>;

export class Cancelled extends Error {}

/** The program cannot use a file or a request, and has said why. */
export class Refusal extends Error {
    constructor(readonly troubles: Trouble[]) {
        super(
            troubles
                .map(({ file, line, message }) => `${file ? `${file}${line > 0 ? `:${line}` : ""}: ` : ""}${message}`)
                .join("\n"),
        );
    }
}

export function refusalOf(errors: string) {
    return new Refusal([{ file: null, line: 0, message: errors.replace(/^etscript: (error: )?/gm, "").trim() }]);
}

/** Of the lines that are whole. */
export function recordsIn(text: string) {
    return text
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line) as { type: string });
}

export function ofType<Type extends keyof Records>(type: Type, records: { type: string }[]) {
    return records.filter((record) => record.type === type) as unknown as Records[Type][];
}

/** What a command has printed, and written. */
export class Printed {
    private parsed?: { type: string }[];

    constructor(readonly outcome: Outcome) {}

    get text() {
        return new TextDecoder().decode(this.outcome.output);
    }

    get isUnusable() {
        return this.outcome.status === 2;
    }

    all<Type extends keyof Records>(type: Type) {
        return ofType(type, (this.parsed ??= recordsIn(this.text)));
    }

    last<Type extends keyof Records>(type: Type) {
        return this.all(type).at(-1);
    }

    /** For a command that goes on past a file that it cannot use. */
    orRefuseIfEmpty(type: keyof Records) {
        return this.all(type).length > 0 ? this : this.orRefuse();
    }

    orRefuse() {
        if (this.isUnusable) {
            throw refusalOf(this.outcome.errors);
        }
        return this;
    }
}

function bodiesOf(output: Uint8Array<ArrayBuffer>) {
    const bodies = [];
    for (let rest = output; rest.length > 0;) {
        const [header, length] =
            /^Content-Length: (\d+)\r\n\r\n/.exec(new TextDecoder().decode(rest.subarray(0, 40))) ?? [];
        if (!header) {
            break;
        }
        bodies.push(rest.subarray(header.length, header.length + Number(length)));
        rest = rest.subarray(header.length + Number(length));
    }
    return bodies;
}

type Without<Type, Key extends PropertyKey> = Type extends unknown ? Omit<Type, Key> : never;

export class Engine {
    onProgress?: (line: string) => void;
    onPiece?: (text: string) => void;
    private worker?: Worker;
    private sent: Files = new Map();
    private readonly waiting = new Map<number, { resolve(outcome: Outcome): void; reject(error: Error): void }>();
    private lastId = 0;
    private isClosed = false;

    get isBusy() {
        return this.waiting.size > 0;
    }

    async run(files: Files, args: string[]) {
        return new Printed(await this.order(files, { kind: "run", args, isStreamed: Boolean(this.onPiece) }));
    }

    /** Gives a message to `lsp` or `studio`, and returns those that come back. */
    async tell(files: Files, args: string[], session: number, message: string) {
        const outcome = await this.order(files, { kind: "tell", args, session, message });
        if (outcome.status !== 0) {
            throw refusalOf(outcome.errors);
        }
        return bodiesOf(outcome.output);
    }

    /** `args` are the script or the folder, and its options. */
    async ask<Name extends keyof Requests>(
        files: Files,
        args: string[],
        session: number,
        name: Name,
        keys: Requests[Name][0],
    ) {
        const [reply, attachment] = await this.tell(
            files,
            ["studio", ...args],
            session,
            JSON.stringify({ ask: name, ...keys }),
        );
        const { result, errors } = JSON.parse(new TextDecoder().decode(reply)) as {
            result: Requests[Name][1] | null;
            errors: Trouble[];
        };
        if (result === null) {
            throw new Refusal(errors);
        }
        return { result, errors, attachment };
    }

    /** Whatever is under way fails with `Cancelled`. */
    cancel() {
        this.stop(new Cancelled());
    }

    close() {
        this.isClosed = true;
        this.cancel();
    }

    private stop(error: Error) {
        this.worker?.terminate();
        this.worker = undefined;
        this.sent = new Map();
        this.waiting.forEach((each) => {
            each.reject(error);
        });
        this.waiting.clear();
    }

    private start() {
        const worker = new Worker(workerAddress);
        worker.addEventListener("message", ({ data }: MessageEvent<News>) => {
            this.receive(data);
        });
        worker.addEventListener("error", (event) => {
            this.stop(crashOf(event.message));
        });
        worker.postMessage(program);
        return worker;
    }

    private order(files: Files, order: Without<Order, "id" | "changes">) {
        const changes: Order["changes"] = [...files].filter(([path, contents]) => this.sent.get(path) !== contents);
        for (const path of this.sent.keys()) {
            if (!files.has(path)) {
                changes.push([path, null]);
            }
        }
        if (this.isClosed) {
            return Promise.reject(new Cancelled());
        }
        const args = order.args.map((word) => (word.startsWith("-") && isAmong(files, word) ? `./${word}` : word));
        const id = ++this.lastId;
        this.sent = new Map(files);
        (this.worker ??= this.start()).postMessage({ ...order, args, id, changes } satisfies Order);
        return new Promise<Outcome>((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    }

    private receive(news: News) {
        const asker = this.waiting.get(news.id);
        if ("progress" in news) {
            this.onProgress?.(news.progress);
            return;
        }
        if ("piece" in news) {
            this.onPiece?.(new TextDecoder().decode(news.piece));
            return;
        }
        this.waiting.delete(news.id);
        if ("outcome" in news) {
            asker?.resolve(news.outcome);
        } else {
            asker?.reject(crashOf(news.crash));
        }
    }
}

/** A file or a folder whose name starts with a dash must not pass for an option. */
function isAmong(files: Files, path: string) {
    return [...files.keys()].some((each) => each === path || each.startsWith(`${path}/`));
}

function crashOf(cause: string) {
    return new Error(
        /NotReadable|NotFound/.test(cause)
            ? "A file has changed on your disk since you opened it. Open it again."
            : `The browser could not finish this job (${cause}). The etscript program can do larger ones.`,
    );
}
