import type { ExtensionContext } from "vscode";
import { startClient, stopClient } from "./client";
import { registerCommands } from "./commands";
import { registerDebugging } from "./debugging";
import { registerTesting } from "./testing";

export function activate(context: ExtensionContext): void {
  context.subscriptions.push(
    startClient(),
    ...registerCommands(context.globalStorageUri),
    ...registerDebugging(),
    ...registerTesting(),
  );
}

export function deactivate(): Promise<void> {
  return stopClient();
}
