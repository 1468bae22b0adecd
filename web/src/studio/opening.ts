// Gets files from the user: by a drop or by a dialog.
import { unzipSync } from "fflate";
import { html } from "../common/dom.js";
import { hasEnding } from "./paths.js";

/** Below this size a file is copied, as the browser cannot read one that has changed on disk. */
const LARGEST_COPY_BYTES = 16 << 20;
const ALL_COPIES_BYTES = 256 << 20;

export type Picked = Map<string, Blob>;

/** Maps are handed round as .zip files, and the studio saves its own work as one. */
async function unzipped(zip: File) {
    try {
        const entries = Object.entries(unzipSync(new Uint8Array(await zip.arrayBuffer())));
        return entries
            .filter(([path]) => !/\/$|^__MACOSX/.test(path))
            .map(([path, bytes]): [string, File] => [path.replaceAll("\\", "/"), new File([bytes.slice()], path)]);
    } catch {
        throw new Error(`${zip.name}: this cannot be unpacked here. Unpack it yourself, and open what is in it.`);
    }
}

async function snapshots(given: [path: string, file: File][]): Promise<Picked> {
    const files = given.length === 1 && hasEnding(given[0][0], "zip") ? await unzipped(given[0][1]) : given;
    const picked: Picked = new Map();
    let room = ALL_COPIES_BYTES;
    const shown = files.filter(([path]) => !/(^|\/)\./.test(path)).sort(([, a], [, b]) => a.size - b.size);
    await Promise.all(
        shown.map(async ([path, file]) => {
            picked.set(path, file);
            room -= file.size;
            if (file.size <= LARGEST_COPY_BYTES && room >= 0) {
                picked.set(path, new Blob([await file.arrayBuffer()]));
            }
        }),
    );
    return picked;
}

async function filesUnder(entry: FileSystemEntry): Promise<[string, File][]> {
    if (entry.name.startsWith(".")) {
        return [];
    }
    if (entry.isFile) {
        const file = await new Promise<File>((resolve, reject) => {
            (entry as FileSystemFileEntry).file(resolve, reject);
        });
        return [[entry.fullPath.slice(1), file]];
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const inside: FileSystemEntry[] = [];
    for (let count = -1; count < inside.length;) {
        count = inside.length;
        inside.push(
            ...(await new Promise<FileSystemEntry[]>((resolve, reject) => {
                reader.readEntries(resolve, reject);
            })),
        );
    }
    return (await Promise.all(inside.map(filesUnder))).flat();
}

async function filesOfHandle(handle: FileSystemHandle, folder = ""): Promise<[string, File][]> {
    if (handle.name.startsWith(".")) {
        return [];
    }
    if (handle instanceof FileSystemFileHandle) {
        return [[folder + handle.name, await handle.getFile()]];
    }
    const inside = [];
    for await (const each of (handle as FileSystemDirectoryHandle).values()) {
        inside.push(filesOfHandle(each, `${folder}${handle.name}/`));
    }
    return (await Promise.all(inside)).flat();
}

/** In a page that is itself a file, Chromium reads a folder only by a handle. Other browsers have only entries. */
async function filesOfFolder(
    item: DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle> },
    entry: FileSystemEntry,
) {
    return item.getAsFileSystemHandle ? filesOfHandle(await item.getAsFileSystemHandle()) : filesUnder(entry);
}

/** Call it at once in the handler: the browser takes the items back after that. */
export async function dropped({ items }: DataTransfer) {
    const found = [...items]
        .filter(({ kind }) => kind === "file")
        .map(async (item): Promise<[string, File][]> => {
            const entry = item.webkitGetAsEntry();
            const file = item.getAsFile();
            return entry?.isDirectory ? filesOfFolder(item, entry) : file ? [[file.name, file]] : [];
        });
    return snapshots((await Promise.all(found)).flat());
}

/** A button that opens the system's dialog. */
export function picker(
    label: string,
    kind: "file" | "files" | "folder",
    take: (files: Promise<Picked>) => void,
    style = "",
) {
    const input = html("input", { type: "file", "aria-label": label });
    input.multiple = kind === "files";
    input.webkitdirectory = kind === "folder";
    input.addEventListener("change", () => {
        const files = [...(input.files ?? [])];
        input.value = "";
        if (files.length > 0) {
            take(snapshots(files.map((file) => [file.webkitRelativePath || file.name, file])));
        }
    });
    return html("label", { class: `picker ${style}` }, input, label);
}
