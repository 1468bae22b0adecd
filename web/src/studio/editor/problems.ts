// The list of what `check` finds. It is made again after each change.
import type { Action } from "@codemirror/lint";
import { button, html, prose, refill } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { Cancelled, Engine, type Files, type Printed } from "../engine/engine.js";
import { explain } from "../explain.js";
import { baseName, plainPath } from "../paths.js";
import type { Records } from "../protocol.js";
import { errorCard, select, sentence } from "../widgets.js";
import type { Work } from "../work.js";

type Problem = Records["diagnostic"];

export interface ProblemsHost {
    goTo(path: string, line: number, column: number): void;
    fixesFor(path: string, line: number, code: string | null): { name: Action["name"]; apply: () => void }[];
    /** Gets the number of errors and warnings, and whether there is an error. */
    counted(count: number, isGrave: boolean): void;
}

const CHECK_DELAY_MS = 200;
const MOST_LISTED = 300;
const SEVERITIES = ["error", "warning", "note"] as const;

export class Problems {
    readonly element;
    private readonly heading = html("h2", { role: "status" });
    private readonly list = html("div", { class: "problem-list" });
    private readonly engine = new Engine();
    private own?: Printed;
    /** Of all the files; the subject's script is left to `own`, which is quicker and has its changes. */
    private all?: { printed: Printed; files: Files };
    private isOfFolder;
    private timer?: number;

    constructor(
        private readonly work: Work,
        private readonly host: ProblemsHost,
        signal: AbortSignal,
    ) {
        const { maps, isServer } = work.listing;
        this.isOfFolder = isServer || !work.subject;
        const scope =
            work.subject &&
            (isServer || maps.length > 1) &&
            select(
                [
                    ["map", "This map"],
                    ["folder", isServer ? "The whole server" : `All ${maps.length} maps`],
                ],
                this.isOfFolder ? "folder" : "map",
                (value) => {
                    this.isOfFolder = value === "folder";
                    void this.check();
                },
            );
        if (scope) {
            scope.setAttribute("aria-label", "What to check");
        }
        this.element = html(
            "aside",
            { class: "problems", "aria-label": "Problems" },
            html("div", { class: "bar" }, this.heading, scope),
            this.list,
        );
        work.addEventListener(
            "files",
            () => {
                clearTimeout(this.timer);
                this.element.classList.add("stale");
                this.timer = window.setTimeout(() => void this.check(), CHECK_DELAY_MS);
            },
            { signal },
        );
        void this.check();
    }

    draw() {
        const { subject } = this.work;
        const all = this.isOfFolder ? this.all?.printed : undefined;
        const runs = [this.own, all].filter((run) => run !== undefined);
        if (runs.length === 0) {
            return;
        }
        const own = this.own?.all("diagnostic") ?? [];
        const isKnown = ({ file, line, message }: Problem) =>
            plainPath(file ?? "") === subject?.label ||
            own.some(
                (each) =>
                    each.line === line &&
                    each.message === message &&
                    baseName(each.file ?? "") === baseName(file ?? ""),
            );
        const found = [...own, ...(all?.all("diagnostic").filter((each) => !isKnown(each)) ?? [])];
        const bySeverity = SEVERITIES.map((severity) => found.filter((each) => each.severity === severity));
        const [errors, warnings] = bySeverity.map(({ length }) => length);
        const unusable = runs.find((run) => run.isUnusable);
        const isUnusable = unusable !== undefined;
        const counts = SEVERITIES.flatMap((severity, index) =>
            bySeverity[index].length > 0 ? [counted(bySeverity[index].length, severity)] : [],
        );
        this.heading.textContent = counts.join(", ") || (isUnusable ? "Not all could be checked" : "Nothing found");
        this.host.counted(errors + warnings + (isUnusable ? 1 : 0), errors > 0 || isUnusable);
        refill(
            this.list,
            unusable && errorCard(unusable.outcome.errors),
            found.length === 0 &&
                !isUnusable &&
                html(
                    "p",
                    { class: "faint" },
                    "No line stops the server or does nothing. To try every order of play, go to Verify.",
                ),
            !this.isOfFolder &&
                !this.work.subject?.map &&
                html(
                    "p",
                    { class: "faint" },
                    "There is no map, so names of entities are not checked. Drop its .bsp, .pk3, .map or .ent here.",
                ),
            html(
                "ul",
                {},
                bySeverity
                    .flat()
                    .slice(0, MOST_LISTED)
                    .map((each) => this.row(each)),
            ),
            found.length > MOST_LISTED && html("p", {}, `And ${found.length - MOST_LISTED} more.`),
        );
    }

    close() {
        clearTimeout(this.timer);
        this.engine.close();
    }

    private async check() {
        const { work } = this;
        const { version } = work;
        if (this.engine.isBusy) {
            this.engine.cancel();
        }
        this.element.classList.add("stale");
        this.heading.textContent ||= "Checking…";
        this.engine.onProgress = (file) => {
            if (this.isOfFolder) {
                this.heading.textContent = `Checking ${file}…`;
            }
        };
        const { unpacked, folder } = work.progress;
        const others = new Map([...work.files].filter(([path]) => !unpacked.has(path)));
        const isOutdated =
            [...others].some(
                ([path, contents]) => path !== work.subject?.script && this.all?.files.get(path) !== contents,
            ) || !this.all;
        try {
            this.own = work.subject ? await this.engine.run(work.files, ["check", "--json", ...work.args]) : undefined;
            if (this.isOfFolder && isOutdated) {
                this.all = undefined;
                this.draw();
                this.heading.textContent = "Checking…";
                const printed = await this.engine.run(others, [
                    "check",
                    "--json",
                    folder,
                    ...work.settingOptions().flat(),
                ]);
                this.all = { printed, files: others };
            }
            this.element.classList.toggle("stale", version !== work.version);
            this.draw();
        } catch (error) {
            if (!(error instanceof Cancelled)) {
                this.heading.textContent = "Not checked";
                refill(this.list, errorCard(error));
            }
        }
    }

    private row({ file, line, column, severity, code, message, note, repeats }: Problem) {
        const path = plainPath(file ?? "");
        const isOwn = path === this.work.subject?.script;
        const place = [!isOwn && path, line > 0 && `line ${line}`].filter(Boolean).join(", ");
        return html(
            "li",
            { class: severity },
            html(
                "div",
                { class: "where" },
                html("strong", {}, severity),
                button(
                    place,
                    () => {
                        this.host.goTo(path, line, column);
                    },
                    { class: "link" },
                ),
                code &&
                    button(html("small", {}, code), () => void explain(code), {
                        class: "link code",
                        title: "Explain this",
                    }),
            ),
            html("p", {}, isOwn ? prose(sentence(message)) : sentence(message)),
            note && html("p", { class: "faint" }, note.line > 0 && `Line ${note.line}: `, note.message),
            repeats && html("p", { class: "faint" }, `The same in ${counted(repeats.length, "more place")}.`),
            html(
                "div",
                { class: "row" },
                this.host.fixesFor(path, line, code).map(({ name, apply }) => button(name, apply)),
            ),
        );
    }
}
