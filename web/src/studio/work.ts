// A piece of work: the files that a user has opened, their changes, and which map is in hand.
import { Engine, Refusal } from "./engine/engine.js";
import { baseName, folderPart, hasEnding, plainPath, stem } from "./paths.js";
import type { FileText, MapChoice, Options, Requests, Trouble } from "./protocol.js";
import { encode } from "./text.js";
import { type Progress, type Settings, Slot } from "./shelf.js";

/** The map in hand. */
interface Subject {
    name: string;
    /** A file of its own, even if it came in a package. */
    script: string;
    /** As messages about the whole folder name it. */
    label: string;
    /** The package that it came in, or null. */
    package: string | null;
    map: string | null;
    options: Options;
}

type Saving = "saved" | "saving" | "failed";

const SAVE_DELAY_MS = 250;
const NO_SCRIPT = { file: null, line: 0, message: "There is no script yet. Drop the map's .script or .pk3 here." };
const MAP_ENDINGS = "ent bsp map pk3";

export function newProgress(title: string, folder: string): Progress {
    return {
        title,
        folder,
        choice: null,
        settings: { dialect: "", config: "" },
        unpacked: new Map(),
        edits: new Map(),
        isMade: false,
        isDownloaded: true,
        tab: "",
        rounds: new Map(),
    };
}

/** Its events are "files" (a file has changed), "subject" and "saving". */
export class Work extends EventTarget {
    files = new Map<string, Blob>();
    listing: Requests["maps"][1] = { maps: [], isServer: false, dialects: [] };
    /** What could not be opened. */
    troubles: Trouble[] = [];
    subject: Subject | null = null;
    saving: Saving = "saving";
    /** Goes up with each change to a file or the subject; `mapVersion` only if the map may be another. */
    version = 0;
    mapVersion = 0;
    private readonly engine = new Engine();
    private timer?: number;
    private lastSave = Promise.resolve();

    constructor(
        private opened: ReadonlyMap<string, Blob>,
        readonly progress: Progress,
        private slot = new Slot(),
    ) {
        super();
        this.gather();
    }

    /** The subject's script and options, as a command takes them. */
    get args() {
        return this.subject ? [this.subject.script, ...this.subject.options.flat()] : [];
    }

    /** What a user's own files would call the script: its package, until it is changed. */
    get givenScript() {
        const { script = "", package: origin } = this.subject ?? {};
        return origin && !this.progress.edits.has(script) ? origin : script;
    }

    /** A file as it was before any change. */
    original(path: string) {
        return this.opened.get(path) ?? this.progress.unpacked.get(path);
    }

    pathsEndingIn(endings: string) {
        return [...this.files.keys()].filter((path) => hasEnding(path, endings)).sort();
    }

    /** Asks about files, and not about a round. */
    async ask<Name extends "text" | "table" | "cases">(name: Name, path: string) {
        return (await this.engine.ask(this.files, ["."], 0, name, { path })).result;
    }

    /** Finds the maps among the files, and takes one in hand. */
    async survey() {
        const { result, errors } = await this.engine.ask(
            new Map([...this.files].filter(([path]) => !this.progress.unpacked.has(path))),
            [this.progress.folder, ...this.settingOptions().flat()],
            ++this.mapVersion,
            "maps",
            {},
        );
        // Packages that were opened by themselves are no server.
        this.listing = { ...result, isServer: result.isServer && this.progress.folder !== "." };
        const same = result.maps.find((map) => JSON.stringify(map) === JSON.stringify(this.progress.choice));
        await this.choose(same ?? result.maps.find(({ script }) => hasEnding(script, "script")) ?? result.maps.at(0));
        this.troubles.unshift(
            ...errors.map((error) => (error.file === "." && result.maps.length === 0 ? NO_SCRIPT : error)),
        );
        this.announce("subject");
    }

    async switchTo(choice: MapChoice) {
        await this.choose(choice);
        this.announce("subject");
    }

    async changeSettings(settings: Settings) {
        this.progress.settings = settings;
        await this.survey();
    }

    /** The names of the maps in a package. */
    async mapsIn(contents: Blob) {
        const { result } = await this.engine.ask(new Map([["a.pk3", contents]]), ["."], ++this.mapVersion, "maps", {});
        return result.maps.map(({ name }) => name.toLowerCase());
    }

