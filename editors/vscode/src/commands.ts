// Run, Verify and Report. The program's text goes to the Output panel as it is.
import { existsSync } from "node:fs";
import { commands, type Disposable, ProgressLocation, type Uri, window } from "vscode";
import { findSubject, saveChanges, type Subject } from "./files";
import { operandsFor, type Verb } from "./operands";
import { offerSettings, runProgram } from "./program";
import { placeForReport, showReport } from "./report";

const NO_SCRIPT = "This file does not say which script it is for. Add a line at the top, such as: script mymap.script";
const PROGRESS = { run: "etscript is playing the round", verify: "etscript is searching for faults" };

export function registerCommands(storage: Uri): Disposable[] {
  const output = window.createOutputChannel("etscript results");
  // There is one panel, so a command stops the one before it.
  let latest = new AbortController();

  // Says whether the program came to its end.
  async function show(verb: Verb, subject: Subject, ...options: string[]): Promise<boolean> {
    if (!(await saveChanges())) {
      return false;
    }
    const operands = await operandsFor(verb, subject);
    if (!operands) {
      void window.showErrorMessage(NO_SCRIPT);
      return false;
    }
    latest.abort();
    const job = (latest = new AbortController());
    const append = (text: string): void => {
      if (job === latest) {
        output.append(text);
      }
    };
    output.clear();
    output.show(true);
    const progress = { location: ProgressLocation.Notification, title: PROGRESS[verb], cancellable: true };
    try {
      const status = await window.withProgress(progress, (_, token) => {
        token.onCancellationRequested(() => {
          job.abort();
        });
        return runProgram([verb, ...operands, ...options], job.signal, append);
      });
      if (status === null) {
        append("\nStopped before the end.\n");
      }
      return status !== null;
    } catch {
      void offerSettings();
      return false;
    }
  }

  async function report(subject: Subject): Promise<void> {
    const page = await placeForReport(storage, subject.file);
    if ((await show(subject.kind === "events" ? "run" : "verify", subject, `--report=${page}`)) && existsSync(page)) {
      output.append(`\nThe report is saved as ${page}\n`);
      await showReport(page);
    }
  }

  const register = (name: string, action: (subject: Subject) => Promise<unknown>): Disposable =>
    commands.registerCommand(`etscript.${name}`, async (uri?: Uri) => {
      const subject = findSubject(uri);
      if (subject) {
        await action(subject);
      }
    });

  return [
    register("run", (subject) => show("run", subject)),
    register("verify", (subject) => show("verify", subject)),
    register("report", report),
    {
      dispose() {
        latest.abort();
      },
    },
    output,
  ];
}
