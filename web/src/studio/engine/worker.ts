// Runs the program, which is WebAssembly, away from the page. Each command gets a fresh copy of it.
import { ConsoleStdout, Fd, WASI, WASIProcExit } from "@bjorn3/browser_wasi_shim";
import { Root, directoryOf, writtenIn } from "./disk.js";
import type { News, Order, Outcome } from "./messages.js";

interface Exports {
    memory: WebAssembly.Memory;
    __main_void(): number;
    answer(): void;
}

class Input extends Fd {
    waiting = new Uint8Array();

    override fd_read(size: number) {
        const data = this.waiting.subarray(0, size);
        this.waiting = this.waiting.subarray(size);
        return { ret: 0, data };
    }
}

const files = new Map<string, Blob>();
let program: WebAssembly.Module | undefined;
let conversation: { key: string; process: Process } | undefined;
let currentId = 0;

function send(news: News) {
    postMessage(news);
}

class Process {
    readonly input = new Input();
    readonly root = new Root();
    private output: Uint8Array[] = [];
    private errors = "";
    private readonly exports: Exports;

    constructor(module: WebAssembly.Module, args: string[], isStreamed = false) {
        const decoder = new TextDecoder();
        const onOutput = (bytes: Uint8Array) => {
            this.output.push(bytes.slice());
            if (isStreamed) {
                send({ id: currentId, piece: bytes.slice() });
            }
        };
        const onError = (bytes: Uint8Array) => {
            // As on a terminal, a line of progress has no end, and is wiped before anything else is written.
            this.errors = (this.errors + decoder.decode(bytes, { stream: true })).replace(/[^\n]*\r/g, "");
            const progress = this.errors.slice(this.errors.lastIndexOf("\n") + 1).trim();
            if (progress) {
                send({ id: currentId, progress });
            }
        };
        const system = new WASI(
            ["etscript", ...args],
            ["NO_COLOR=1"],
            [this.input, new ConsoleStdout(onOutput), new ConsoleStdout(onError), this.root],
            { debug: false },
        );
        const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system.wasiImport });
        this.exports = instance.exports as unknown as Exports;
        this.root.dir = directoryOf(files);
        system.initialize({ exports: this.exports });
    }

    start() {
        return this.call(() => this.exports.__main_void());
    }

    tell(message: string) {
        const body = new TextEncoder().encode(message);
        this.input.waiting = joined([new TextEncoder().encode(`Content-Length: ${body.length}\r\n\r\n`), body]);
        return this.call(() => {
            this.exports.answer();
            return 0;
        });
    }

    private call(entry: () => number): Outcome {
        let status;
        try {
            status = entry();
        } catch (error) {
            if (!(error instanceof WASIProcExit)) {
                throw error;
            }
            status = error.code;
        }
        const outcome = { status, output: joined(this.output), errors: this.errors, written: writtenIn(this.root.dir) };
        this.output = [];
        this.errors = "";
        return outcome;
    }
}

function joined(pieces: Uint8Array[]) {
    const all = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
    pieces.reduce((at, piece) => {
        all.set(piece, at);
        return at + piece.length;
    }, 0);
    return all;
}

function carryOut(module: WebAssembly.Module, order: Order) {
    for (const [path, contents] of order.changes) {
        if (contents) {
            files.set(path, contents);
        } else {
            files.delete(path);
        }
    }
    if (conversation && order.changes.length > 0) {
        conversation.process.root.dir = directoryOf(files);
    }
    if (order.kind === "run") {
        return new Process(module, order.args, order.isStreamed).start();
    }
    const key = JSON.stringify([order.session, order.args]);
    const process = conversation?.key === key ? conversation.process : new Process(module, order.args);
    const started = process === conversation?.process ? undefined : process.start();
    conversation = undefined;
    const outcome = started && started.status !== 0 ? started : process.tell(order.message);
    conversation = outcome.status === 0 ? { key, process } : undefined;
    return outcome;
}

addEventListener("message", ({ data }: MessageEvent<Order | WebAssembly.Module>) => {
    if (data instanceof WebAssembly.Module) {
        program = data;
    } else if (program) {
        currentId = data.id;
        try {
            send({ id: data.id, outcome: carryOut(program, data) });
        } catch (error) {
            send({ id: data.id, crash: String(error) });
        }
    }
});
