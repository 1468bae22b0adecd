// What is written around the map: the score, the objectives, each thing with its plays, the accums and the story.
import { type Children, button, html, lineLink, prose } from "../../common/dom.js";
import { clock, counted, outcomeName } from "../../common/words.js";
import type { Objective, Offer, Scene, Side, State, StoryLine, Thing, Value } from "../protocol.js";
import { sentence } from "../widgets.js";
import { type Marker, iconOf } from "./markers.js";

export interface Actions {
    why(about: string, state: State): void;
    play(offer: Offer): void;
    choose(id: number | null): void;
    seek(ms: number): void;
}

const SIDES: Side[] = ["axis", "allies"];
const SIGNS: Record<string, string> = { done: "✓", failed: "✕" };

function stateButton(actions: Actions, about: string, state: State, style = "chip", label = state.text) {
    return button(
        label,
        () => {
            actions.why(about, state);
        },
        {
            class: style,
            title: `${about}: ${state.text}. Click to see why.`,
            "aria-label": `${about}: ${state.text}. Why?`,
            "data-key": `why ${about} ${style}`,
        },
    );
}

function nameOf({ owner, index, bit }: Value) {
    return `${owner === null ? "globalaccum" : `${owner} accum`} ${index}${bit < 0 ? "" : ` bit ${bit}`}`;
}

function valueButton(actions: Actions, value: Value) {
    return stateButton(actions, nameOf(value), {
        text: String(value.value),
        condition: value.condition,
        reason: null,
        isDetail: false,
    });
}

function pipButton(actions: Actions, side: Side, { number, title, state }: Objective) {
    const about = `${outcomeName(side)} objective ${number}${title && ` (${title})`}`;
    return stateButton(actions, about, state, `pip ${side} ${state.text}`, SIGNS[state.text] ?? String(number));
}

function labelOf({ team, label }: Offer) {
    return team ? `${outcomeName(team)} ${label}` : label;
}

function tile(label: string, ...children: Children) {
    return html("div", { class: "tile" }, html("small", {}, label), html("div", {}, ...children));
}

export function scoreboard(scene: Scene, actions: Actions): Children {
    const isOver = scene.reason !== "running";
    const [limit] = scene.settings;
    const phase = isOver
        ? "The round is over"
        : scene.isPaused
          ? "Paused"
          : scene.isSuddenDeath
            ? "Sudden death"
            : "Clock";
    return [
        tile(
            phase,
            html("strong", { class: "clock" }, clock(isOver ? scene.clockMs : scene.clockMs - (scene.clockMs % 1000))),
            stateButton(
                actions,
                "The round",
                limit,
                "link",
                scene.limitMs > 0 ? `of ${clock(scene.limitMs)}` : limit.text,
            ),
        ),
        tile(
            isOver ? "Result" : "If time ran out now",
            stateButton(
                actions,
                isOver ? "The result" : "If time ran out now",
                scene.winner,
                `chip winner ${scene.reason === "error" ? "error" : (scene.winningTeam ?? "draw")}`,
            ),
        ),
        SIDES.map(
            (side) =>
                scene.objectives[side].length > 0 &&
                tile(
                    `${outcomeName(side)}: ${scene.objectives[side].filter(({ state }) => state.text === "done").length} of ` +
                        `${counted(scene.objectives[side].length, "objective")}`,
                    scene.objectives[side].map((objective) => pipButton(actions, side, objective)),
                ),
        ),
        scene.values
            .filter(({ isScore }) => isScore)
            .slice(0, 3)
            .map((value) => tile(value.caption ?? nameOf(value), valueButton(actions, value))),
    ];
}

export function objectiveList(scene: Scene, side: Side, actions: Actions): Children {
    return [
        scene.objectives[side].length === 0 && html("p", { class: "faint" }, "The script sets no objectives."),
        html(
            "ol",
            { class: "objectives" },
            scene.objectives[side].map((objective) =>
                html(
                    "li",
                    {},
                    pipButton(actions, side, objective),
                    html("span", {}, objective.title || `Objective ${objective.number}`),
                ),
            ),
        ),
    ];
}

function offerButton(offer: Offer, actions: Actions) {
    return button(
        labelOf(offer),
        () => {
            actions.play(offer);
        },
        { class: `play ${offer.team ?? "draw"}`, title: offer.step, "data-key": offer.step },
    );
}

