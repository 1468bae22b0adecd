// Paths in the studio have `/` between their parts, and none at the start.

export function baseName(path: string) {
    return path.slice(path.lastIndexOf("/") + 1);
}

/** With its last `/`, or empty. */
export function folderPart(path: string) {
    return path.slice(0, path.lastIndexOf("/") + 1);
}

export function stem(path: string) {
    return baseName(path).replace(/\.[^.]*$/, "");
}

/** `endings` has blanks between them, as in "cfg config". */
export function hasEnding(path: string, endings: string) {
    return endings.split(" ").some((ending) => path.toLowerCase().endsWith(`.${ending}`));
}

/** As the program prints it, less any `./`. */
export function plainPath(path: string) {
    return path.replace(/^(\.?\/)+/, "");
}
