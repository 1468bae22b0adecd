// The buttons and the slider that move through a round.
import { button, html } from "../../common/dom.js";
import { clock } from "../../common/words.js";
import { redraw } from "../widgets.js";
import type { PlayedRound } from "./round.js";

/** A playback stays at each moment of the story, and hurries through the time between. */
const STAY_MS = 900;
const LONGEST_PLAYBACK_MS = 20_000;
const FRAME_MS = 60;
const MOST_FRAMES_BETWEEN = 10;

function rest(ms: number) {
    return new Promise((resolve) => setTimeout(resolve, ms));
}

export class Transport {
    readonly element;
    private readonly slider = html("input", { type: "range", min: 0, step: "any", "aria-label": "Time" });
    private readonly marks = html("div", { class: "marks", "aria-hidden": "true" });
    private readonly toggle = button("Run", () => void (this.playback ? this.stop() : this.run()), { class: "run" });
    private readonly undo = button(
        "Undo",
        () => {
            this.act(() => {
                this.round.undo();
            });
        },
        { title: "Ctrl+Z" },
    );
    private readonly redo = button(
        "Redo",
        () => {
            this.act(() => {
                this.round.redo();
            });
        },
        { title: "Ctrl+Y" },
    );
    private readonly end = html("small");
    private playback?: object;

    constructor(private readonly round: PlayedRound) {
        const jump = (label: string, title: string, to: () => number) =>
            button(
                label,
                () => {
                    this.act(() => void round.seek(to()));
                },
                { title },
            );
        this.element = html(
            "div",
            { class: "transport" },
            html(
                "div",
                { class: "track" },
                this.toggle,
                html("div", { class: "slider" }, this.marks, this.slider),
                this.end,
            ),
            html(
                "div",
                { class: "row" },
                this.undo,
                this.redo,
                html("span", { class: "gap" }),
                jump(
                    "‹ Back",
                    "To the thing that happened before",
                    () => this.moments().findLast((ms) => ms < round.ms) ?? 0,
                ),
                jump(
                    "Next ›",
                    "To the next thing that happens",
                    () => this.moments().find((ms) => ms > round.ms) ?? round.lastMs,
                ),
                jump("+30 s", "Let 30 seconds pass", () => round.ms + 30_000),
                jump("To the end", "Let the round run out", () => round.whole?.ms ?? 0),
            ),
        );
        this.slider.addEventListener("input", () => {
            const ms = this.slider.valueAsNumber;
            this.act(() => void round.seek(ms >= round.lastMs ? ms : Math.round(ms / 1000) * 1000));
        });
        this.slider.addEventListener("keydown", (event) => {
            const seconds = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -10, ArrowUp: 10, PageDown: -60, PageUp: 60 }[
                event.key
            ];
            if (seconds) {
                event.preventDefault();
                this.act(() => void round.seek(round.ms + seconds * 1000));
            }
        });
    }

    draw() {
        const { whole, ms, lastMs, canUndo, canRedo } = this.round;
        this.slider.max = String(whole ? lastMs : 0);
        this.slider.value = String(ms);
        this.slider.setAttribute("aria-valuetext", clock(ms));
        this.end.textContent = whole ? clock(Math.round(lastMs / 1000) * 1000) : "";
        this.undo.disabled = !canUndo;
        this.redo.disabled = !canRedo;
        const marked = (whole?.story ?? [])
            .filter(({ kind }) => kind === "step" || kind === "trouble")
            .map(({ kind, team, ms: at }) => `${Math.round((at / lastMs) * 500) / 5} ${team ?? kind}`);
        redraw(this.marks, marked, () =>
            [...new Set(marked)].map((mark) => {
                const [share, style] = mark.split(" ");
                return html("i", { class: style, style: `left: ${share}%` });
            }),
        );
    }

    /** From where it is; by default to the end. */
    async run(until?: number) {
        const { round } = this;
        const playback = (this.playback = {});
        this.toggle.textContent = "Stop";
        await (until === undefined && round.ms >= (round.whole?.ms ?? 0) ? round.seek(0) : round.refresh());
        const last = Math.min(until ?? round.whole?.ms ?? 0, round.lastMs);
        const stops = [...this.moments().filter((ms) => ms > round.ms && ms < last), last];
        const haste = Math.min(1, LONGEST_PLAYBACK_MS / (stops.length * STAY_MS));
        for (const stop of stops) {
            const from = round.ms;
            const frames = Math.ceil(Math.min((stop - from) / 1000, MOST_FRAMES_BETWEEN * haste));
            for (let frame = 1; frame <= frames && this.playback === playback; frame++) {
                await Promise.all([round.seek(from + ((stop - from) * frame) / frames), rest(FRAME_MS)]);
            }
            if (this.playback !== playback) {
                return;
            }
            await rest(stop === last ? 0 : STAY_MS * haste);
        }
        this.stop();
    }

    stop() {
        this.playback = undefined;
        this.toggle.textContent = "Run";
    }

    private act(action: () => void) {
        this.stop();
        action();
    }

    private moments() {
        return [...new Set(this.round.whole?.story.map(({ ms }) => ms))];
    }
}
