// The map: its picture or a plain plan, with a button for each marker.
import { button, html, refill, svg } from "../../common/dom.js";
import type { Point } from "../protocol.js";
import { type Marker, iconOf } from "./markers.js";
import type { PlayedRound } from "./round.js";

interface Box {
    left: number;
    top: number;
    width: number;
    height: number;
}

interface Pin {
    marker: Marker;
    element: HTMLElement;
    label: HTMLElement;
    /** In pixels: where it belongs, and where it is drawn to be clear of the others. */
    home: Point;
    at: Point;
}

interface Layout {
    width: number;
    height: number;
    top: number;
    columns: number;
}

const CELL_WIDTH = 175;
const CELL_HEIGHT = 44;
const RADIUS = 14;
const MINOR_RADIUS = 9;
const PLAN_MARGIN = 0.12;
const MOST_PINS = 150;
const MOST_MINOR_LABELS = 6;

function radiusOf({ marker }: Pin) {
    return marker.isMinor ? MINOR_RADIUS : RADIUS;
}

function overlap(a: Box, b: Box) {
    return (
        a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height
    );
}

function pushApart(pins: Pin[], width: number, height: number) {
    for (let turn = 0, hasMoved = true; turn < 40 && hasMoved; turn++) {
        hasMoved = false;
        pins.forEach((a, index) => {
            for (const b of pins.slice(0, index)) {
                const [x, y] = [a.at[0] - b.at[0] || Math.cos(index), a.at[1] - b.at[1] || Math.sin(index)];
                const lack = (radiusOf(a) + radiusOf(b) + 2) / Math.hypot(x, y) - 1;
                if (lack > 0.01) {
                    a.at = [a.at[0] + (x * lack) / 2, a.at[1] + (y * lack) / 2];
                    b.at = [b.at[0] - (x * lack) / 2, b.at[1] - (y * lack) / 2];
                    hasMoved = true;
                }
            }
        });
        for (const pin of pins) {
            pin.at = [
                Math.min(Math.max(pin.at[0], RADIUS), width - RADIUS),
                Math.min(Math.max(pin.at[1], RADIUS), height - RADIUS),
            ];
        }
    }
}

/** A label that has no room is left out; the list beside the map has the same words. */
function placeLabels(pins: Pin[], width: number, height: number) {
    const taken = pins.map((pin): Box => {
        const radius = radiusOf(pin);
        return { left: pin.at[0] - radius, top: pin.at[1] - radius, width: 2 * radius, height: 2 * radius };
    });
    const hasFewMinor = pins.filter(({ marker }) => marker.isMinor).length <= MOST_MINOR_LABELS;
    const sizes = pins.map(({ label }) => ({ width: label.offsetWidth, height: label.offsetHeight }));
    pins.forEach(({ marker, label, at: [x, y] }, index) => {
        const size = sizes[index];
        const gap = RADIUS + 3;
        const [right, left, below, above] = [x + gap, x - gap - size.width, y + gap, y - gap - size.height];
        const [middle, centre] = [y - size.height / 2, x - size.width / 2];
        const spot = [
            [right, middle],
            [left, middle],
            [centre, below],
            [centre, above],
            [right - 6, below - 6],
            [right - 6, above + 6],
            [left + 6, below - 6],
            [left + 6, above + 6],
        ]
            .map(([boxLeft, top]): Box => ({ left: boxLeft, top, ...size }))
            .find(
                (box) =>
                    box.left >= 0 &&
                    box.top >= 0 &&
                    box.left + box.width <= width &&
                    box.top + box.height <= height &&
                    !taken.some((other) => overlap(box, other)),
            );
        const isShown = spot && (!marker.isMinor || hasFewMinor);
        label.classList.toggle("crowded", !isShown);
        label.style.translate = `${spot?.left ?? Math.min(Math.max(centre, 0), width - size.width)}px ${spot?.top ?? below}px`;
        if (isShown) {
            taken.push(spot);
        }
    });
}

export class MapView {
    private readonly canvas = html("canvas", { "aria-hidden": "true" });
    private readonly leads = svg("svg", { class: "leads", "aria-hidden": "true" });
    private readonly board = html(
        "div",
        { class: "board", role: "group", "aria-label": "The map" },
        this.canvas,
        this.leads,
    );
    private readonly caption = html("small", { class: "caption" });
    readonly element = html("div", { class: "map" }, html("div", { class: "frame" }, this.board), this.caption);
    private readonly pins = new Map<number, Pin>();
    private markers: Marker[] = [];
    private picture?: ImageBitmap;
    /** Of a plain plan. It only grows, so that things stay where they are. */
    private extent = { west: Infinity, east: -Infinity, south: Infinity, north: -Infinity };

    constructor(
        private readonly round: PlayedRound,
        private readonly choose: (id: number) => void,
    ) {
        new ResizeObserver(() => {
            this.layOut();
        }).observe(this.board);
    }

