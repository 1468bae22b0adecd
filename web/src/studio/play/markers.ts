// Things that stand in one place, such as a truck and the area around it, are one marker.
import { svg } from "../../common/dom.js";
import type { Point, Side, Thing } from "../protocol.js";

export interface Marker {
    id: number;
    title: string;
    role: string;
    owner: Side | null;
    place: Point | null;
    isMinor: boolean;
    isThere: boolean;
    canPlay: boolean;
    /** Its state in a few words. */
    summary: string;
    things: Thing[];
}

/** The first of these that a marker has gives it its icon, and its place in the list. */
const ROLES = ["mover", "area", "object", "goal", "checkpoint", "constructible", "explosive", "spawn point"];

const ICONS: Record<string, string> = {
    mover: "M1 4h8v7H1zM9 6h3.5L15 8.5V11H9zM4 12.5h.01M12 12.5h.01",
    object: "M2 5.5h12V13H2zM6 5.5V3h4v2.5M2 9h12",
    goal: "M8 2a6 6 0 1 0 .01 0M8 6a2 2 0 1 0 .01 0",
    checkpoint: "M4 14V2M4 3h9l-2.5 3L13 9H4",
    constructible: "M2.5 13.5l7-7M7 3l3-1 4 4-2 2z",
    explosive: "M7 5.5a4.25 4.25 0 1 0 .01 0M10 6.5l2-2M13.5 3V1.5M13.5 3H15",
    "spawn point": "M8 2.5a2.25 2.25 0 1 0 .01 0M3.5 13.5a4.5 4.5 0 0 1 9 0z",
};

export function iconOf({ role }: Marker) {
    return svg(
        "svg",
        { viewBox: "0 0 16 16", "aria-hidden": "true", class: "icon" },
        svg("path", { d: ICONS[role] ?? "M8 6a2 2 0 1 0 .01 0" }),
    );
}

function rankOf({ role, isMinor }: { role: string; isMinor: boolean }) {
    return isMinor ? ROLES.length + 1 : ROLES.includes(role) ? ROLES.indexOf(role) : ROLES.length;
}

function titleOf(things: Thing[]) {
    const { title } = things.find((thing) => thing.title !== thing.name) ?? things[0];
    const short = title.replace(/^the /i, "").replaceAll("_", " ");
    return short.charAt(0).toUpperCase() + short.slice(1);
}

function markerOf(members: Thing[]): Marker {
    const things = members.toSorted((a, b) => rankOf(a) - rankOf(b));
    const [first] = things;
    const alike = things.filter(({ role }) => role === first.role);
    // Of the two halves of a command post, the one that is built speaks for both.
    const built = alike.find(({ isBegun }) => isBegun);
    const speaker = built ?? alike.find(({ isThere }) => isThere) ?? first;
    const escorts = new Set(
        things
            .flatMap(({ plays }) => plays)
            .filter(({ lastsMs }) => lastsMs > 0)
            .map(({ team }) => team),
    );
    const isShared = !built && alike.some(({ owner }) => owner !== first.owner);
    return {
        id: first.anchor,
        title: titleOf(things),
        role: first.role,
        owner: isShared ? null : (speaker.owner ?? (escorts.size === 1 ? [...escorts][0] : null)),
        place: things.find(({ place }) => place)?.place ?? null,
        isMinor: first.isMinor,
        isThere: speaker.isThere,
        canPlay: things.some(({ plays }) => plays.some(({ refusal }) => !refusal)),
        summary: speaker.states
            .filter(({ isDetail }) => !isDetail)
            .map(({ text }) => text)
            .join(", "),
        things,
    };
}

export function markersOf(things: Thing[]) {
    const groups = new Map<number, Thing[]>();
    for (const thing of things) {
        groups.set(thing.anchor, [...(groups.get(thing.anchor) ?? []), thing]);
    }
    return [...groups.values()].map(markerOf).sort((a, b) => rankOf(a) - rankOf(b));
}