/** Plays that are refused for one reason share a line. */
function refusals(plays: Offer[]) {
    const byReason = new Map<string, string[]>();
    for (const offer of plays) {
        const { refusal } = offer;
        if (refusal) {
            byReason.set(refusal, [...(byReason.get(refusal) ?? []), labelOf(offer)]);
        }
    }
    return (
        byReason.size > 0 &&
        html(
            "ul",
            { class: "refusals", "aria-label": "Not possible now" },
            [...byReason].map(([reason, labels]) =>
                html("li", {}, html("b", {}, `Not now: ${labels.join(", ")}.`), " ", prose(sentence(reason))),
            ),
        )
    );
}

function thingCard(thing: Thing, title: string, isOver: boolean, actions: Actions) {
    return html(
        "div",
        { class: "thing" },
        html(
            "div",
            { class: "row" },
            thing.states.map((state) => stateButton(actions, title, state, `chip asks ${thing.owner ?? ""}`)),
            html(
                "small",
                {},
                thing.line > 0 ? lineLink(thing.line, thing.name) : thing.name,
                thing.owner && `, ${outcomeName(thing.owner)}`,
            ),
        ),
        html(
            "div",
            { class: "row" },
            thing.plays.filter(({ refusal }) => !refusal).map((offer) => offerButton(offer, actions)),
        ),
        !isOver && refusals(thing.plays),
    );
}

function markerRow(marker: Marker, isChosen: boolean, isOver: boolean, actions: Actions) {
    const { id, title, summary, owner, isThere, canPlay, things } = marker;
    return html(
        "li",
        { class: isChosen ? "chosen" : "" },
        button(
            [
                html(
                    "span",
                    { class: `pin ${owner ?? "draw"}${isThere ? "" : " gone"}${canPlay ? " playable" : ""}` },
                    iconOf(marker),
                ),
                html("b", {}, title),
                html("small", {}, summary),
            ],
            () => {
                actions.choose(isChosen ? null : id);
            },
            { class: "marker", "aria-expanded": String(isChosen), "data-key": `marker ${id}` },
        ),
        isChosen && things.map((thing) => thingCard(thing, title, isOver, actions)),
    );
}

export function thingList(markers: Marker[], chosen: number | null, scene: Scene, actions: Actions): Children {
    const isOver = scene.reason !== "running";
    const rows = (isMinor: boolean) =>
        markers
            .filter((marker) => marker.isMinor === isMinor)
            .map((marker) => markerRow(marker, marker.id === chosen, isOver, actions));
    const minor = rows(true);
    return [
        html(
            "p",
            { class: "faint" },
            isOver
                ? "The round is over. Undo, or go back in time, to play on."
                : "Choose a thing, to play or to ask why.",
        ),
        html("ul", { class: "markers" }, rows(false)),
        minor.length > 0 && [html("h3", {}, "Smaller things"), html("ul", { class: "markers" }, minor)],
        scene.plays.length > 0 && [
            html("h3", {}, "The referee"),
            html(
                "div",
                { class: "row" },
                scene.plays.map((offer) => offerButton(offer, actions)),
            ),
        ],
    ];
}

export function valueList({ values, settings }: Scene, actions: Actions): Children {
    const shown = values.filter(({ bit, value, caption }) => bit < 0 || value !== 0 || caption);
    const owners = [...new Set(shown.map(({ owner }) => owner))];
    return [
        html(
            "div",
            { class: "row" },
            settings.map((state, index) => stateButton(actions, "The round", state, `chip setting${index}`)),
        ),
        owners.flatMap((owner) => [
            html("h3", {}, owner ?? "Global"),
            html(
                "ul",
                { class: "values" },
                shown
                    .filter((value) => value.owner === owner)
                    .map((value) =>
                        html(
                            "li",
                            { class: value.bit < 0 ? "" : "of-bit" },
                            html(
                                "span",
                                {},
                                value.bit < 0 ? `accum ${value.index} ` : `bit ${value.bit} `,
                                html("small", {}, value.caption),
                            ),
                            valueButton(actions, value),
                        ),
                    ),
            ),
        ]),
    ];
}

export function storyRow({ kind, ms, text, team, count }: StoryLine, actions: Actions) {
    const words = `${text}${count > 1 ? ` (${count} times)` : ""}`;
    return html(
        "li",
        { class: `${kind} ${team ?? ""}` },
        button(
            clock(ms - (ms % 1000)),
            () => {
                actions.seek(ms);
            },
            { class: "link time", title: `Go to ${clock(ms)}` },
        ),
        html("span", {}, kind === "announce" || kind === "step" ? words : prose(words)),
    );
}
