// The little that the editor must know of an event log or a rules file. Its meaning is the program's affair.
import { readFile } from "node:fs/promises";

export interface Case {
  title: string;
  line: number; // from 1
}

export interface Outline {
  cases: Case[];
  expects: boolean;
  script?: string; // as the first `script` line has it
  words: Set<string>; // the first word of each line, in lower case
}

// A line up to its comment, which starts at a word and outside quotes.
const BEFORE_COMMENT = /^(?:"[^"]*"?|(?!(?<![^\s"])(?:#|\/\/))[^"])*/;

export function outlineOf(text: string): Outline {
  const outline: Outline = { cases: [], expects: false, words: new Set() };
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    const [, first = "", rest = ""] = /^(\S+)\s*(.*)/s.exec(BEFORE_COMMENT.exec(line)?.[0].trim() ?? "") ?? [];
    const word = first.toLowerCase();
    const value = /^"([^"]*)"$/.exec(rest)?.[1] ?? rest;
    outline.words.add(word);
    if (word === "case") {
      outline.cases.push({ title: value, line: index + 1 });
    } else if (word === "script") {
      outline.script ??= value;
    } else if (/^expect\s/i.test(rest)) {
      outline.expects = true;
    }
  }
  return outline;
}

function decode(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  const encoding = mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return bytes.toString("latin1");
  }
}

// A file that cannot be read has an empty outline; the program says what is wrong with it.
export function readOutline(file: string): Promise<Outline> {
  return readFile(file)
    .then((bytes) => outlineOf(decode(bytes)))
    .catch(() => outlineOf(""));
}
