// Runs one event log by `etscript test`, and gives the outcomes to the Testing view.
import { Location, Position, type TestItem, TestMessage, type TestRun, Uri } from "vscode";
import { readOutline } from "./outline";
import { CANNOT_START, offerSettings, runProgram, settingOptions } from "./program";
import { type Problem, type Result, resultsOf } from "./test-records";

function messageOf({ file, line, text }: Problem): TestMessage {
  const message = new TestMessage(text);
  if (file) {
    message.location = new Location(Uri.file(file), new Position(Math.max(line - 1, 0), 0));
  }
  return message;
}

// The output is a terminal, which would obey control characters.
function print(run: TestRun, item: TestItem, text: string): void {
  run.appendOutput(`${text.replace(/[^\P{Cc}\n]/gu, " ").replaceAll("\n", "\r\n")}\r\n`, undefined, item);
}

function tell(run: TestRun, item: TestItem, { outcome, problems }: Omit<Result, "line">, complaint: string): void {
  print(run, item, `${outcome === "passed" ? "ok  " : "FAIL"}  ${item.label}`);
  for (const { file, line, severity, text } of problems) {
    print(run, item, `${file}:${String(line)}: ${severity}: ${text}`);
  }
  if (outcome === "passed") {
    run.passed(item);
    return;
  }
  const messages = problems.filter(({ severity }) => severity === "error").map(messageOf);
  if (messages.length === 0) {
    print(run, item, complaint);
    messages.push(new TestMessage(complaint));
  }
  run[outcome === "failed" ? "failed" : "errored"](item, messages);
}

// The program runs every case of the file; `items` are those that were asked for.
export async function runLog(run: TestRun, file: string, items: TestItem[], signal: AbortSignal): Promise<void> {
  // The lines are taken now, since the user may type while the program runs.
  const lines = new Map(items.map((item) => [item, (item.range?.start.line ?? 0) + 1]));
  for (const item of items) {
    run.started(item);
  }
  let output = "";
  let errors = "";
  const args = ["test", file, "--json", ...settingOptions((await readOutline(file)).words)];
  await runProgram(args, signal, (text) => (output += text), (text) => (errors += text)).catch(() => {
    errors = CANNOT_START;
    void offerSettings();
  });
  const results = resultsOf(output);
  // A log that cannot be read has one result, for the whole file.
  const ofFile = results.length === 1 && results[0].outcome === "unusable" && !signal.aborted ? results[0] : undefined;
  for (const [item, line] of lines) {
    const result = results.find((each) => each.line === line) ?? ofFile;
    if (!result && signal.aborted) {
      run.skipped(item);
    } else {
      tell(run, item, result ?? { outcome: "unusable", problems: [] }, errors.trim() || "etscript gave no reason.");
    }
  }
}
