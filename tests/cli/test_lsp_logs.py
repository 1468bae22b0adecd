"""Event logs and rules files in the language server: their faults, and completion."""

from harness import ROOT, main, told
from lsp_client import EditorTest

SCRIPT = """
    game_manager
    {
        // accum 2: gates down
        trigger win
        {
            accum 2 inc 1
            wm_announce "^1Allies win"
            setautospawn Bunker 1
        }
    }
    gate
    {
        death
        {
            trigger game_manager win
        }
    }
"""
MAP = """
    { classname worldspawn }
    { classname script_multiplayer scriptname game_manager }
    { classname func_explosive scriptname gate targetname gate_wall model *1 health 10 }
"""


class LogTest(EditorTest):
    def setUp(self):
        super().setUp()
        self.write("yard.script", SCRIPT)
        self.write("yard.ent", MAP)

    def faults(self):
        return [
            (each["range"]["start"]["line"] + 1, self.text_in(each["range"]), each.get("code"))
            for each in self.diagnostics()
        ]


class Faults(LogTest):
    def test_each_bad_line_of_a_log_is_marked(self):
        self.open("""
            scrpt yard.script
            0:05 allies destroy gaet
            0:06 expect winner axes
            case
            0:07 gate deth
            0:08 game_manager trigger wni
            0:09 allies destory gate
            0:10 allies destroy gate
            end expect tür is destroyed
            """, "yard.events")
        self.assertEqual(sorted(self.faults()), [
            (1, "scrpt", "malformed-log"), (2, "gaet", "unknown-name"),
            (3, "axes", "malformed-log"), (4, "case", "malformed-log"),
            (5, "deth", "unknown-name"), (6, "game_manager", "unknown-name"),
            (7, "destory", "unknown-name"), (9, "tür", "unknown-name"),
        ])
        self.assert_pinned(told(*self.diagnostics()), "script", "gate", "death", "win", "destroy")

    def test_each_bad_line_of_a_rules_file_is_marked(self):
        self.open("""
            nevr winner axis
            never ran gate pain
            assume allies destroy
            assume never axis destroy gaet
            possible gate is destroyed
            """, "yard.rules")
        self.assertEqual([(line, code) for line, _, code in sorted(self.faults())], [
            (1, "malformed-rules"), (2, "unknown-name"), (3, "malformed-rules"),
            (4, "unknown-name"),
        ])

    def test_the_shipped_logs_and_rules_have_none(self):
        paths = [*ROOT.glob("maps/**/*.events"), *ROOT.glob("maps/**/*.rules")]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.open(path.read_text("utf-8"), path.as_uri())
                self.assertEqual(self.faults(), [])

    def test_each_case_has_its_own_script(self):
        self.write("bell.script", "bell\n{\ndeath\n{\n}\n}")
        self.open("case a\nscript bell.script\n1s bell death\ncase b\n1s bell death", "yard.events")
        self.assertEqual(self.faults(), [(5, "bell", "unknown-name")])

    def test_a_script_counts_as_the_editor_has_it(self):
        (self.folder / "tests").mkdir()
        self.open("script ../yard.script\n1s gate trigger shake", "tests/a.events")
        log = self.uri
        self.assertEqual(len(self.diagnostics()), 1)
        self.open(SCRIPT.replace("death", "trigger shake"))
        script, self.uri = self.uri, log
        self.assertEqual(self.diagnostics(), [])
        self.notify("textDocument/didClose", textDocument={"uri": script})
        self.assertEqual(len(self.diagnostics()), 1)

    def test_a_script_that_changes_on_disk_is_read_again(self):
        self.open("1s gate trigger shake", "yard.events")
        self.assertEqual(len(self.diagnostics()), 1)
        self.write("yard.script", SCRIPT.replace("death", "trigger shake"))
        self.replace(0, 1, "2")
        self.assertEqual(self.diagnostics(), [])

    def test_it_says_why_names_are_not_checked(self):
        self.write("broken.script", "gate {")
        for header, severity in (("", 3), ("script gone.script", 1), ("script broken.script", 3)):
            with self.subTest(header):
                self.open(f"{header}\n1s gaet death", "a.events")
                (remark,) = self.diagnostics()
                self.assertEqual(remark["severity"], severity)
                self.assert_pinned(remark["message"], *header.split()[1:])

    def test_the_editor_s_own_input_is_not_taken_for_a_script(self):
        self.open("script /dev/stdin\n1s gate death", "a.events")
        self.assertEqual([each["severity"] for each in self.diagnostics()], [1])

    def test_an_unsaved_text_is_known_by_its_language(self):
        self.open("never winner axes", "untitled:1", language="etscript-rules")
        self.assertEqual(self.faults(), [(1, "axes", "malformed-rules")])
        self.open("never winner axis", "untitled:2", language="etscript-events")
        self.assertEqual(self.faults(), [(1, "never", "malformed-log")])


