// Finds the etscript program, and runs it. No shell is involved, so any file name is safe.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { commands, window, workspace } from "vscode";

const ENDING = process.platform === "win32" ? ".exe" : "";
const BUNDLED = path.join(__dirname, "..", "bin", `${process.platform}-${process.arch}`, `etscript${ENDING}`);

export const CANNOT_START = "The etscript program could not be started.";

// Always a whole path: Windows would look for a bare name in the open folder, which may not be trusted.
export function findProgram(): string {
  // Explorer's "Copy as path" adds quotes.
  const chosen = workspace.getConfiguration("etscript").get("path", "").replace(/^"(.*)"$/, "$1");
  const name = chosen || (existsSync(BUNDLED) ? BUNDLED : "etscript");
  if (path.isAbsolute(name)) {
    return name;
  }
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => [path.join(folder, name + ENDING), path.join(folder, name)])
    .find((file) => existsSync(file));
  return found ?? path.join(path.dirname(BUNDLED), name);
}

export async function offerSettings(): Promise<void> {
  if (await window.showErrorMessage(CANNOT_START, "Say where etscript is")) {
    await commands.executeCommand("workbench.action.openSettings", "etscript.path");
  }
}

// An option would outrank a header line, so a setting is left out if `header` has its word.
export function settingOptions(header: ReadonlySet<string> = new Set()): string[] {
  const settings = workspace.getConfiguration("etscript");
  return ["dialect", "actions"].flatMap((name) => {
    const value = settings.get<string>(name);
    return value && !header.has(name) ? [`--${name}=${value}`] : [];
  });
}

// The same for every use of the program, since `etscript.actions` may be a relative path.
export function workingFolder(): string | undefined {
  return workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file" && existsSync(uri.fsPath))?.uri.fsPath;
}

// Gives the exit status, or null if the program was stopped. Rejects if it cannot be started.
export function runProgram(
  args: string[],
  signal: AbortSignal,
  onOutput: (text: string) => void,
  onErrors = onOutput,
): Promise<number | null> {
  return new Promise((resolve, reject) => {
    const child = spawn(findProgram(), args, {
      cwd: workingFolder(),
      stdio: ["ignore", "pipe", "pipe"],
      windowsHide: true,
      signal,
    });
    child.stdout.setEncoding("utf8").on("data", onOutput);
    child.stderr.setEncoding("utf8").on("data", onErrors);
    child.on("close", resolve);
    child.on("error", (error) => {
      if (!signal.aborted) {
        reject(error);
      }
    });
  });
}