    show(markers: Marker[], chosen: number | null) {
        this.markers = markers.filter(({ place, isMinor }) => place ?? !isMinor).slice(0, MOST_PINS);
        this.drawPicture();
        const hasPlaces = this.markers.some(({ place }) => place);
        const hasOthers = this.markers.some(({ place }) => !place);
        this.caption.textContent = [
            markers.length === 0 && "Nothing that players do here starts a handler of the script.",
            hasPlaces && !this.picture && "The map has no command-map picture.",
            hasOthers &&
                `To ${hasPlaces ? "place the things under the line" : "see where things are"}, drop its .bsp or .pk3 here.`,
            ...this.round.planTroubles.map(({ file, message }) => `${file ?? ""}: ${message}`),
        ]
            .filter(Boolean)
            .join(" ");
        for (const [id, pin] of this.pins) {
            if (!this.markers.some((marker) => marker.id === id)) {
                pin.element.remove();
                pin.label.remove();
                this.pins.delete(id);
            }
        }
        this.markers.forEach((marker) => {
            this.drawPin(marker, marker.id === chosen);
        });
        this.layOut();
    }

    private drawPicture() {
        const { picture } = this.round.plan ?? {};
        if (picture !== this.picture) {
            this.picture = picture;
            this.canvas.width = picture?.width ?? 1;
            this.canvas.height = picture?.height ?? 1;
            if (picture) {
                this.canvas.getContext("2d")?.drawImage(picture, 0, 0);
            }
        }
        this.element.classList.toggle("pictured", Boolean(picture));
    }

    private drawPin(marker: Marker, isChosen: boolean) {
        const { id, title, summary, owner, isMinor, isThere, canPlay } = marker;
        const known = this.pins.get(id);
        const pin = known ?? {
            marker,
            element: button(iconOf(marker), () => {
                this.choose(id);
            }),
            label: html("span", { "aria-hidden": "true" }),
            home: [0, 0],
            at: [0, 0],
        };
        if (!known) {
            pin.label.addEventListener("click", () => {
                this.choose(id);
            });
            this.pins.set(id, pin);
            this.board.append(pin.element, pin.label);
        } else if (known.marker.summary !== summary && !matchMedia("(prefers-reduced-motion)").matches) {
            pin.element.animate({ boxShadow: ["0 0 0 0 var(--hue)", "0 0 0 18px transparent"] }, 700);
        }
        pin.marker = marker;
        pin.element.className = ["pin", owner ?? "draw", isMinor && "minor", !isThere && "gone", canPlay && "playable"]
            .filter(Boolean)
            .join(" ");
        pin.element.setAttribute("aria-label", [title, summary].filter(Boolean).join(": "));
        pin.element.setAttribute("aria-pressed", String(isChosen));
        pin.label.className = "pin-label";
        refill(pin.label, html("b", {}, title), summary);
    }

    /** In pixels. Things without a position stand in rows at the bottom, from `top` on. */
    private spotOf(marker: Marker, unplaced: Marker[], { width, height, top, columns }: Layout): Point {
        const { place } = marker;
        const { topLeft, bottomRight } = this.round.plan ?? {};
        if (!place) {
            const index = unplaced.indexOf(marker);
            const rows = Math.ceil(unplaced.length / columns);
            return [
                ((index % columns) * width) / columns + 1.5 * RADIUS,
                top + ((Math.floor(index / columns) + 0.5) * (height - top)) / rows,
            ];
        }
        if (this.picture && topLeft && bottomRight) {
            return [0, 1].map(
                (axis) => (width * (place[axis] - topLeft[axis])) / (bottomRight[axis] - topLeft[axis]),
            ) as Point;
        }
        const { west, east, south, north } = this.extent;
        const scale = (1 - 2 * PLAN_MARGIN) * Math.min(width / (east - west || 1), top / (north - south || 1));
        return [width / 2 + (place[0] - (west + east) / 2) * scale, top / 2 - (place[1] - (south + north) / 2) * scale];
    }

    private layOut() {
        const { clientWidth: width, clientHeight: height } = this.board;
        for (const [x, y] of this.markers.flatMap(({ place }) => (place ? [place] : []))) {
            const { west, east, south, north } = this.extent;
            this.extent = {
                west: Math.min(west, x),
                east: Math.max(east, x),
                south: Math.min(south, y),
                north: Math.max(north, y),
            };
        }
        const unplaced = this.markers.filter(({ place }) => !place);
        const columns = Math.max(1, Math.floor(width / CELL_WIDTH));
        const top =
            unplaced.length === this.markers.length
                ? 0
                : Math.max(height / 2, height - Math.ceil(unplaced.length / columns) * CELL_HEIGHT);
        const pins = this.markers.flatMap((marker) => {
            const pin = this.pins.get(marker.id);
            const home = this.spotOf(marker, unplaced, { width, height, top, columns });
            return pin && width > 0 ? [Object.assign(pin, { home, at: home })] : [];
        });
        pushApart(pins, width, height);
        placeLabels(pins, width, height);
        for (const { element, at } of pins) {
            element.style.left = `${at[0]}px`;
            element.style.top = `${at[1]}px`;
        }
        refill(
            this.leads,
            pins.map(({ home: [x1, y1], at: [x2, y2] }) => svg("line", { x1, y1, x2, y2 })),
            top > 0 && top < height && svg("rect", { y: top, width, height }),
        );
    }
}
