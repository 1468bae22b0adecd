// The frame of the page: its header, which piece of work is open, and where dropped files go.
import { type Children, button, html, refill } from "../common/dom.js";
import { switchTheme } from "../common/theme.js";
import { Desk } from "./desk.js";
import { Cancelled, Engine, Refusal } from "./engine/engine.js";
import type { Picked } from "./opening.js";
import { baseName, hasEnding, stem } from "./paths.js";
import { asPartOf, folderOf, hasScript, loose } from "./picked.js";
import type { MapChoice } from "./protocol.js";
import { offerDownloads } from "./saving.js";
import { askForSettings } from "./settings.js";
import { type Shelved, Slot, filesOf } from "./shelf.js";
import { startPage } from "./start.js";
import { TableForm, firstTable } from "./table.js";
import { type Host, errorCard, select } from "./widgets.js";
import { Work, newProgress } from "./work.js";

const SAVING = {
    saved: "Kept in this browser",
    saving: "Keeping…",
    failed: "This browser cannot keep your work: download it",
};

const LOG_ENDINGS = "log txt";

export class Studio {
    private readonly title = html("div", { class: "title" });
    private readonly nav = html("nav");
    private readonly tools = html("div", { class: "row" });
    private readonly saving = html("small", { class: "saving" });
    private readonly notice = html("div", { class: "page-notice" });
    private readonly main = html("main");
    readonly elements = [
        html(
            "header",
            {},
            html(
                "h1",
                {},
                button(
                    ["etscript ", html("span", {}, "studio")],
                    () => {
                        this.showStart();
                    },
                    { title: "To the first page" },
                ),
            ),
            this.title,
            this.nav,
            this.tools,
        ),
        this.notice,
        this.main,
    ];
    private readonly engine = new Engine();
    private work?: Work;
    private desk?: Desk;
    private form?: { form: TableForm; isChanged: boolean };

    /** Whether closing the page now would lose anything. */
    get hasUnkeptWork() {
        const { work } = this;
        return (
            Boolean(this.form?.isChanged) ||
            (work !== undefined &&
                work.saving !== "saved" &&
                (!work.progress.isDownloaded || [...work.progress.rounds.values()].flat().some(({ events }) => events)))
        );
    }

    showStart() {
        if (this.leave()) {
            this.showPage(
                startPage({
                    open: (files) => {
                        this.attempt(files.then((picked) => this.take(picked)));
                    },
                    make: (files) => {
                        this.attempt(files.then((made) => this.openMade(made)));
                    },
                    fillInTable: () => {
                        this.showForm();
                    },
                    resume: (shelved) => {
                        this.attempt(this.resume(shelved));
                    },
                }),
            );
        }
    }

    async resume(shelved: Shelved) {
        const files = await filesOf(shelved.id);
        await this.open(new Work(files ?? new Map(), shelved, new Slot(shelved, files)));
    }

    attempt(job: Promise<unknown>) {
        this.main.setAttribute("aria-busy", "true");
        refill(this.notice);
        job.catch((error: unknown) => {
            this.complain(error);
        }).finally(() => {
            this.main.removeAttribute("aria-busy");
        });
    }

    showLine(line: number, path = this.work?.subject?.script ?? "") {
        this.desk?.bringUp(this.desk.editor);
        void this.desk?.editor.open(path, line);
    }

    offerDownloads() {
        if (this.work && !document.querySelector("dialog")) {
            offerDownloads(this.work);
        }
    }

    async take(files: Picked) {
        const { work } = this;
        const table = hasScript(files) ? undefined : loose(files, "ini");
        if (files.size === 0) {
            throw new Error("There is no file in this. If it is inside a .zip, open the .zip itself.");
        }
        if (this.desk?.pane.take?.(files)) {
            return;
        }
        if (table) {
            const made = await this.engine.run(files, ["new", "--from", table, "--", stem(table)]);
            await this.openMade(new Map(made.orRefuse().outcome.written));
            return;
        }
        const joining = work && (await asPartOf(work, files));
        if (joining) {
            await this.join(work, joining);
            return;
        }
        // A log that came first is about the map or the server that comes now.
        const earlier: Picked = new Map(work && !work.subject ? work.files : []);
        const all = new Map([...earlier, ...files]);
        const folder = folderOf(files);
        const title =
            folder === "." ? (loose(files, "script") ?? loose(files, "pk3") ?? baseName([...files.keys()][0])) : folder;
        await this.open(new Work(all, newProgress(title, folder)));
        await this.follow(
            loose(files, "events"),
            loose(files, hasScript(files) ? "log" : LOG_ENDINGS) ?? loose(earlier, LOG_ENDINGS),
        );
    }

    private async join(work: Work, files: Picked) {
        const paths = [...files.keys()];
        const edited = paths.filter((path) => work.progress.edits.has(path));
        if (
            edited.length > 0 &&
            !confirm(`Replace ${edited.join(", ")}? What you have changed in it here will be lost.`)
        ) {
            return;
        }
        const only = (endings: string) => (paths.length === 1 && hasEnding(paths[0], endings) ? paths[0] : undefined);
        const config = only("cfg config");
        await work.add(files);
        if (config) {
            await work.changeSettings({ ...work.progress.settings, config });
        }
        if (work.troubles.length === 0) {
            this.tell(
                "good",
                config
                    ? `The round now has the settings of ${config}. “Game” changes that.`
                    : `Added ${paths.length === 1 ? paths[0] : `${paths.length} files`}.`,
            );
        }
        await this.follow(only("events"), only(LOG_ENDINGS));
    }

