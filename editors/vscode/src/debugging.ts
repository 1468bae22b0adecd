// Starts `etscript dap`, and makes a launch configuration for the file in the editor.
import path from "node:path";
import {
  commands,
  debug,
  DebugAdapterExecutable,
  type DebugConfiguration,
  type DebugSession,
  type Disposable,
  Uri,
  window,
  workspace,
} from "vscode";
import { findSubject, saveChanges } from "./files";
import { readOutline } from "./outline";
import { findProgram, settingOptions, workingFolder } from "./program";

type Target = { events: string; case?: string } | { script: string; stopOnEntry: true };

const DEFAULTS = { type: "etscript", request: "launch", name: "etscript", stopAtEnd: true };

// For an event log, the case that the cursor is in.
async function targetInEditor(uri?: Uri): Promise<Target | undefined> {
  const subject = findSubject(uri);
  if (subject?.kind === "events") {
    const { cases } = await readOutline(subject.file);
    return { events: subject.file, case: cases.filter(({ line }) => line <= subject.line).at(-1)?.title };
  }
  if (subject?.kind === "rules") {
    void window.showErrorMessage("Rules cannot be debugged. Open an event log or a script.");
    return undefined;
  }
  return subject && { script: subject.file, stopOnEntry: true };
}

// VS Code expands `${...}` in a configuration, which can run a command. A title or a file's name must
// stay text, so it travels encoded until that is over.
export function startDebugging(target: Target): Thenable<boolean> {
  const folder = workspace.getWorkspaceFolder(Uri.file("events" in target ? target.events : target.script));
  return debug.startDebugging(folder, { ...DEFAULTS, encodedTarget: encodeURIComponent(JSON.stringify(target)) });
}

async function complete({ encodedTarget, ...given }: DebugConfiguration): Promise<DebugConfiguration | undefined> {
  if (!(await saveChanges())) {
    return undefined;
  }
  if (typeof encodedTarget === "string") {
    return { ...(JSON.parse(decodeURIComponent(encodedTarget)) as Target), ...given };
  }
  if (given.script || given.events) {
    return given;
  }
  const target = await targetInEditor();
  return target && { ...target, ...given };
}

async function describeAdapter({ configuration }: DebugSession): Promise<DebugAdapterExecutable> {
  const cwd = workingFolder();
  const events: unknown = configuration.events;
  const log = typeof events === "string" ? await readOutline(path.resolve(cwd ?? "", events)) : undefined;
  return new DebugAdapterExecutable(findProgram(), ["dap", ...settingOptions(log?.words)], { cwd });
}

export function registerDebugging(): Disposable[] {
  return [
    debug.registerDebugAdapterDescriptorFactory("etscript", { createDebugAdapterDescriptor: describeAdapter }),
    debug.registerDebugConfigurationProvider("etscript", {
      // Without a launch.json, the configuration has no request.
      resolveDebugConfiguration: (_, given) => (given.request ? given : { ...given, ...DEFAULTS }),
      resolveDebugConfigurationWithSubstitutedVariables: (_, given) => complete(given),
    }),
    commands.registerCommand("etscript.debug", async (uri?: Uri) => {
      const target = (await saveChanges()) && (await targetInEditor(uri));
      if (target) {
        await startDebugging(target);
      }
    }),
  ];
}
