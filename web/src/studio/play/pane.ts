// The Play tab: a round on its map.
import { button, html, paragraphs, prose, refill } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import type { LanguageServer } from "../editor/server.js";
import type { Side } from "../protocol.js";
import { reportOf } from "../report.js";
import { Tabs } from "../tabs.js";
import { type Host, Job, type Pane, errorCard, openDialog, redraw, sentence } from "../widgets.js";
import { LogPanel } from "./log.js";
import { MapView } from "./map.js";
import { markersOf } from "./markers.js";
import { type Actions, objectiveList, scoreboard, storyRow, thingList, valueList } from "./panels.js";
import { PlayedRound } from "./round.js";
import { Transport } from "./transport.js";
import { Why } from "./why.js";

export class PlayPane implements Pane {
    readonly element;
    private readonly round;
    private readonly why;
    private readonly map;
    private readonly transport;
    private readonly log;
    private readonly score = html("div", { class: "scoreboard", role: "group", "aria-label": "The score" });
    private readonly banner = html("div");
    private readonly trouble = html("div");
    private readonly things = html("div");
    private readonly values = html("div");
    private readonly story = html("ol", { class: "tale" });
    private readonly ending = html("div", { class: "ending" });
    private readonly objectives = { axis: html("div"), allies: html("div") };
    private readonly sideTabs;
    private chosen: number | null = null;
    private lastTold?: Element;
    /** What the banner is true of. */
    private watched?: { events: string; version: number };
    private readonly actions: Actions = {
        why: (about, state) => {
            this.transport.stop();
            this.why.ask(about, state);
        },
        play: (offer) => {
            this.transport.stop();
            void this.round.play(offer);
        },
        choose: (id) => {
            this.chosen = id;
            this.draw();
            this.things.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
        },
        seek: (ms) => {
            this.transport.stop();
            void this.round.seek(ms);
        },
    };

    constructor(
        private readonly host: Host,
        server: LanguageServer,
        signal: AbortSignal,
    ) {
        const { work } = host;
        const round = (this.round = new PlayedRound(work, work.subject?.script ?? ""));
        this.why = new Why(work, round, (lines) => void round.playOn(lines).then(() => this.transport.run()));
        this.map = new MapView(round, (id) => {
            this.chooseOnMap(id);
        });
        this.transport = new Transport(round);
        this.log = new LogPanel(host, round, server);
        this.sideTabs = new Tabs("Beside the map", [
            ["Things", this.things],
            ["Values", this.values],
            ["Event log", this.log.element],
        ]);
        const teams = new Tabs("Objectives", [
            ["Allied objectives", this.objectives.allies],
            ["Axis objectives", this.objectives.axis],
        ]);
        this.element = html(
            "div",
            { class: "playing" },
            this.score,
            html("div", { class: "centre" }, this.banner, this.trouble, this.map.element, this.transport.element),
            html("div", { class: "side" }, this.sideTabs.element),
            html(
                "div",
                { class: "past" },
                teams.element,
                html(
                    "div",
                    { class: "bar" },
                    html("h2", {}, "The story"),
                    button(
                        "Timeline",
                        () => {
                            this.showTimeline();
                        },
                        { title: "Each handler, wait and accum, and the trigger graph" },
                    ),
                ),
                html("div", { class: "scroller" }, this.story, this.ending),
            ),
        );
        round.addEventListener("change", () => {
            this.draw();
        });
        work.addEventListener(
            "files",
            () => {
                if (this.element.isConnected) {
                    void round.refresh();
                }
            },
            { signal },
        );
        document.addEventListener(
            "keydown",
            (event) => {
                this.onKey(event);
            },
            { signal },
        );
    }

    shown() {
        void this.round.refresh();
    }

    hidden() {
        this.transport.stop();
    }

    async watch({ events, title, text, ms, path }: Parameters<Host["watch"]>[0]) {
        refill(
            this.banner,
            html(
                "section",
                { class: `card banner ${text ? "bad" : ""}` },
                html(
                    "div",
                    { class: "bar" },
                    html("h2", {}, prose(title)),
                    button("Close", () => {
                        refill(this.banner);
                    }),
                ),
                text && paragraphs(sentence(text)),
                this.round.events && html("small", {}, "Undo brings back the round that was here."),
            ),
        );
        this.watched = { events, version: this.host.work.version };
        await this.round.rewrite({ events, ms: 0, path: path ?? this.host.work.subject?.script });
        if (this.element.isConnected) {
            await this.transport.run(ms);
        }
    }

