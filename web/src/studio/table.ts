// The form for a table of objectives. `new --from` judges it, and writes the files.
import { button, html, prose, refill } from "../common/dom.js";
import { Cancelled, Engine, type Files } from "./engine/engine.js";
import { folderPart } from "./paths.js";
import { type Section, type Table, newSection, setValue, textOf } from "./table-text.js";
import { details, errorCard, field, intro, select, sentence } from "./widgets.js";

interface TableTarget {
    /** Of the table among its map's files, or null if the form asks for a new map's name. */
    path: string | null;
    files(): Files;
    changed(): void;
    /** The table's text as its file has it. */
    bytesOf(text: string): Blob;
    written(files: [string, Blob][]): Promise<void>;
}

type Question = [key: string, label: string, answers: string | [value: string, label: string][], verb?: string];

const TABLE_PATH = ".table.ini";
const CHECK_DELAY_MS = 300;
const MOST_OBJECTIVES = 8;
const YES_OR_NO: Question[2] = [
    ["", "no"],
    ["yes", "yes"],
];

/** A text in place of answers is a hint for a box to type in. */
const ROUND: Question[] = [
    ["minutes", "Minutes", "20"],
    [
        "defender",
        "Who defends",
        [
            ["", "nobody: both attack"],
            ["axis", "Axis"],
            ["allies", "Allies"],
        ],
    ],
    ["axis_respawn", "Axis respawn, seconds", "usual"],
    ["allied_respawn", "Allied respawn, seconds", "usual"],
    ["summary", "One line about the round", ""],
];
const OBJECTIVE: Question[] = [
    ["verb", "What to do", ["destroy", "secure", "build", "capture", "escort"].map((verb) => [verb, verb])],
    [
        "team",
        "Who does it",
        [
            ["", "the attackers"],
            ["both", "both teams"],
            ["axis", "Axis"],
            ["allies", "Allies"],
        ],
    ],
    ["weight", "Points", "1"],
    ["after", "Only after", "other objectives"],
];
const MORE: Question[] = [
    ["text", "Text in the limbo menu", "one is made up"],
    ["title", "Name in announcements", ""],
    ["optional", "Optional", YES_OR_NO],
    ["spawn", "Spawn point that goes with it", "", "capture"],
    ["command_post", "Command post", YES_OR_NO, "build"],
    ["blocks", "Escort that it holds up", "", "build"],
];

export function firstTable(): Table {
    return {
        sections: [
            newSection("round", { minutes: "20" }),
            newSection("radio", { verb: "destroy", team: "both", weight: "2" }),
            newSection("flag", { verb: "capture", team: "both" }),
        ],
        below: [],
    };
}

export class TableForm {
    readonly element;
    private readonly name = html("input", { value: "my_map", autocapitalize: "off" });
    private readonly cards = html("div", { class: "stack" });
    private readonly verdict = html("div", { "aria-live": "polite" });
    private readonly engine = new Engine();
    private readonly controls = new Map<Section, Map<string, HTMLElement>>();
    private timer?: number;
    /** The form has changed since the script was written. */
    isUnwritten = false;

    constructor(
        private readonly table: Table,
        private readonly target: TableTarget,
    ) {
        this.name.addEventListener("input", () => {
            this.checkSoon();
        });
        this.element = html(
            "div",
            { class: "page" },
            intro(
                "The round as a table",
                "Say what the objectives are. etscript writes the script, its entities, texts, tests and rules. A team " +
                    "that has all its objectives wins at once. When time runs out the defender wins, or else the team with " +
                    "more points.",
            ),
            target.path === null && html("div", { class: "row form" }, field("The map's name", this.name)),
            this.cards,
            html(
                "div",
                { class: "decision" },
                this.verdict,
                button(
                    target.path === null ? "Write the script" : "Write the script again",
                    () => void this.write(false),
                    { class: "primary" },
                ),
            ),
        );
        this.draw();
        this.checkSoon();
    }

    close() {
        clearTimeout(this.timer);
        this.engine.close();
    }

    private draw() {
        const { sections } = this.table;
        const objectives = sections.filter(
            ({ title }) => title.typed?.value !== "round" && title !== this.roundSection()?.title,
        );
        const round = this.roundSection();
        this.controls.clear();
        refill(
            this.cards,
            round &&
                html(
                    "fieldset",
                    {},
                    html("legend", {}, "The round"),
                    html(
                        "div",
                        { class: "row form" },
                        ROUND.map((question) => this.ask(round, question)),
                    ),
                ),
            objectives.map((section, index) => this.objectiveCard(section, index)),
            objectives.length < MOST_OBJECTIVES &&
                html(
                    "div",
                    {},
                    button("Add an objective", () => {
                        const added = newSection(`objective${objectives.length + 1}`, {
                            verb: "destroy",
                            team: round?.entries.get("defender")?.value ? "" : "both",
                        });
                        sections.push(added);
                        this.change(true);
                        this.controls.get(added)?.get("")?.focus();
                    }),
                ),
        );
    }

