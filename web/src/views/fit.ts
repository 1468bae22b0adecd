// Drawings are made for the width that they have, so that their text keeps its size.
import { html, shorten } from "../common/dom.js";

export const NAME_FONT = "12px system-ui, sans-serif";
export const LABEL_FONT = "11px system-ui, sans-serif";

const pen = new OffscreenCanvas(1, 1).getContext("2d");

export function textWidth(text: string, font: string) {
    if (!pen) {
        return text.length * parseInt(font);
    }
    pen.font = font;
    return pen.measureText(text).width;
}

/** The text, or as much of it as has room. */
export function fitText(text: string, room: number, font: string) {
    const width = textWidth(text, font);
    let length = width <= room ? text.length : Math.floor((text.length * room) / width);
    while (length > 1 && textWidth(shorten(text, length), font) > room) {
        length--;
    }
    return shorten(text, length);
}

/** An element without height that reports its width. Watching a drawing itself would loop as that grows. */
export function ruler(onWidth: (width: number) => void) {
    const element = html("div");
    new ResizeObserver(() => {
        if (element.clientWidth > 0) {
            onWidth(element.clientWidth);
        }
    }).observe(element);
    return element;
}