    close() {
        this.transport.stop();
        this.round.close();
        this.why.close();
        this.log.close();
    }

    private chooseOnMap(id: number) {
        this.sideTabs.show(0);
        this.actions.choose(id);
        this.things.querySelector<HTMLElement>(".chosen .marker")?.focus({ preventScroll: true });
    }

    private onKey(event: KeyboardEvent) {
        const isTyping = event.target instanceof Element && event.target.closest(".cm-editor, dialog");
        const key = event.key.toLowerCase();
        if (this.element.isConnected && !isTyping && (event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
            event.preventDefault();
            this.transport.stop();
            this.round[key === "y" || event.shiftKey ? "redo" : "undo"]();
        }
    }

    private draw() {
        const {
            round: { scene, whole, error },
            actions,
            chosen,
        } = this;
        const fault = scene?.reason === "error" ? whole?.fault : null;
        if (this.watched?.events !== this.round.events || this.watched.version !== this.host.work.version) {
            refill(this.banner);
        }
        this.log.draw();
        this.transport.draw();
        this.element.classList.toggle("failing", Boolean(error));
        redraw(this.trouble, [error instanceof Error && error.message, fault], () => [
            error
                ? errorCard(error)
                : fault &&
                  html(
                      "section",
                      { class: "card bad", role: "alert" },
                      html("h2", {}, "The server stops"),
                      html("p", {}, prose(`${fault.line > 0 ? `Line ${fault.line}: ` : ""}${fault.message}`)),
                  ),
        ]);
        if (!scene) {
            return;
        }
        const markers = markersOf(scene.things);
        this.map.show(markers, chosen);
        redraw(this.score, { ...scene, things: null }, () => scoreboard(scene, actions));
        redraw(
            this.things,
            [scene.things.map((thing) => ({ ...thing, place: null })), scene.plays, scene.reason, chosen],
            () => thingList(markers, chosen, scene, actions),
        );
        redraw(this.values, [scene.values, scene.settings], () => valueList(scene, actions));
        for (const side of ["axis", "allies"] as Side[]) {
            redraw(this.objectives[side], scene.objectives[side], () => objectiveList(scene, side, actions));
        }
        this.drawStory();
    }

    private drawStory() {
        const { whole, ms } = this.round;
        const story = whole?.story ?? [];
        redraw(this.story, story, () => story.map((line) => storyRow(line, this.actions)));
        const isOver = ms >= (whole?.ms ?? 0) && whole?.reason !== "running";
        redraw(this.ending, [whole?.result, whole?.leftOut, isOver], () => [
            whole?.leftOut ? html("p", {}, `${counted(whole.leftOut, "more line")} did not fit.`) : "",
            !isOver && html("small", {}, "With no further play:"),
            paragraphs(whole?.result ?? ""),
        ]);
        this.ending.classList.toggle("later", !isOver);
        const rows = [...this.story.children];
        const told = story.findLastIndex((line) => line.ms <= ms);
        rows.forEach((row, index) => {
            row.classList.toggle("later", index > told);
            row.classList.toggle("now", index <= told && story[index].ms === story[told].ms);
        });
        const last = isOver ? this.ending : (rows[told] as HTMLElement | undefined);
        const scroller = this.story.parentElement;
        if (last && scroller && last !== this.lastTold) {
            scroller.scrollTop = last.offsetTop + last.offsetHeight - scroller.clientHeight * 0.7;
        }
        this.lastTold = last;
    }

    private showTimeline() {
        const { round, host } = this;
        const closed = new AbortController();
        const job = new Job(host.work, closed.signal);
        const dialog = openDialog("The timeline", "wide", job.element);
        const [script, ...options] = host.work.args;
        job.start("Drawing the timeline…", null, (engine) =>
            reportOf(engine, job, round.files, ["run", script, round.path, ...options], {}),
        );
        dialog.addEventListener("close", () => {
            job.close();
            closed.abort();
        });
    }
}