    private roundSection() {
        return this.table.sections.find(({ title }) => title.value === "round");
    }

    private objectiveCard(section: Section, index: number) {
        const valueOf = (key: string) => section.entries.get(key)?.value.toLowerCase();
        const more = MORE.filter(([key, , , verb]) => !verb || verb === valueOf("verb") || valueOf(key));
        const rest = details(
            "More",
            html(
                "div",
                { class: "row form" },
                more.map((question) => this.ask(section, question)),
            ),
        );
        rest.open = more.some(([key]) => valueOf(key));
        return html(
            "fieldset",
            {},
            html("legend", {}, `Objective ${index + 1}`),
            html(
                "div",
                { class: "row form" },
                [["", "Name", ""] as Question, ...OBJECTIVE].map((question) => this.ask(section, question)),
                button(
                    "Remove",
                    () => {
                        this.table.sections.splice(this.table.sections.indexOf(section), 1);
                        this.change(true);
                    },
                    { "aria-label": `Remove objective ${index + 1}` },
                ),
            ),
            rest,
        );
    }

    private ask(section: Section, [asked, label, answers]: Question) {
        const key = asked === "allied_respawn" && section.entries.has("allies_respawn") ? "allies_respawn" : asked;
        const value = key ? (section.entries.get(key)?.value ?? "") : section.title.value;
        const control =
            typeof answers === "string"
                ? html("input", { value, placeholder: answers, autocapitalize: "off" })
                : select(
                      answers.some(([each]) => each === value.toLowerCase()) || value === "no"
                          ? answers
                          : [[value.toLowerCase(), value], ...answers],
                      value.toLowerCase(),
                  );
        control.addEventListener(control instanceof HTMLInputElement ? "input" : "change", () => {
            if (key) {
                setValue(section, key, control.value.trim());
            } else {
                section.title.value = control.value.trim();
            }
            this.change(key === "verb");
            this.controls.get(section)?.get(key)?.focus();
        });
        this.controls.set(section, (this.controls.get(section) ?? new Map<string, HTMLElement>()).set(key, control));
        return field(label, control, `of-${key || "name"}`);
    }

    private change(isReshaped: boolean) {
        if (isReshaped) {
            this.draw();
        }
        this.target.changed();
        this.isUnwritten = true;
        this.checkSoon();
    }

    private checkSoon() {
        clearTimeout(this.timer);
        this.timer = window.setTimeout(() => void this.check(), CHECK_DELAY_MS);
    }

    private async check() {
        const printed = await this.generate(["--force"]);
        if (this.target.path && printed?.outcome.written.some(([path]) => path !== this.target.path)) {
            refill(this.verdict, html("p", { class: "notice warning" }, "The files do not match this table yet."));
        }
    }

    /** It shows what is wrong, and then gives nothing. */
    private async generate(options: string[]) {
        const { text, owners } = textOf(this.table);
        const path = this.target.path ?? TABLE_PATH;
        const files = new Map(this.target.files()).set(path, this.target.bytesOf(text));
        this.element.querySelectorAll("[aria-invalid]").forEach((each) => {
            each.removeAttribute("aria-invalid");
        });
        try {
            const printed = await this.engine.run(files, [
                "new",
                "--json",
                "--from",
                path,
                ...options,
                "--",
                folderPart(path) || this.name.value.trim(),
            ]);
            const faults = printed.all("diagnostic");
            refill(
                this.verdict,
                faults.map(({ file, line, message }) => {
                    const [section, key = ""] = file === path ? (owners.get(line) ?? []) : [];
                    const control = section && this.controls.get(section)?.get(key);
                    (file === null ? this.name : control)?.setAttribute("aria-invalid", "true");
                    return html(
                        "p",
                        { class: "notice error" },
                        section ? `${section.title.value}: ` : file && file !== path && `${file}: `,
                        prose(sentence(message), false),
                    );
                }),
                faults.some(({ message }) => message.includes("--force")) &&
                    button("Replace it, and keep a backup", () => void this.write(true)),
            );
            return printed.isUnusable ? undefined : printed;
        } catch (error) {
            refill(this.verdict, !(error instanceof Cancelled) && errorCard(error));
            return undefined;
        }
    }

    async write(isForced: boolean) {
        clearTimeout(this.timer);
        const printed = await this.generate(isForced ? ["--force"] : []);
        if (printed) {
            this.isUnwritten = false;
            await this.target.written(printed.outcome.written);
            refill(
                this.verdict,
                html(
                    "p",
                    { class: "notice good" },
                    printed.outcome.written.length > 0
                        ? "Written. What you wrote below each stamp is kept."
                        : "The files already match the table.",
                ),
                printed
                    .all("idle")
                    .map(({ handler }) =>
                        html("p", { class: "notice warning" }, prose(`Nothing calls your \`${handler}\` any more.`)),
                    ),
            );
        }
    }
}
