"""`explain`, the examples in its tables, and the reference pages that come from them."""

import re

from expected import FOLDER, UPDATING, difference
from harness import ROOT, CliTest, main
from marked import block

LISTING = re.compile(r"```text\n(.*?)```", re.DOTALL)
ONLY_IN_ET260 = """
    aiscriptname startcam SetInitialCamera stopcam spawnbot removebot botgebugging setbotgoalstate
    setbotgoalpriority setaasstate
""".split()
ONLY_FOR_A_HOST = {"host-action-failed", "restored-fault"}

# How the sources name a code: in a call that reports, or in a table of such names.
CODE_IN_SOURCE = re.compile(
    r'(?:ets_stop\(|ets_reject\(|diagnostics_give_code\()[^,]+,\s*"([a-z-]+)"'
    r'|ETS_(?:ERROR|WARNING|NOTE),\s*"([a-z-]+)"'
    r'|\[PROBLEM_\w+\] = "([a-z-]+)"'
)


class Explain(CliTest):
    def sections(self, page):
        text = self.etscript("explain", "--page", page).out
        return dict(part.split("\n", 1) for part in text.split("\n## ")[1:])

    def drawn(self, script, dialect, status):
        result = self.etscript("check", script, "--json", "--dialect", dialect, status=status)
        return {(record["code"], record["severity"]) for record in result.records("diagnostic")}

    def test_a_code_comes_with_an_example_and_its_message(self):
        out = self.etscript("explain", "[team-by-name]").out
        self.assertTrue(out.startswith("team-by-name (warning)\n"), out)
        self.assertIn("            wm_setwinner allies\n", out)
        self.assert_pinned(out, "5: warning")

    def test_a_word_may_be_an_action_and_an_event(self):
        out = self.etscript("explain", "TRIGGER").out
        self.assertRegex(out, r"(?s)trigger \(action\).*trigger NAME TRIGGER.*trigger \(event\)")

    def test_an_accum_command_leads_to_accum(self):
        self.assertIn("accum (action)", self.etscript("explain", "abort_if_bitset").out)

    def test_an_unknown_word(self):
        self.assert_unusable(["explain", "setstat"], "setstate")
        self.assertIn("wait-after-death", self.etscript("explain").out)
        self.etscript("explain", "--page", "index", status=2)

    def test_the_reference_pages_are_current(self):
        for page in ("diagnostics", "actions", "events"):
            path = ROOT / f"docs/reference/{page}.md"
            written, text = path.read_text("utf-8"), self.etscript("explain", "--page", page).out
            if UPDATING:
                path.write_bytes(text.encode())
            elif written != text:
                self.fail(difference(written, text, path))

    def test_each_example_draws_its_code_with_the_usual_severity(self):
        sections = self.sections("diagnostics")
        examples = {code: text for code, text in sections.items() if "```" in text}
        self.assertGreater(len(examples), 50)
        for code, text in examples.items():
            script, *entities = LISTING.findall(text)
            self.write(f"{code}.script", script.encode())
            if entities:
                self.write(f"{code}.ent", "{ classname worldspawn }\n" + entities[0])
            dialect = "et260" if "--dialect et260" in text else "legacy"
            severity = re.match(r"\s*\*(\w+)\*", text)[1]
            with self.subTest(code):
                self.assertEqual(self.drawn(f"{code}.script", dialect, None), {(code, severity)})

    def test_each_example_of_an_action_or_event_is_sound(self):
        for name, text in self.sections("actions").items():
            dialect = "et260" if name in ONLY_IN_ET260 else "legacy"
            self.write("a.script", block("game_manager", spawn=LISTING.findall(text)[-1]))
            with self.subTest(name):
                codes = {code for code, _ in self.drawn("a.script", dialect, 0)}
                self.assertFalse(codes & {"surplus-argument", "ignored-argument", "misread-number"})
        for name, text in self.sections("events").items():
            self.write("a.script", "gate\n{\n" + LISTING.findall(text)[-1] + "}\n")
            with self.subTest(name):
                self.etscript("check", "a.script")

    def test_every_code_has_a_pinned_message(self):
        """The reference page has the message of each code that has an example."""
        if UPDATING:  # other modules may have yet to write their files
            return
        pinned = "".join(path.read_text("utf-8") for path in FOLDER.glob("*.txt"))
        missing = {
            code
            for code, text in self.sections("diagnostics").items()
            if "\n> " not in text and f"[{code}]" not in pinned
        }
        self.assertFalse(missing - ONLY_FOR_A_HOST, "add a test that pins the message of each")

    def test_every_code_in_the_sources_is_explained(self):
        named = {
            "".join(groups)
            for folder in ("vm", "tools")
            for path in (ROOT / folder).rglob("*.c")
            for groups in CODE_IN_SOURCE.findall(path.read_text("utf-8"))
        }
        self.assertIn("missing-entity", named)
        missing = named - set(self.sections("diagnostics"))
        self.assertFalse(missing, "add these to lang/errors.def or tools/output/tool_codes.def")


if __name__ == "__main__":
    main()