    /** A file that is there already is replaced, with its changes. */
    async add(files: ReadonlyMap<string, Blob>) {
        const { edits, unpacked } = this.progress;
        const opened = new Map(this.opened);
        for (const [path, contents] of files) {
            edits.delete(path);
            (unpacked.has(path) ? edits : opened).set(path, contents);
        }
        this.opened = opened;
        this.write([]);
        if (!this.subject || [...files.keys()].some((path) => hasEnding(path, MAP_ENDINGS))) {
            await this.survey();
        }
    }

    write(changes: [path: string, contents: Blob][]) {
        for (const [path, contents] of changes) {
            this.progress.edits.set(path, contents);
            this.progress.isDownloaded = false;
            this.mapVersion += hasEnding(path, MAP_ENDINGS) ? 1 : 0;
        }
        this.gather();
        this.announce("files");
    }

    /** Call it after a change to `progress`. Only the user's own work counts as a change, and not where they look. */
    keep(isChange = false) {
        this.slot.hasChange ||= isChange;
        this.setSaving("saving");
        clearTimeout(this.timer);
        const timer = (this.timer = window.setTimeout(() => {
            this.lastSave = this.lastSave
                .then(() => this.slot.save(this.opened, this.progress))
                .then(
                    () => {
                        this.setSaving(timer === this.timer ? "saved" : "saving");
                    },
                    () => {
                        this.setSaving("failed");
                    },
                );
        }, SAVE_DELAY_MS));
    }

    close() {
        this.engine.close();
    }

    private setSaving(saving: Saving) {
        this.saving = saving;
        this.dispatchEvent(new Event("saving"));
    }

    private announce(news: "files" | "subject") {
        this.version++;
        this.keep(news === "files");
        this.dispatchEvent(new Event(news));
    }

    private gather() {
        this.files = new Map([...this.opened, ...this.progress.unpacked, ...this.progress.edits]);
    }

    settingOptions() {
        const { dialect, config } = this.progress.settings;
        return (
            [
                ["--dialect", dialect],
                ["--config", config],
            ] as Options
        ).filter(([, value]) => value);
    }

    private async choose(choice: MapChoice | undefined) {
        this.progress.choice = choice ?? null;
        this.subject = null;
        this.troubles = [];
        try {
            this.subject = choice ? await this.load(choice) : null;
        } catch (error) {
            if (!(error instanceof Refusal)) {
                throw error;
            }
            this.troubles = error.troubles;
        }
    }

    private async load(choice: MapChoice): Promise<Subject> {
        const { result } = await this.engine.ask(
            this.files,
            [choice.script, ...choice.options.flat(), ...this.settingOptions().flat(), ...this.loneMapFor(choice)],
            ++this.mapVersion,
            "script",
            { folder: this.progress.folder },
        );
        const origin = result.origin && plainPath(result.origin);
        const script = result.packed ? this.unpack(result.file, origin, result.packed) : plainPath(result.file);
        const options = result.options.map(([option, value]): [string, string] => [
            option,
            option === "--map" ? plainPath(value) : value,
        ]);
        const implied: Options = result.dialect === "legacy" ? [] : [["--dialect", result.dialect]];
        return {
            name: result.name,
            script,
            label: plainPath(result.file),
            package: result.packed && origin,
            map: result.map && plainPath(result.map),
            options: [...options, ...(this.progress.settings.dialect ? [] : implied), ...this.settingOptions()],
        };
    }

    /** One script and one map that were opened together belong together, whatever their names. */
    private loneMapFor({ script }: MapChoice) {
        const [map, ...others] = this.pathsEndingIn(MAP_ENDINGS).filter((path) => !path.endsWith("_prefab.map"));
        const isPair =
            map &&
            others.length === 0 &&
            hasEnding(script, "script") &&
            [...this.opened.keys()].filter((path) => hasEnding(path, "script")).length === 1;
        return isPair && stem(map) !== stem(script) ? ["--map", map] : [];
    }

    private unpack(label: string, origin: string | null, text: FileText) {
        const beside = folderPart(origin ?? "") + baseName(label);
        const isCrowded = this.opened.has(beside) || this.listing.maps.length > 1;
        const path = isCrowded ? `${folderPart(origin ?? "")}${stem(origin ?? "new")}/${baseName(label)}` : beside;
        if (!this.files.has(path)) {
            this.progress.unpacked.set(path, encode(text));
            this.gather();
        }
        return path;
    }
}