    private async follow(events: string | undefined, log: string | undefined) {
        const { desk, work } = this;
        if (log) {
            refill(this.notice);
            desk?.bringUp(desk.match);
            desk?.match.read(log);
        } else if (events && work?.subject) {
            refill(this.notice);
            const [round] = await work.ask("cases", events);
            this.watch({ events: round.events, title: round.title ?? events, path: events });
        }
    }

    private watch(round: Parameters<Host["watch"]>[0]) {
        this.desk?.bringUp(this.desk.play);
        void this.desk?.play?.watch(round);
    }

    private show(notice: HTMLElement) {
        refill(
            this.notice,
            notice,
            button("Close", () => {
                refill(this.notice);
            }),
        );
    }

    private tell(tone: string, ...news: Children) {
        this.show(html("p", { class: `notice ${tone}`, role: "status" }, ...news));
    }

    private complain(error: unknown) {
        if (!(error instanceof Cancelled)) {
            this.show(errorCard(error));
        }
    }

    /** Fails if the user would rather stay. */
    private leave() {
        const isLost = this.form?.isChanged ?? (this.work?.saving === "failed" && this.hasUnkeptWork);
        if (isLost && !confirm("What you have changed here will be lost. Go on?")) {
            return false;
        }
        this.desk?.close();
        this.work?.close();
        this.form?.form.close();
        this.desk = this.work = this.form = undefined;
        return true;
    }

    private showPage(page: HTMLElement) {
        document.title = "etscript studio";
        [this.title, this.nav, this.notice].forEach((part) => {
            refill(part);
        });
        refill(this.tools, this.themeButton());
        refill(this.main, page);
    }

    private themeButton() {
        return button("◐", switchTheme, { "aria-label": "Light or dark", title: "Light or dark" });
    }

    private showForm() {
        const open = {
            isChanged: false,
            form: new TableForm(firstTable(), {
                path: null,
                files: () => new Map(),
                bytesOf: (text) => new Blob([text]),
                changed: () => {
                    open.isChanged = true;
                },
                written: (files) => {
                    open.isChanged = false;
                    return this.openMade(new Map(files));
                },
            }),
        };
        this.form = open;
        this.showPage(open.form.element);
    }

    private openMade(files: Picked) {
        const folder = folderOf(files);
        return this.open(new Work(files, { ...newProgress(folder, folder), isMade: true, isDownloaded: false }));
    }

    private async open(work: Work) {
        if (!this.leave()) {
            return;
        }
        this.work = work;
        work.addEventListener("subject", () => {
            this.showDesk(work);
        });
        work.addEventListener("saving", () => {
            if (work === this.work) {
                this.saving.textContent = SAVING[work.saving];
                this.saving.classList.toggle("error", work.saving === "failed");
            }
        });
        try {
            await work.survey();
        } catch (error) {
            if (work === this.work) {
                this.showStart();
            }
            throw error;
        }
    }

    private showDesk(work: Work) {
        this.desk?.close();
        const desk = (this.desk = new Desk(
            {
                work,
                showLine: (line, path) => {
                    this.showLine(line, path);
                },
                watch: (round) => {
                    this.watch(round);
                },
                take: (files) => {
                    this.attempt(files.then((picked) => this.take(picked)));
                },
                tell: (tone, ...news) => {
                    this.tell(tone, ...news);
                },
            },
            work.progress.tab,
        ));
        const { maps } = work.listing;
        const chooser = select(
            maps.map((map, index) => [String(index), labelOf(map, maps)]),
            String(maps.findIndex((map) => map === work.progress.choice)),
            (index) => {
                this.attempt(work.switchTo(maps[Number(index)]));
            },
        );
        chooser.setAttribute("aria-label", "Map");
        document.title = `${work.subject?.name ?? work.progress.title}: etscript studio`;
        refill(
            this.title,
            maps.length > 1 ? chooser : html("b", {}, work.subject?.name ?? work.progress.title),
            work.subject &&
                html("small", {}, work.subject.map ? `with ${baseName(work.subject.map)}` : "without a map"),
        );
        refill(this.nav, desk.tabs.bar);
        refill(
            this.tools,
            this.saving,
            button("Open…", () => {
                this.showStart();
            }),
            button(
                "Download…",
                () => {
                    this.offerDownloads();
                },
                { title: "Ctrl+S" },
            ),
            button(
                "Game…",
                () => {
                    askForSettings(work, (job) => {
                        this.attempt(job);
                    });
                },
                { title: "The game or mod, and a server's settings" },
            ),
            this.themeButton(),
        );
        refill(this.main, desk.tabs.stage);
        refill(this.notice);
        if (work.troubles.length > 0) {
            this.complain(new Refusal(work.troubles));
        }
        desk.pane.shown?.();
    }
}

function labelOf({ name, script }: MapChoice, all: MapChoice[]) {
    return all.some((other) => other.name === name && other.script !== script) ? `${name} (${script})` : name;
}
