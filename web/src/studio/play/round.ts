// The round that a user is playing: its log, the moment in view, and what the program says of both.
import { Cancelled, Engine } from "../engine/engine.js";
import { folderPart } from "../paths.js";
import type { Offer, Plan, Requests, Scene, Trouble, WholeRound } from "../protocol.js";
import type { Moment } from "../shelf.js";
import type { Work } from "../work.js";

/** By now a map has set itself up. */
const START_MS = 5000;
/** The time that passes after a play, so that what it starts can be seen. */
const TURN_MS = 5000;
const ENDLESS_AHEAD_MS = 300_000;
const UNDOS_KEPT = 30;

/** It fires "change". */
export class PlayedRound extends EventTarget {
    whole?: WholeRound;
    scene?: Scene;
    plan?: Plan & { picture?: ImageBitmap };
    /** Why there is no picture, though the map has one. */
    planTroubles: Trouble[] = [];
    /** If there is one, the scene is that of an earlier log or script. */
    error?: unknown;
    private now: Moment;
    private readonly past: Moment[];
    private readonly future: Moment[] = [];
    private readonly engine = new Engine();
    private played = { events: "", version: -1, mapVersion: -1 };
    private queue = Promise.resolve();
    private isRefreshWaiting = false;

    constructor(
        private readonly work: Work,
        private readonly script: string,
    ) {
        super();
        this.past = [...(work.progress.rounds.get(script) ?? [])];
        this.now = this.past.pop() ?? { events: "", path: script, ms: START_MS };
    }

    get events() {
        return this.now.events;
    }

    /** A hidden file, for commands that read the log. */
    get path() {
        return `${folderPart(this.now.path)}.round.events`;
    }

    get ms() {
        return Math.min(this.now.ms, this.lastMs);
    }

    /** As far as time can be moved. */
    get lastMs() {
        const { ms = Infinity, reason = "error" } = this.whole ?? {};
        return reason === "running"
            ? Math.ceil((Math.max(ms, this.now.ms) + 1) / ENDLESS_AHEAD_MS) * ENDLESS_AHEAD_MS
            : ms;
    }

    get canUndo() {
        return this.past.length > 0;
    }

    get canRedo() {
        return this.future.length > 0;
    }

    /** The files, with the log among them. */
    get files() {
        return new Map(this.work.files).set(this.path, new Blob([this.events]));
    }

    seek(ms: number) {
        return this.moveTo({ ...this.now, ms: Math.round(Math.max(0, Math.min(ms, this.lastMs))) });
    }

    /** Undo leads back to the log that was there, unless this only goes on with the same change. */
    rewrite(change: Partial<Moment>, isSameChange = false) {
        if (!isSameChange) {
            this.past.push(this.now);
        }
        this.future.length = 0;
        return this.moveTo({ ...this.now, ...change });
    }

    play({ step, lastsMs }: Offer) {
        return this.inTurn(async () => {
            await this.catchUp();
            const { ms } = this;
            const { result } = await this.ask("play", { ms, step });
            void this.rewrite({ events: result, ms: ms + (lastsMs || TURN_MS) });
        });
    }

    startAgain() {
        return this.rewrite({ events: "", ms: START_MS });
    }

    /** Puts these lines in place of all that comes after the moment in view. */
    playOn(lines: string) {
        return this.inTurn(async () => {
            await this.catchUp();
            const { result } = await this.ask("cut", { ms: this.ms });
            void this.rewrite({ events: result + lines });
        });
    }

    undo() {
        this.travel(this.past, this.future);
    }

    redo() {
        this.travel(this.future, this.past);
    }

    async asTest(path: string) {
        await this.refresh();
        return (await this.ask("test", { script: this.work.givenScript, path })).result;
    }

    /** Requests that come while one is under way become one. */
    refresh() {
        if (this.isRefreshWaiting) {
            return this.queue;
        }
        this.isRefreshWaiting = true;
        return this.inTurn(async () => {
            this.isRefreshWaiting = false;
            await this.catchUp();
            this.scene = (await this.ask("scene", { ms: this.ms })).result;
            this.error = undefined;
        });
    }

    close() {
        this.engine.close();
    }

    private travel(from: Moment[], to: Moment[]) {
        const moment = from.pop();
        if (moment) {
            to.push(this.now);
            void this.moveTo(moment);
        }
    }

    private moveTo(moment: Moment) {
        this.work.keep(moment.events !== this.now.events);
        this.now = moment;
        this.work.progress.rounds.set(this.script, [...this.past.slice(-UNDOS_KEPT), moment]);
        return this.refresh();
    }

    private inTurn(job: () => Promise<void>) {
        return (this.queue = this.queue
            .then(job)
            .catch((error: unknown) => {
                this.played.version = -1;
                this.error = error instanceof Cancelled ? undefined : error;
            })
            .then(() => {
                this.dispatchEvent(new Event("change"));
            }));
    }

    private ask<Name extends keyof Requests>(name: Name, keys: Requests[Name][0]) {
        return this.engine.ask(this.work.files, this.work.args, this.work.mapVersion, name, keys);
    }

    private async catchUp() {
        const {
            events,
            path,
            work: { version, mapVersion },
            played,
        } = this;
        if (played.events === events && played.version === version) {
            return;
        }
        this.played = { ...played, version: -1 };
        const { result, errors } = await this.ask("round", { events, path });
        this.whole = result;
        if (played.mapVersion !== mapVersion) {
            this.planTroubles = errors;
            const { result: plan, attachment } = await this.ask("plan", {});
            this.plan = { ...plan, picture: await pictureOf(plan, attachment) };
        }
        this.played = { events, version, mapVersion };
    }
}

function pictureOf({ width, height }: Plan, bytes: Uint8Array<ArrayBuffer>) {
    return bytes.length === 0
        ? undefined
        : createImageBitmap(
              width > 0 ? new ImageData(new Uint8ClampedArray(bytes), width, height) : new Blob([bytes]),
          ).catch(() => undefined);
}
