// The Server log tab: who won the match that a server has logged.
import { type Children, button, html, prose, table } from "../common/dom.js";
import { clock, outcomeName } from "../common/words.js";
import type { Engine } from "./engine/engine.js";
import { picker } from "./opening.js";
import { baseName } from "./paths.js";
import type { Records } from "./protocol.js";
import { type Host, Job, type Pane, card, details, errorCard, field, intro } from "./widgets.js";

const HOW = {
    script: "by the script",
    timelimit: "as time ran out",
    wipeout: "by a wipe-out",
    error: "the server stopped",
    running: "no end",
};

function headlineOf({ winner, winner_name: name }: Records["match"]) {
    return winner === null
        ? "No winner is named"
        : winner === "draw"
          ? "The match is a draw"
          : `${name ?? winner} wins the match`;
}

function wideTable(headings: string[], rows: Children[]) {
    return html("div", { class: "wide-table" }, table(headings, rows));
}

export function matchPane(host: Host, signal: AbortSignal): Pane & { read(path: string): void } {
    const { work } = host;
    const job = new Job(work, signal);
    const teams = ["first", "second"].map((place) => html("input", { size: 10, "aria-label": `The ${place} team` }));
    const rounds = html("input", { size: 8, placeholder: "all, or 3-6" });
    const logs = html("div", { class: "row" });

    /** The log may have any of the maps. */
    const scripts = () =>
        work.listing.isServer
            ? [work.progress.folder, ...work.settingOptions().flat()]
            : work.listing.maps.length === 1
              ? work.args
              : [...new Set(work.listing.maps.map(({ script }) => script)), ...work.settingOptions().flat()];

    const watch = async (engine: Engine, log: string, number: number) => {
        const [script, ...options] = work.args;
        const printed = await engine.run(work.files, [
            "import",
            "--json",
            log,
            "--round",
            String(number),
            "--script",
            script,
            ...options,
        ]);
        const events = printed.orRefuse().last("import")?.events ?? "";
        host.watch({ events, title: `Round ${number} of ${baseName(log)}` });
    };

    const watchButton = (engine: Engine, log: string, load: Records["load"] | undefined) =>
        load?.round && load.map.toLowerCase() === work.subject?.name.toLowerCase()
            ? button(
                  "Watch",
                  () => {
                      watch(engine, log, Number(load.round)).catch((error: unknown) => {
                          job.show(errorCard(error));
                      });
                  },
                  { class: "link" },
              )
            : null;

    const loadsOf = async (engine: Engine, log: string) =>
        (await engine.run(work.files, ["import", "--json", log]))
            .orRefuse()
            .all("load")
            .filter(({ round }) => round);

    const listRounds = async (engine: Engine, log: string): Promise<Children> => {
        const loads = await loadsOf(engine, log);
        const lacking = new Set(
            loads
                .map(({ map }) => map)
                .filter((map) => !work.listing.maps.some(({ name }) => name.toLowerCase() === map.toLowerCase())),
        );
        return [
            card(
                "",
                loads.length > 0 ? "The rounds in this log" : "This log has no round",
                loads.length > 0 &&
                    wideTable(
                        ["Round", "Map", "Length", ""],
                        loads.map((load) => [
                            String(load.round),
                            load.map,
                            clock(load.ms),
                            watchButton(engine, log, load),
                        ]),
                    ),
                lacking.size > 0 &&
                    html(
                        "p",
                        {},
                        `To learn who won, drop the .pk3 or the script of ${[...lacking].join(", ")} here, or the server's folder.`,
                    ),
            ),
        ];
    };

    const judge = async (engine: Engine, log: string): Promise<Children> => {
        const names = teams.map(({ value }, index) => value.replaceAll(",", " ").trim() || `Team ${"AB"[index]}`);
        const args = [
            "match",
            ...scripts(),
            log,
            ...(teams.some(({ value }) => value) ? ["--teams", names.join(",")] : []),
            ...(rounds.value.trim() ? ["--round", rounds.value.replaceAll(" ", "")] : []),
        ];
        const printed = await engine.run(work.files, [...args, "--json"]);
        const match = printed.last("match");
        if (!match) {
            return [errorCard(printed.outcome.errors), ...(await listRounds(engine, log))];
        }
        const loads = await loadsOf(engine, log);
        return [
            card(
                `${match.winner === null ? "unsure" : "good"} verdict`,
                headlineOf(match),
                match.doubts.map(({ line, message }) =>
                    html("p", {}, `Line ${line} of the log: `, prose(message, false)),
                ),
                wideTable(
                    ["Round", "Map", "Attacking", "Winner", "Time", ""],
                    printed.all("result").map((result) => {
                        const load = loads.find(({ line }) => line === result.log_line);
                        return [
                            String(result.round),
                            load?.map,
                            result.attackers,
                            outcomeName(result.winner),
                            `${clock(result.clock_ms)}, ${HOW[result.reason]}`,
                            watchButton(engine, log, load),
                        ];
                    }),
                ),
            ),
            details("How it was decided", html("pre", {}, (await engine.run(work.files, args)).text)),
        ];
    };

    const read = (log: string) => {
        listLogs();
        job.start("Replaying the log's rounds…", null, (engine) => (work.subject ? judge : listRounds)(engine, log));
    };
    const listLogs = () => {
        logs.replaceChildren(
            ...work
                .pathsEndingIn("log txt")
                .filter((path) => /log/i.test(baseName(path)))
                .slice(0, 20)
                .map((path) =>
                    button(`Read ${path}`, () => {
                        read(path);
                    }),
                ),
        );
    };
    return {
        element: html(
            "div",
            { class: "page" },
            intro(
                "Who won the match?",
                "Drop a server's game log or console log here. Each round in it is played again with the script, and " +
                    "compared with the log.",
            ),
            html(
                "div",
                { class: "row form" },
                picker(
                    "Choose a log…",
                    "file",
                    (files) => {
                        host.take(files);
                    },
                    "primary",
                ),
                field("First to attack", teams[0]),
                field("Other team", teams[1]),
                field("Rounds", rounds),
            ),
            logs,
            job.element,
        ),
        read,
        shown: listLogs,
        close: () => {
            job.close();
        },
    };
}
