// What a user means by the files that they have opened.
import type { Picked } from "./opening.js";
import { baseName, folderPart, hasEnding } from "./paths.js";
import type { Work } from "./work.js";

/** The one folder that has all the files, or ".". */
export function folderOf(files: Picked) {
    const tops = new Set([...files.keys()].map((path) => (path.includes("/") ? path.split("/")[0] : ".")));
    return tops.size === 1 ? [...tops][0] : ".";
}

/** The first such file that is in no folder. */
export function loose(files: Picked, endings: string) {
    return [...files.keys()].find((path) => hasEnding(path, endings) && !path.includes("/"));
}

export function hasScript(files: Picked) {
    return [...files.keys()].some((path) => hasEnding(path, "script pk3"));
}

/**
 * The files with their places in the work that is open, or null if they begin new work. A script joins only to
 * take the place of the one in hand, and a package only to be that script's map.
 */
export async function asPartOf(work: Work, files: Picked): Promise<Picked | null> {
    const { subject } = work;
    const beside = folderPart(subject?.script ?? "");
    const [[path, contents]] = files;
    const isAlone = files.size === 1;
    if (!hasScript(files) || (isAlone && path === baseName(subject?.script ?? ""))) {
        return new Map([...files].map(([name, each]) => [beside + name, each]));
    }
    const isItsMap =
        subject &&
        !subject.package &&
        isAlone &&
        hasEnding(path, "pk3") &&
        (await work.mapsIn(contents)).includes(subject.name.toLowerCase());
    return isItsMap ? new Map([[`${beside}${subject.name}.pk3`, contents]]) : null;
}
