// A text file as an editor holds it, and the way back to its own line ends, mark and encoding.
import type { FileText } from "./protocol.js";

/** In a Latin-1 file, a letter that Latin-1 lacks is written as UTF-8, and the rest stays as it was. */
export function encode({ text, isLatin1 }: FileText) {
    const pieces = isLatin1 ? text.split(/([\u0100-\uffff]+)/) : ["", text];
    return new Blob(
        pieces.map((piece, index) => (index % 2 ? piece : Uint8Array.from(piece, (letter) => letter.charCodeAt(0)))),
    );
}

/** If the file has both kinds of line end, each CR stays in the text. */
export function editable({ text, isLatin1 }: FileText) {
    const mark = text.startsWith("\ufeff") ? "\ufeff" : "";
    const lineEnd = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
    return {
        text: text.slice(mark.length).replaceAll(lineEnd, "\n"),
        bytesOf: (edited: string) => encode({ text: mark + edited.replaceAll("\n", lineEnd), isLatin1 }),
    };
}
