// Starts `etscript lsp`, and starts it again when a setting changes.
import { type Disposable, workspace } from "vscode";
import { LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import { LANGUAGES } from "./files";
import { findProgram, offerSettings, settingOptions, workingFolder } from "./program";

let client: LanguageClient | undefined;
// Starts and stops take turns, however quickly the settings change.
let lastTurn = Promise.resolve();

async function stop(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function restart(): Promise<void> {
  await stop();
  client = new LanguageClient(
    "etscript",
    { command: findProgram(), args: ["lsp", ...settingOptions()], options: { cwd: workingFolder() } },
    {
      documentSelector: Object.keys(LANGUAGES).flatMap((language) =>
        ["file", "untitled"].map((scheme) => ({ scheme, language })),
      ),
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start().catch(() => void offerSettings());
}

function takeTurn(): void {
  lastTurn = lastTurn.then(restart).catch(console.error);
}

export function startClient(): Disposable {
  takeTurn();
  return workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("etscript")) {
      takeTurn();
    }
  });
}

export function stopClient(): Promise<void> {
  return lastTurn.then(stop);
}
