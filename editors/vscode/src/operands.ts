// What to give `etscript run` or `etscript verify` for the file in the editor.
import { existsSync } from "node:fs";
import path from "node:path";
import type { Subject } from "./files";
import { readOutline } from "./outline";
import { settingOptions } from "./program";

export type Verb = "run" | "verify";

function beside(file: string, ending: string): string | undefined {
  const { dir, name } = path.parse(file);
  const other = path.join(dir, name + ending);
  return existsSync(other) ? other : undefined;
}

async function forScript(verb: Verb, script: string): Promise<string[]> {
  const rules = verb === "verify" && beside(script, ".rules");
  return rules ? [script, rules, ...settingOptions((await readOutline(rules)).words)] : [script, ...settingOptions()];
}

// Undefined if the file leads to no script.
export async function operandsFor(verb: Verb, { kind, file }: Subject): Promise<string[] | undefined> {
  if (kind === "script") {
    return forScript(verb, file);
  }
  const outline = await readOutline(file);
  const script = outline.script
    ? path.resolve(path.dirname(file), outline.script.replaceAll("\\", "/"))
    : beside(file, ".script");
  if (!script) {
    return undefined;
  }
  if (kind !== (verb === "run" ? "events" : "rules")) {
    return forScript(verb, script);
  }
  return [...(outline.script ? [] : [script]), file, ...settingOptions(outline.words)];
}