class Completion(LogTest):
    def offered(self, text, name="yard.events", **params):
        self.open(text if "‸" in text else text + "‸", name)
        return {item["label"]: item for item in self.ask("completion", **params)}

    def assert_offers(self, name, table):
        """With `...`, there are more than those given."""
        for text, words in table.items():
            with self.subTest(text):
                offered, wanted = set(self.offered(text, name)), set(words.split())
                self.assertEqual(offered & wanted if "..." in wanted else offered, wanted - {"..."})

    def test_in_a_log(self):
        self.assert_offers("yard.events", {
            "scr": "script map set let case ...",
            "dialect ": "etpro legacy ...",
            "class ": "gate game_manager",
            "0:05 ": "axis allies expect gate game_manager ...",
            "0:05 allies ": "destroy escort ...",
            "+5s allies destroy g": "gate",
            "+5s allies steal ": "",
            "+5s expect refused axis destroy ": "gate",
            "1s gate ": "death",
            "1s game_manager trigger ": "win",
            "end ": "expect",
            "1s gate death # ": "",
        })
        self.assertNotIn("steal", self.offered("0:05 allies "))

    def test_in_a_condition(self):
        self.assert_offers("yard.events", {
            "let won = winner allies\nend expect ": "won winner ended not gate_wall ...",
            "end expect winner ": "axis allies draw",
            "1s wait until (gate is ": "destroyed not ...",
            "1s expect ended by ": "script timelimit wipeout error",
            "1s expect running and ran ": "gate game_manager",
            "1s expect ran gate ": "death",
            "1s expect did gate ": "trigger",
            "1s expect played allies destroy ": "gate",
            "1s expect objective 1 axis ": "open done failed",
            "1s expect autospawn allies ": "Bunker",
            "let a=not ": "winner ...",
        })
        accums = self.offered("1s expect accum game_manager ")
        self.assertEqual({word: item["detail"] for word, item in accums.items()},
                         {"2": "gates down"})

    def test_in_a_rules_file(self):
        self.assert_offers("yard.rules", {
            "": "never always whenever assume ignore script ...",
            "ignore ": "dead-end lost-ending ...",
            "at end winner ": "axis allies draw",
            "whenever running ": "then and ...",
            "whenever running then ended ": "within by ...",
            "assume never axis destroy ": "gate",
            "assume axis destroy gate only after ": "ran played ...",
            "assume gate ": "death takes",
        })

    def test_a_text_gets_its_quotes(self):
        for typed in ("‸", '"All‸', '"All‸x"'):
            with self.subTest(typed):
                self.apply([self.offered("1s expect announced " + typed)["Allies win"]["textEdit"]])
                self.assertEqual(self.text, '1s expect announced "Allies win"')
                self.assertEqual(self.diagnostics(), [])

    def test_no_list_opens_by_itself_where_the_line_may_end(self):
        context = {"triggerKind": 2, "triggerCharacter": " "}
        self.assertEqual(self.offered("end expect running ", context=context), {})
        self.assertIn("and", self.offered("end expect running "))
        self.assertIn("axis", self.offered("end expect winner ", context=context))

    def test_without_a_script(self):
        self.assert_offers("a.events", {"1s axis ": "steal destroy ...", "1s axis steal ": ""})


if __name__ == "__main__":
    main()
