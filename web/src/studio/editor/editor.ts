// A text editor, as the script and the event log both have it.
import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
    EditorView,
    highlightActiveLine,
    highlightActiveLineGutter,
    highlightSpecialChars,
    keymap,
    lineNumbers,
} from "@codemirror/view";
import { hasEnding } from "../paths.js";
import { colours, plainLanguage, scriptLanguage } from "./language.js";

/** Only LF ends a line, as in the game. */
export function editorState(path: string, text: string, more: Extension, changed: (text: string) => void) {
    return EditorState.create({
        doc: text,
        extensions: [
            EditorState.lineSeparator.of("\n"),
            EditorView.clipboardInputFilter.of((pasted) => pasted.replaceAll("\r\n", "\n")),
            EditorView.contentAttributes.of({ "aria-label": path }),
            lineNumbers(),
            lintGutter(),
            highlightActiveLine(),
            highlightActiveLineGutter(),
            highlightSpecialChars(),
            history(),
            bracketMatching(),
            indentOnInput(),
            indentUnit.of("\t"),
            colours,
            hasEnding(path, "script") ? scriptLanguage : plainLanguage,
            more,
            keymap.of([
                { key: "Tab", run: acceptCompletion },
                ...defaultKeymap,
                ...historyKeymap,
                ...searchKeymap,
                ...lintKeymap,
                indentWithTab,
            ]),
            EditorView.updateListener.of(({ docChanged, state }) => {
                if (docChanged) {
                    changed(state.doc.toString());
                }
            }),
        ],
    });
}

export function goToLine(view: EditorView, line: number, column = 1) {
    const { from, to } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
    const anchor = Math.min(from + Math.max(column, 1) - 1, to);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
}
