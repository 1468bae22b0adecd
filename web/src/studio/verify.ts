// The Verify tab: the search for a fault, and the tests.
import { type Children, button, copyButton, html, lineLink, paragraphs, prose } from "../common/dom.js";
import { counted } from "../common/words.js";
import type { Printed } from "./engine/engine.js";
import { explain } from "./explain.js";
import { plainPath, stem } from "./paths.js";
import type { Records } from "./protocol.js";
import { type Host, Job, type Pane, card, details, errorCard, field, intro, select, sentence } from "./widgets.js";

const TONES = { verified: "good", violated: "bad", incomplete: "unsure" };

export function timeChooser() {
    return select(
        [
            ["30", "30 seconds"],
            ["120", "2 minutes"],
            ["600", "10 minutes"],
        ],
        "30",
    );
}

export function logDetails(events: string) {
    return (
        events &&
        details(
            "The event log that shows it",
            html("pre", {}, events),
            copyButton("Copy", () => events),
        )
    );
}

/** Its first words are the verdict. */
export function verdictCard(tone: string, message: string) {
    const [, title = message, rest = ""] = /^(.*?)[:.] (.*)$/s.exec(message) ?? [];
    return card(`${tone} verdict`, prose(title), rest && paragraphs(sentence(rest)));
}

function findingCard(host: Host, { title, code, line, message, cure, events, ms }: Records["finding"]) {
    return card(
        "bad",
        prose(title),
        paragraphs(sentence(message)),
        html("p", {}, html("b", {}, "What to do: "), prose(sentence(cure))),
        html(
            "div",
            { class: "row" },
            button(
                "Watch it on the map",
                () => {
                    host.watch({ events, title, text: message, ms: ms || undefined });
                },
                { class: "primary" },
            ),
            button("Explain", () => void explain(code)),
            line > 0 && lineLink(line, `Go to line ${line}`),
        ),
        logDetails(events),
    );
}

function verdictOf(host: Host, printed: Printed): Children {
    const { verdict = "incomplete", message = "" } = printed.last("verdict") ?? {};
    const summary = printed.last("summary");
    const list = (lines: string[]) =>
        html(
            "ul",
            {},
            lines.map((line) => html("li", {}, prose(line))),
        );
    return [
        verdictCard(TONES[verdict], message),
        printed
            .all("diagnostic")
            .map(({ severity, line, message: text }) =>
                html("p", { class: `notice ${severity}` }, line > 0 && `Line ${line}: `, text),
            ),
        printed.all("finding").map((finding) => findingCard(host, finding)),
        summary &&
            card(
                "",
                "Who can win",
                list(summary.winners),
                summary.unreached.length > 0 &&
                    details(
                        `${counted(summary.unreached.length, "handler")} never reached`,
                        html(
                            "ul",
                            {},
                            summary.unreached.map(({ handler, line }) => html("li", {}, lineLink(line, handler))),
                        ),
                    ),
                details("What was searched", list(summary.model)),
            ),
    ];
}

function testResults(host: Host, printed: Printed): Children {
    const { passed = 0, failed = 0 } = printed.orRefuseIfEmpty("test").last("summary") ?? {};
    const watch = async ({ file, line, title }: Records["test"]) => {
        const path = plainPath(file);
        const cases = await host.work.ask("cases", path);
        host.watch({ events: (cases.find((each) => each.line === line) ?? cases[0]).events, title, path });
    };
    const rows = (isPassed: boolean) =>
        printed
            .all("test")
            .filter(({ outcome }) => (outcome === "passed") === isPassed)
            .map((test) =>
                html(
                    "li",
                    { class: "row" },
                    html("span", {}, `${isPassed ? "✓" : "✕"} ${test.title}`),
                    test.outcome !== "unusable" && button("Watch", () => void watch(test), { class: "link" }),
                ),
            );
    return [
        card(
            failed > 0 ? "bad" : "good",
            `${passed} passed, ${failed} failed`,
            html("ul", { class: "bare" }, rows(false)),
            printed.all("diagnostic").map(({ file, line, message }) =>
                html(
                    "p",
                    {},
                    button(
                        `${plainPath(file ?? "")}, line ${line}`,
                        () => {
                            host.showLine(line, plainPath(file ?? ""));
                        },
                        { class: "link" },
                    ),
                    `: ${message}`,
                ),
            ),
            passed > 0 && details("Those that passed", html("ul", { class: "bare" }, rows(true))),
        ),
        printed.isUnusable && errorCard(printed.outcome.errors),
    ];
}

export function verifyPane(host: Host, signal: AbortSignal): Pane {
    const { work } = host;
    const search = new Job(work, signal);
    const tests = new Job(work, signal);
    const seconds = timeChooser();
    const rulesPlace = html("span");
    let rules = select([], "");
    const verify = () => {
        const [script, ...options] = work.args;
        search.start("Trying every order and timing of plays…", Number(seconds.value), async (engine) =>
            verdictOf(
                host,
                (
                    await engine.run(work.files, [
                        "verify",
                        "--json",
                        "--max-seconds",
                        seconds.value,
                        script,
                        ...(rules.value ? [rules.value] : []),
                        ...options,
                    ])
                ).orRefuse(),
            ),
        );
    };
    const test = () => {
        // With several maps, each test's own `script` line must count.
        const subject = work.listing.maps.length > 1 ? [] : work.args;
        tests.start("Running the tests…", null, async (engine) =>
            testResults(host, await engine.run(work.files, ["test", "--json", ...subject, "."])),
        );
    };
    const shown = () => {
        const paths = work.pathsEndingIn("rules");
        const own = paths.find((path) => stem(path) === stem(work.subject?.script ?? ""));
        if (rules.length !== paths.length + 1) {
            rules = select(
                [["", "the built-in rules"], ...paths.map((path): [string, string] => [path, `those and ${path}`])],
                own ?? "",
            );
            rulesPlace.replaceChildren(field("Rules", rules));
        }
    };
    work.addEventListener("files", shown, { signal });
    return {
        element: html(
            "div",
            { class: "page" },
            intro(
                "Can any order of plays break the round?",
                "This looks for an ending that gets lost, a wrong winner, a stop of the server, and a team that cannot " +
                    "win or spawn. You can watch each fault on the map.",
            ),
            html(
                "div",
                { class: "row form" },
                button("Verify", verify, { class: "primary" }),
                rulesPlace,
                field("Stop after", seconds),
            ),
            search.element,
            intro(
                "Tests",
                "A test is a round with its expected result. Play one, and choose “Save as a test” in its event log.",
            ),
            html("div", { class: "row" }, button("Run the tests", test)),
            tests.element,
        ),
        shown,
        close: () => {
            search.close();
            tests.close();
        },
    };
}
