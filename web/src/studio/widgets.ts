// Small parts that the panes share.
import { type Child, type Children, button, html, paragraphs, refill } from "../common/dom.js";
import { Cancelled, Engine } from "./engine/engine.js";
import type { Picked } from "./opening.js";
import type { Work } from "./work.js";

/** What a pane may ask of the page. */
export interface Host {
    work: Work;
    /** Opens the editor at a line; by default of the script. */
    showLine(line: number, path?: string): void;
    /** Plays a log on the map, up to `ms` or else to the end. `path` is the file that it is from. */
    watch(round: { events: string; title: string; text?: string; ms?: number; path?: string }): void;
    /** As if they had been dropped on the page. */
    take(files: Promise<Picked>): void;
    /** Says something above whichever tab is shown. */
    tell(tone: string, ...news: Children): void;
}

export interface Pane {
    element: HTMLElement;
    shown?(): void;
    hidden?(): void;
    /** Gets files that are dropped while it is shown, and says whether it has taken them. */
    take?(files: Picked): boolean;
    close(): void;
}

export function sentence(text: string) {
    const trimmed = text.trim();
    return trimmed.charAt(0).toUpperCase() + trimmed.slice(1) + (/[.!?:]$/.test(trimmed) ? "" : ".");
}

export function card(tone: string, title: Child | Child[], ...children: Children) {
    return html("section", { class: `card ${tone}` }, html("h2", {}, title), ...children);
}

export function errorCard(error: unknown) {
    return html(
        "section",
        { class: "card bad", role: "alert" },
        html("pre", { class: "plain" }, error instanceof Error ? error.message : String(error)),
    );
}

export function details(summary: string, ...children: Children) {
    return html("details", {}, html("summary", {}, summary), ...children);
}

export function select(choices: [value: string, label: string][], chosen: string, change?: (value: string) => void) {
    const element = html(
        "select",
        {},
        choices.map(([value, label]) => html("option", { value }, label)),
    );
    element.value = chosen;
    element.selectedIndex = Math.max(element.selectedIndex, 0);
    element.addEventListener("change", () => {
        change?.(element.value);
    });
    return element;
}

export function field(label: string, control: HTMLElement, style = "") {
    return html("label", { class: `field ${style}` }, html("span", {}, label), control);
}

export function intro(title: string, text: string) {
    return html("div", { class: "intro" }, html("h2", {}, title), paragraphs(text));
}

export function openDialog(title: string, style: string, ...children: Children) {
    const dialog = html("dialog", { class: style, "aria-label": title });
    dialog.append(
        html(
            "div",
            { class: "dialog-head" },
            html("h2", {}, title),
            button("Close", () => {
                dialog.close();
            }),
        ),
        html("div", { class: "dialog-body" }, ...children),
    );
    dialog.addEventListener("click", ({ target }) => {
        if (target === dialog) {
            dialog.close();
        }
    });
    dialog.addEventListener("close", () => {
        dialog.remove();
    });
    document.body.append(dialog);
    dialog.showModal();
    return dialog;
}

const shownData = new WeakMap<Element, string>();

/** Draws again only if the data is new, and gives the focus back to what has the same `data-key`. */
export function redraw(element: HTMLElement, data: unknown, draw: () => Children) {
    const signature = JSON.stringify(data);
    if (shownData.get(element) === signature) {
        return;
    }
    shownData.set(element, signature);
    const focused = element.contains(document.activeElement) ? (document.activeElement as HTMLElement) : null;
    refill(element, ...draw());
    if (focused) {
        const twin = [...element.querySelectorAll<HTMLElement>("[data-key]")].find(
            ({ dataset }) => dataset.key === focused.dataset.key,
        );
        element.tabIndex = -1;
        (twin ?? element).focus({ preventScroll: true });
    }
}

/** A job that may take long. It shows its progress with a Cancel button, and then its result. */
export class Job {
    readonly element = html("div", { class: "job", "aria-live": "polite" });
    private readonly engine = new Engine();
    private turn = 0;

    /** A result is taken down when a file changes, as it may no longer be true. */
    constructor(
        private readonly work: Work,
        signal?: AbortSignal,
    ) {
        work.addEventListener(
            "files",
            () => {
                if (this.element.hasChildNodes()) {
                    this.show(
                        html("p", { class: "faint" }, "The files have changed. Start it again for a new result."),
                    );
                }
            },
            { signal },
        );
    }

    show(...children: Children) {
        this.turn++;
        if (this.engine.isBusy) {
            this.engine.cancel();
        }
        refill(this.element, ...children);
    }

    /** `seconds` is the most that it will take, if that is known. */
    start(doing: string, seconds: number | null, run: (engine: Engine, work: Work) => Promise<Children>) {
        const bar = html(
            "progress",
            seconds ? { max: seconds, value: 0, "aria-label": doing } : { "aria-label": doing },
        );
        const news = html("small", { "aria-live": "off" });
        const began = performance.now();
        let progress = "";
        this.show(
            html(
                "div",
                { class: "card working" },
                html("strong", {}, doing),
                bar,
                button("Cancel", () => {
                    this.show(html("p", { class: "faint" }, "Cancelled. There is no result."));
                }),
                news,
            ),
        );
        const turn = this.turn;
        this.engine.onProgress = (line) => {
            progress = line;
        };
        const timer = setInterval(() => {
            const passed = (performance.now() - began) / 1000;
            if (seconds) {
                bar.value = passed;
            }
            news.textContent = [`${Math.floor(passed)} s${seconds ? ` of at most ${seconds}` : ""}`, progress]
                .filter(Boolean)
                .join(" · ");
        }, 200);
        void run(this.engine, this.work)
            .catch((error: unknown) => (error instanceof Cancelled ? [] : [errorCard(error)]))
            .then((result) => {
                clearInterval(timer);
                if (turn === this.turn) {
                    refill(this.element, ...result);
                    this.element.dispatchEvent(new Event("done"));
                }
            });
    }

    close() {
        this.engine.close();
    }
}
