// Keeps each piece of work in the browser, so that opening another, reloading or closing loses nothing.
import { createStore, delMany, get, keys, set, update } from "idb-keyval";
import type { MapChoice } from "./protocol.js";

export interface Settings {
    /** Empty for that of the files. */
    dialect: string;
    config: string;
}

/** A round, and the time in it that is in view. */
export interface Moment {
    events: string;
    /** Its header's paths start from this file's folder. */
    path: string;
    ms: number;
}

/** All of a piece of work but the files as they were opened, which are stored once. */
export interface Progress {
    title: string;
    folder: string;
    choice: MapChoice | null;
    settings: Settings;
    /** Files that the studio has added, as they first were: unpacked scripts. */
    unpacked: Map<string, Blob>;
    edits: Map<string, Blob>;
    /** The studio has written its files, so the user has no copy. */
    isMade: boolean;
    isDownloaded: boolean;
    tab: string;
    /** By script: the round in view, after those that Undo leads back to. */
    rounds: Map<string, Moment[]>;
}

export interface Shelved extends Progress {
    id: string;
    savedAt: number;
}

const OPEN_WORK = "etscript-open-work";
const FILES = "files:";
const PROGRESS = "progress:";

const store = createStore("etscript-studio", "work");

export async function listShelved() {
    const all = await Promise.all(
        (await keys<string>(store)).filter((key) => key.startsWith(PROGRESS)).map((key) => get<Shelved>(key, store)),
    );
    return all.filter((each) => each !== undefined).sort((a, b) => b.savedAt - a.savedAt);
}

/** What this tab had open, or else the newest. */
export async function lastShelved() {
    const all = await listShelved();
    return all.find(({ id }) => id === sessionStorage.getItem(OPEN_WORK)) ?? all.at(0);
}

export function filesOf(id: string) {
    return get<Map<string, Blob>>(FILES + id, store);
}

export function removeShelved(id: string) {
    return delMany([PROGRESS + id, FILES + id], store);
}

/** The place of one piece of work. */
export class Slot {
    /** Since it was last saved. */
    hasChange;
    private id: string;
    private savedAt: number;
    private storedFiles?: ReadonlyMap<string, Blob>;

    constructor(from?: Shelved, storedFiles?: ReadonlyMap<string, Blob>) {
        this.hasChange = !from;
        this.id = from?.id ?? newId();
        this.savedAt = from?.savedAt ?? 0;
        this.storedFiles = storedFiles;
    }

    /** If another tab has changed or removed it meanwhile, a change here makes a piece of work of its own. */
    async save(files: ReadonlyMap<string, Blob>, progress: Progress) {
        const { hasChange } = this;
        if (!(await this.saveIfOwn(progress))) {
            if (!hasChange) {
                return;
            }
            this.id = newId();
            this.savedAt = 0;
            this.storedFiles = undefined;
            progress.title += " (from another tab)";
            await this.saveIfOwn(progress);
        }
        sessionStorage.setItem(OPEN_WORK, this.id);
        if (this.storedFiles !== files) {
            await set(FILES + this.id, files, store);
            this.storedFiles = files;
        }
    }

    private async saveIfOwn(progress: Progress) {
        const savedAt = this.hasChange || this.savedAt === 0 ? Math.max(Date.now(), this.savedAt + 1) : this.savedAt;
        let isOwn = false as boolean;
        await update<Shelved | undefined>(
            PROGRESS + this.id,
            (stored) => {
                isOwn = (stored?.savedAt ?? 0) === this.savedAt;
                this.hasChange &&= !isOwn;
                return isOwn ? { ...progress, id: this.id, savedAt } : stored;
            },
            store,
        );
        this.savedAt = isOwn ? savedAt : this.savedAt;
        return isOwn;
    }
}

function newId() {
    return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
