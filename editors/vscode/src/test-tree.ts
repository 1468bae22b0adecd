// Keeps the Testing view's list of event logs and their cases current.
import { stat } from "node:fs/promises";
import path from "node:path";
import {
  type Disposable,
  type GlobPattern,
  Range,
  RelativePattern,
  type TestController,
  type TestItem,
  type TextDocument,
  type Uri,
  workspace,
} from "vscode";
import { outlineOf, readOutline } from "./outline";

const LOGS = "**/*.events";

const isLog = (uri: Uri): boolean => uri.scheme === "file" && /\.events$/i.test(uri.path);
// In a label, `$(name)` would be drawn as an icon.
const asLabel = (text: string): string => text.replace(/\$\([\w~-]+\)/g, "\\$&");

export class TestTree {
  private readonly titles = new WeakMap<TestItem, string>();

  constructor(private readonly controller: TestController) {}

  // Undefined for a file's own item.
  titleOf(item: TestItem): string | undefined {
    return this.titles.get(item);
  }

  async findAll(): Promise<void> {
    const known = [...this.controller.items].flatMap(([, item]) => item.uri ?? []);
    await this.updateEach([...known, ...workspace.textDocuments.map(({ uri }) => uri)]);
    await this.find(LOGS);
  }

  watch(): Disposable[] {
    // Everything is watched, because a folder that is moved or deleted gives no event for its files.
    const watcher = workspace.createFileSystemWatcher("**");
    const onDocument = ({ uri }: TextDocument): Promise<void> => this.update(uri);
    return [
      watcher,
      watcher.onDidCreate((uri) => this.add(uri)),
      watcher.onDidChange((uri) => this.update(uri)),
      watcher.onDidDelete((uri) => {
        this.remove(uri);
      }),
      workspace.onDidOpenTextDocument(onDocument),
      workspace.onDidCloseTextDocument(onDocument),
      workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
      workspace.onDidChangeWorkspaceFolders(() => this.findAll()),
    ];
  }

  // Like `etscript test FOLDER`, it passes over a log that expects nothing.
  async update(uri: Uri): Promise<void> {
    if (!isLog(uri)) {
      return;
    }
    const { controller } = this;
    const id = uri.toString();
    const open = workspace.textDocuments.find((each) => each.uri.toString() === id);
    const outline = open?.isDirty ? outlineOf(open.getText()) : await readOutline(uri.fsPath);
    if (!outline.expects || !(open ?? workspace.getWorkspaceFolder(uri))) {
      controller.items.delete(id);
      return;
    }
    const file = controller.items.get(id) ?? controller.createTestItem(id, asLabel(path.basename(uri.fsPath)), uri);
    const folder = path.dirname(workspace.asRelativePath(uri));
    file.description = folder === "." ? undefined : folder;
    file.range = new Range(0, 0, 0, 0);
    const counts = new Map<string, number>();
    file.children.replace(
      outline.cases.map(({ title, line }) => {
        // The id has no line in it, so that a case keeps its result when it moves.
        const count = (counts.get(title) ?? 0) + 1;
        counts.set(title, count);
        const caseId = `${String(count)} ${JSON.stringify(title)}`;
        const item = file.children.get(caseId) ?? controller.createTestItem(caseId, asLabel(title || "case"), uri);
        item.range = new Range(line - 1, 0, line - 1, 0);
        this.titles.set(item, title);
        return item;
      }),
    );
    controller.items.add(file);
  }

  private async updateEach(uris: Uri[]): Promise<void> {
    for (const uri of uris) {
      await this.update(uri);
    }
  }

  private async find(pattern: GlobPattern): Promise<void> {
    await this.updateEach(await workspace.findFiles(pattern));
  }

  private async add(uri: Uri): Promise<void> {
    const found = await stat(uri.fsPath).catch(() => undefined);
    await (found?.isDirectory() ? this.find(new RelativePattern(uri, LOGS)) : this.update(uri));
  }

  private remove(uri: Uri): void {
    for (const [id] of [...this.controller.items]) {
      if (`${id}/`.startsWith(`${uri.toString()}/`)) {
        this.controller.items.delete(id);
      }
    }
  }
}
