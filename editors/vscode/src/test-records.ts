// Gathers the records of `etscript test --json` into a result for each test.
export interface Problem {
  file: string;
  line: number; // from 1, or 0 for the whole file
  severity: string;
  text: string;
}

export interface Result {
  line: number;
  outcome: "passed" | "failed" | "unusable";
  problems: Problem[];
}

type JsonRecord =
  | { type: "diagnostic"; file: string; line: number; severity: string; message: string; note?: string }
  | { type: "cause"; ms: number; message: string; line?: number; log_line?: number }
  | { type: "test"; line: number; outcome: Result["outcome"] };

function clock(ms: number): string {
  return `${String(Math.floor(ms / 60000))}:${((ms % 60000) / 1000).toFixed(3).padStart(6, "0")}`;
}

function parse(line: string): JsonRecord | undefined {
  try {
    return JSON.parse(line) as JsonRecord;
  } catch {
    return undefined; // A program that is stopped may leave half a line.
  }
}

export function resultsOf(jsonLines: string): Result[] {
  const results: Result[] = [];
  let problems: Problem[] = [];
  let latest: Problem | undefined;
  for (const record of jsonLines.split("\n").map(parse)) {
    if (record?.type === "diagnostic") {
      const { file, line, severity, message, note } = record;
      latest = { file, line, severity, text: note ? `${message}\n${note}` : message };
      problems.push(latest);
    } else if (record?.type === "cause" && latest) {
      const [source, line] = record.line ? ["script", record.line] : ["log", record.log_line];
      latest.text += `\n${clock(record.ms)}  ${record.message}${line ? ` (${source} line ${String(line)})` : ""}`;
    } else if (record?.type === "test") {
      results.push({ line: record.line, outcome: record.outcome, problems });
      problems = [];
    }
  }
  return results;
}
