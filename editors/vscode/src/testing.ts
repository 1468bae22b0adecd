// The Testing view's Run and Debug profiles.
import {
  type CancellationToken,
  debug,
  type DebugSession,
  type Disposable,
  type TestItem,
  type TestItemCollection,
  TestRunProfileKind,
  type TestRunRequest,
  tests,
} from "vscode";
import { startDebugging } from "./debugging";
import { saveChanges } from "./files";
import { runLog } from "./test-run";
import { TestTree } from "./test-tree";

const listOf = (items: TestItemCollection): TestItem[] => [...items].map(([, item]) => item);

// The tests that were asked for, by their file's path. A log without cases is one test.
async function chosenTests(tree: TestTree, all: TestItemCollection, request: TestRunRequest) {
  const byFile = new Map<string, TestItem[]>();
  const has = (list: readonly TestItem[] | undefined, file: TestItem, item = file): boolean =>
    list?.some((each) => each === file || each === item) ?? false;
  const files = new Set(request.include?.map((item) => item.parent ?? item) ?? listOf(all));
  for (const file of files) {
    if (file.uri) {
      await tree.update(file.uri);
      const items = (file.children.size > 0 ? listOf(file.children) : [file]).filter(
        (item) => (!request.include || has(request.include, file, item)) && !has(request.exclude, file, item),
      );
      if (items.length > 0) {
        byFile.set(file.uri.fsPath, items);
      }
    }
  }
  return byFile;
}

async function debugCase(events: string, title: string | undefined, token: CancellationToken): Promise<void> {
  const listeners: Disposable[] = [];
  const isOurs = ({ configuration }: DebugSession): boolean =>
    configuration.events === events && configuration.case === title;
  const ended = new Promise<void>((resolve) => {
    listeners.push(
      debug.onDidStartDebugSession((session) => {
        if (isOurs(session)) {
          listeners.push(token.onCancellationRequested(() => debug.stopDebugging(session)));
        }
      }),
      debug.onDidTerminateDebugSession((session) => {
        if (isOurs(session)) {
          resolve();
        }
      }),
    );
  });
  try {
    if (await startDebugging({ events, case: title })) {
      await ended;
    }
  } finally {
    for (const listener of listeners) {
      listener.dispose();
    }
  }
}

export function registerTesting(): Disposable[] {
  const controller = tests.createTestController("etscript", "etscript");
  const tree = new TestTree(controller);
  controller.resolveHandler = controller.refreshHandler = () => tree.findAll();

  async function start(request: TestRunRequest, token: CancellationToken): Promise<void> {
    if (!(await saveChanges())) {
      return;
    }
    const chosen = await chosenTests(tree, controller.items, request);
    const run = controller.createTestRun(request);
    const stopper = new AbortController();
    for (const each of [token, run.token]) {
      each.onCancellationRequested(() => {
        stopper.abort();
      });
    }
    try {
      for (const [file, items] of chosen) {
        if (stopper.signal.aborted) {
          break;
        }
        // The debugger holds one round, so it takes the first.
        if (request.profile?.kind === TestRunProfileKind.Debug) {
          await debugCase(file, tree.titleOf(items[0]), run.token);
          break;
        }
        await runLog(run, file, items, stopper.signal);
      }
    } finally {
      run.end();
    }
  }

  controller.createRunProfile("Run", TestRunProfileKind.Run, start, true);
  controller.createRunProfile("Debug", TestRunProfileKind.Debug, start, true);
  return [controller, ...tree.watch()];
}
