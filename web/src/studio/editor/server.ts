// Joins the editors to the program's language server.
import { type Action, type Diagnostic, setDiagnostics } from "@codemirror/lint";
import {
    LSPClient,
    LSPPlugin,
    findReferencesKeymap,
    formatKeymap,
    hoverTooltips,
    jumpToDefinitionKeymap,
    renameKeymap,
    serverCompletion,
    signatureHelp,
} from "@codemirror/lsp-client";
import type { Text } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type * as lsp from "vscode-languageserver-protocol";
import { Engine } from "../engine/engine.js";
import { hasEnding } from "../paths.js";
import type { Work } from "../work.js";
import { scriptLanguage } from "./language.js";

/** The class of a fix that only hides its problem. */
export const SILENCER = "silencer";

const CHECK_DELAY_MS = 150;
const SEVERITIES = ["error", "error", "warning", "info", "hint"] as const;
const OPTIONS_OF_LSP = ["--map", "--set", "--dialect"];

/** `source` is the diagnostic's code. */
function marksOf(plugin: LSPPlugin, found: lsp.Diagnostic[], fixes: lsp.CodeAction[]): Diagnostic[] {
    const { doc } = plugin.view.state;
    const spanOf = ({ start, end }: lsp.Range) => ({
        from: plugin.fromPosition(start, doc),
        to: plugin.fromPosition(end, doc),
    });
    const keyOf = ({ code, range }: lsp.Diagnostic) => JSON.stringify([code, range]);
    const actionOf = ({ title, edit }: lsp.CodeAction): Action => ({
        name: title,
        markClass: edit?.changes?.[plugin.uri].some(({ newText }) => newText.includes("etscript: ignore"))
            ? SILENCER
            : undefined,
        apply: (view) => {
            if (view.state.doc === doc) {
                const edits = edit?.changes?.[plugin.uri] ?? [];
                view.dispatch({ changes: edits.map(({ range, newText }) => ({ ...spanOf(range), insert: newText })) });
            }
        },
    });
    const actions = new Map<string, Action[]>();
    for (const fix of fixes) {
        const key = fix.diagnostics?.map(keyOf)[0] ?? "";
        actions.set(key, [...(actions.get(key) ?? []), actionOf(fix)]);
    }
    return found.map((each) => ({
        ...spanOf(each.range),
        severity: SEVERITIES[each.severity ?? 1],
        source: String(each.code ?? ""),
        message: typeof each.message === "string" ? each.message : "",
        actions: actions.get(keyOf(each)),
    }));
}

/** It fires "marks" when an editor has new ones. */
export class LanguageServer extends EventTarget {
    private readonly engine = new Engine();
    private readonly client: LSPClient;
    private timer?: number;

    constructor(work: Work, signal: AbortSignal) {
        super();
        const args = ["lsp", ...(work.subject?.options.filter(([name]) => OPTIONS_OF_LSP.includes(name)).flat() ?? [])];
        const listeners = new Set<(message: string) => void>();
        this.client = new LSPClient({
            rootUri: "file:///",
            timeout: 30_000,
            highlightLanguage: (name) => (name === "etscript" ? scriptLanguage : null),
            extensions: [
                serverCompletion({ override: true }),
                hoverTooltips(),
                signatureHelp(),
                keymap.of([...formatKeymap, ...renameKeymap, ...jumpToDefinitionKeymap, ...findReferencesKeymap]),
                EditorView.updateListener.of(({ docChanged }) => {
                    this.syncSoon(docChanged);
                }),
                {
                    clientCapabilities: {
                        textDocument: {
                            publishDiagnostics: { versionSupport: true },
                            codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
                        },
                    },
                },
            ],
            notificationHandlers: {
                "textDocument/publishDiagnostics": (_, news: lsp.PublishDiagnosticsParams) => {
                    this.mark(news).catch(() => undefined);
                    return true;
                },
            },
        }).connect({
            send: (message) => {
                this.engine.tell(work.files, args, 0, message).then(
                    (replies) => {
                        for (const reply of replies) {
                            listeners.forEach((listener) => {
                                listener(new TextDecoder().decode(reply));
                            });
                        }
                    },
                    () => undefined,
                ); // The list of problems says what is wrong with the files.
            },
            subscribe: (listener) => listeners.add(listener),
            unsubscribe: (listener) => listeners.delete(listener),
        });
        let { mapVersion } = work;
        work.addEventListener(
            "files",
            () => {
                if (mapVersion !== work.mapVersion) {
                    mapVersion = work.mapVersion;
                    this.client.notification("workspace/didChangeWatchedFiles", { changes: [] });
                }
            },
            { signal },
        );
    }

    /** What an editor needs for a file, if the server knows its kind. */
    extensionFor(path: string) {
        const language = hasEnding(path, "script")
            ? "etscript"
            : hasEnding(path, "events")
              ? "etscript-events"
              : hasEnding(path, "rules")
                ? "etscript-rules"
                : null;
        return language
            ? this.client.plugin(`file:///${path.split("/").map(encodeURIComponent).join("/")}`, language)
            : [];
    }

    close() {
        clearTimeout(this.timer);
        this.engine.close();
    }

    private syncSoon(isNeeded: boolean) {
        if (isNeeded) {
            clearTimeout(this.timer);
            this.timer = window.setTimeout(() => {
                this.client.sync();
            }, CHECK_DELAY_MS);
        }
    }

    private async mark({ uri, version, diagnostics }: lsp.PublishDiagnosticsParams) {
        const file = this.client.workspace.getFile(uri);
        const view = file?.getView();
        const plugin = view && LSPPlugin.get(view);
        if (!plugin || file?.version !== version || !plugin.unsyncedChanges.empty) {
            return;
        }
        const doc: Text = view.state.doc;
        const fixes =
            diagnostics.length === 0
                ? []
                : await this.client.request<lsp.CodeActionParams, lsp.CodeAction[] | null>("textDocument/codeAction", {
                      textDocument: { uri },
                      context: { diagnostics: [] },
                      range: { start: plugin.toPosition(0), end: plugin.toPosition(doc.length) },
                  });
        if (view.state.doc === doc) {
            view.dispatch(setDiagnostics(view.state, marksOf(plugin, diagnostics, fixes ?? [])));
            this.dispatchEvent(new Event("marks"));
        }
    }
}
