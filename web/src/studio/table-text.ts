// A table of objectives as the form holds it. What the form has not changed is written back as it was typed.
import type { TableSection } from "./protocol.js";

interface Written {
    /** The blank lines and comments above it. */
    above: string[];
    /** Its own line, for as long as that holds. */
    typed?: { line: string; value: string };
    value: string;
}

export interface Section {
    title: Written;
    entries: Map<string, Written>;
}

export interface Table {
    sections: Section[];
    below: string[];
}

export function newSection(name: string, values: Record<string, string>): Section {
    return {
        title: { above: name === "round" ? [] : [""], value: name },
        entries: new Map(Object.entries(values).map(([key, value]) => [key, { above: [], value }])),
    };
}

export function tableOf(text: string, sections: TableSection[]): Table {
    const lines = text.trimEnd().split(/\r\n?|\n/);
    let next = 0;
    const take = (line: number, value: string): Written => {
        const above = lines.slice(next, line - 1);
        next = line;
        return { above, typed: { line: lines[line - 1], value }, value };
    };
    return {
        sections: sections.map(({ name, line, entries }) => ({
            title: take(line, name),
            entries: new Map(entries.map((entry) => [entry.key, take(entry.line, entry.value)])),
        })),
        below: lines.slice(next),
    };
}

export function setValue({ entries }: Section, key: string, value: string) {
    entries.set(key, { above: [], ...entries.get(key), value });
}

/** `owners` says for each line, from 1, which section and key it is; "" is the section's name. */
export function textOf({ sections, below }: Table) {
    const lines: string[] = [];
    const owners = new Map<number, [Section, string]>();
    const add = (section: Section, key: string, { above, typed, value }: Written) => {
        const comment = /\s+;.*/.exec(typed?.line ?? "")?.[0] ?? "";
        lines.push(...above);
        if (value || !key) {
            lines.push(typed?.value === value ? typed.line : (key ? `${key} = ${value}` : `[${value}]`) + comment);
            owners.set(lines.length, [section, key]);
        }
    };
    for (const section of sections) {
        add(section, "", section.title);
        section.entries.forEach((entry, key) => {
            add(section, key, entry);
        });
    }
    return { text: [...lines, ...below, ""].join("\n"), owners };
}
