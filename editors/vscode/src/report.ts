// Keeps a report in the extension's storage, and shows it in a tab.
import { mkdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { type Uri, ViewColumn, type WebviewPanel, window } from "vscode";

const panels = new Map<string, WebviewPanel>();

// An older page is removed, so that it is never taken for the new one.
export async function placeForReport(storage: Uri, source: string): Promise<string> {
  const page = path.join(storage.fsPath, `${path.basename(source)}.html`);
  await mkdir(storage.fsPath, { recursive: true });
  await rm(page, { force: true });
  return page;
}

export async function showReport(page: string): Promise<void> {
  const html = await readFile(page, "utf8");
  panels.get(page)?.dispose();
  // The page draws itself with its own script. It gets no files and no commands.
  const panel = window.createWebviewPanel("etscript.report", path.basename(page), ViewColumn.Active, {
    enableScripts: true,
    localResourceRoots: [],
    enableFindWidget: true,
    retainContextWhenHidden: true,
  });
  panels.set(page, panel);
  panel.onDidDispose(() => panels.delete(page));
  panel.webview.html = html;
}
