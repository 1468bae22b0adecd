"""Compares `run --trace --json` with what the game's own code did, action for action.

The cases in tests/conformance/ were recorded from ET: Legacy (commit a8e5f85), run without players
or geometry. A case starts with "=== NAME: ARGUMENTS", and each of its files with "--- FILE"; a file
marked "(escaped)" is one line with backslash escapes. The file `expected` has these lines:

    MS handler SCRIPTNAME EVENT [PARAMETERS]
    MS action SCRIPTNAME ACTION
    MS refused
    result MS REASON WINNER, and unless that is an error, all state that is not zero:
    accum SCRIPTNAME INDEX VALUE, globalaccum INDEX VALUE, objective NUMBER TEAM STATUS,
    timelimit MINUTES, respawn AXIS_MS ALLIES_MS

or just "does not load". Letter case and bytes beyond ASCII are ignored.
"""

import re

from harness import ROOT, CliTest, main

STEPS = {
    "handler": "{ms} handler {entity} {event} {params}",
    "action": "{ms} action {entity} {action}",
    "refused": "{ms} refused",
}


def sections(marker, text):
    """The (heading, body) pairs of a text whose headings start with a marker."""
    parts = re.split(rf"^{marker} (.*)\n", text, flags=re.MULTILINE)
    return zip(parts[1::2], parts[2::2])


def files_of(case):
    for heading, body in sections("---", case):
        body = body.rstrip("\n")
        if heading.endswith(" (escaped)"):
            yield heading.split()[0], body.encode().decode("unicode_escape")
        else:
            yield heading, body + "\n"


def final_state(result):
    yield "result {ms} {reason} {winner}".format(**result)
    if result["reason"] != "error":
        yield from ("accum {entity} {index} {value}".format(**a) for a in result["accums"])
        yield from (f"globalaccum {i} {n}" for i, n in enumerate(result["globalaccums"]) if n)
        for objective in result["objectives"]:
            if objective["status"]:
                yield "objective {number} {team} {status}".format(**objective)
        yield "timelimit {timelimit:g}".format(**result)
        yield "respawn {axis} {allies}".format(**result["respawn_ms"])


def comparable(lines):
    return [" ".join(line.encode("ascii", "ignore").decode().lower().split()) for line in lines]


class Conformance(CliTest):
    def check_case(self, name, arguments, files):
        expected = comparable(files.pop("expected").rstrip("\n").split("\n"))
        for file, text in files.items():
            self.write(f"{name}/{file}", text.encode("latin-1"))
        paths = [f"{name}/{word}" if word in files else word for word in arguments.split()]
        run = self.etscript("run", *paths, "--trace", "--json", status=None)
        *steps, result = run.records()
        if expected == ["does not load"]:
            self.assertEqual((result["ms"], result["reason"]), (0, "error"))
        else:
            lines = [STEPS[step["type"]].format(**step) for step in steps if step["type"] in STEPS]
            self.assertEqual(comparable([*lines, *final_state(result)]), expected)
        self.assertEqual(run.status, 1 if result["reason"] == "error" else 0, run.err)

    def check_suite(self, suite):
        text = (ROOT / "tests" / "conformance" / f"{suite}.cases").read_text(encoding="ascii")
        cases = list(sections("===", text))
        self.assertTrue(cases)
        for heading, body in cases:
            name, arguments = heading.split(": ")
            with self.subTest(name):
                self.check_case(name, arguments, dict(files_of(body)))

    def test_rules(self):
        self.check_suite("rules")

    def test_world(self):
        self.check_suite("world")

    def test_plays(self):
        self.check_suite("plays")

    def test_doors(self):
        self.check_suite("doors")

    def test_pause(self):
        self.check_suite("pause")

    def test_corrections(self):
        self.check_suite("corrections")

    def test_quirks(self):
        self.check_suite("quirks")


if __name__ == "__main__":
    main()
