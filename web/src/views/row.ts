// A row of the timeline. Whatever it shows is an item that can be selected.

/** Entities set themselves up before this, which is no news. */
export const SET_UP_MS = 1000;

export interface Item {
    shape: "point" | "bar" | "cross" | "step";
    style: string;
    ms: number;
    end: number;
    /** What fits beside it. */
    label: string;
    /** A whole sentence. */
    text: string;
    /** 0 for none. */
    line: number;
    /** Of an accum. */
    value?: number;
    /** In place of a value, while it keeps changing. */
    run?: Run;
    /** The handler that gave it the value. */
    handler?: number;
    /** The block whose line brought it about. */
    fromBlock?: number;
    entry?: Entry;
}

export interface Row {
    layout: "heading" | "single" | "noted" | "lane" | "tall" | "chart" | "bit";
    name: string;
    note: string;
    matters: boolean;
    /** In order of time. */
    items: Item[];
    lane?: Lane;
    /** In a row that has a value at every time: what has it, and what it is once all at `ms` has happened. */
    reading?: { subject: string; at: (ms: number) => string };
}

export function makeRow(layout: Row["layout"], name: string, items: Item[], rest: Partial<Row> = {}): Row {
    return { layout, name, note: "", matters: true, items: items.sort((a, b) => a.ms - b.ms), ...rest };
}

export function lastBegun(items: Item[], ms: number) {
    return items.findLast((item) => item.ms <= ms);
}
