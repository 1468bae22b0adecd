// Colours for scripts, event logs and tables. They are only looks: the program says what a text means.
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

interface Place {
    depth: number;
    isInComment: boolean;
    hasWord: boolean;
}

const NUMBER = /^[+-]?[\d.:]+(ms|s|m)?(?!\S)/;

function scriptToken(stream: StringStream, place: Place) {
    place.hasWord &&= !stream.sol();
    if (place.isInComment || stream.match("/*")) {
        place.isInComment = !stream.match(/^.*?\*\//);
        stream.match(place.isInComment ? /^.*/ : "");
        return "comment";
    }
    if (stream.eatSpace()) {
        return null;
    }
    if (stream.match(/^\/\/.*/)) {
        return "comment";
    }
    if (stream.match(/^[{}]/)) {
        place.depth = Math.max(0, place.depth + (stream.current() === "{" ? 1 : -1));
        place.hasWord = false;
        return "brace";
    }
    if (stream.match(/^"[^"]*"?/)) {
        return "string";
    }
    const isFirst = !place.hasWord;
    place.hasWord = true;
    if (stream.match(NUMBER)) {
        return "number";
    }
    stream.match(/^\S+/);
    return place.depth === 0 ? "heading" : place.depth === 1 ? "typeName" : isFirst ? "keyword" : null;
}

export const scriptLanguage = StreamLanguage.define<Place>({
    startState: () => ({ depth: 0, isInComment: false, hasWord: false }),
    token: scriptToken,
    indent: (place, after, { unit }) => Math.max(0, place.depth - (after.startsWith("}") ? 1 : 0)) * unit,
    languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/ },
});

export const plainLanguage = StreamLanguage.define({
    token: (stream) =>
        stream.eatSpace()
            ? null
            : stream.match(/^(#|\/\/|;).*/)
              ? "comment"
              : stream.match(/^"[^"]*"?/)
                ? "string"
                : stream.match(/^\[.*?\]/)
                  ? "heading"
                  : stream.match(NUMBER)
                    ? "number"
                    : stream.match(/^(case|expect|end|let|always|never|whenever|assume)(?!\S)/i)
                      ? "keyword"
                      : (stream.match(/^\S+/), null),
});

export const colours = syntaxHighlighting(
    HighlightStyle.define([
        { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
        { tag: tags.string, color: "var(--good)" },
        { tag: tags.number, color: "var(--axis)" },
        { tag: tags.keyword, color: "var(--link)" },
        { tag: tags.typeName, color: "var(--data)", fontWeight: "600" },
        { tag: tags.heading, fontWeight: "700" },
    ]),
);
