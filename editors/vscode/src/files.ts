// The file that a command is for, and saving, since the program reads from the disk.
import { type Uri, window, workspace } from "vscode";

export type Kind = "script" | "events" | "rules";

export interface Subject {
  kind: Kind;
  file: string;
  line: number; // of the cursor, from 1
}

export const LANGUAGES: Partial<Record<string, Kind>> = {
  etscript: "script",
  "etscript-events": "events",
  "etscript-rules": "rules",
};

// VS Code makes links of what looks like Markdown in a notification, so none holds a file's name or text.
export async function saveChanges(): Promise<boolean> {
  const saved = await workspace.saveAll(false);
  if (!saved) {
    void window.showErrorMessage("A changed file could not be saved. Save it, and try again.");
  }
  return saved;
}

// The file in the editor of `uri`, or else in the active one. If it will not do, the user is told why.
export function findSubject(uri?: Uri): Subject | undefined {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  // The Output panel counts as an editor while it has the focus.
  const editor = editors.find((each) =>
    uri ? each?.document.uri.toString() === uri.toString() : each && each.document.uri.scheme !== "output",
  );
  const kind = editor && LANGUAGES[editor.document.languageId];
  if (!kind) {
    void window.showErrorMessage("Open a script, an event log or a rules file first.");
  } else if (editor.document.uri.scheme !== "file") {
    void window.showErrorMessage("Save this file first.");
  } else {
    return { kind, file: editor.document.uri.fsPath, line: editor.selection.active.line + 1 };
  }
  return undefined;
}
