"""`etscript test`, and the conditions that expectations are made of."""

import random
from xml.etree import ElementTree

from harness import CliTest, main, told
from sample import WIN, write_map


class TestTest(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def judge(self, log, *options, status):
        self.write("a.events", "script town.script\n" + log)
        return self.etscript("test", "a.events", *options, status=status)

    def assert_fails(self, log, code, *facts, status=1):
        error = self.judge(log, "--json", status=status).record("diagnostic")
        self.assertEqual(error["code"], code)
        self.assert_names(error["message"], *facts)
        self.assert_pinned(told(error))


class Command(TestTest):
    def test_it_finds_tests_in_folders_and_counts_cases(self):
        self.write("town.events", "end expect winner axis")
        self.write("demo.events", WIN)
        cases = "case a\nend expect winner axis\ncase b\nend expect winner draw"
        self.write("deep/er/b.events", "script ../../town.script\n" + cases)
        text = self.etscript("test", status=1).out
        self.assertRegex(text, r"b.events:5: error: .*winner draw.*axis")
        self.assert_pinned(text)
        summary = self.etscript("test", "--json", status=1).record("summary")
        self.assertEqual([summary[key] for key in ("passed", "failed", "passed_over")], [2, 1, 1])

    def test_no_tests_are_no_success(self):
        self.assert_unusable(["test"], "*.events")
        self.assert_fails(WIN, "no-expectation")

    def test_a_script_on_the_command_line_outranks_the_header(self):
        self.write("a.events", "script lost.script\nend expect winner axis")
        self.etscript("test", "a.events", status=2)
        self.etscript("test", "town.script", "a.events")

    def test_a_typo_fails(self):
        self.assert_fails("5s gaet death\nend expect winner axis", "unknown-name", "gate")
        self.assert_fails("5s expect refused allies steal golt", "unknown-name", "gold")

    def test_a_refusal_fails_unless_it_is_expected(self):
        self.assert_fails("5s allies steal gold\nend expect winner axis", "refused-play")
        self.judge("5s expect refused allies steal gold", status=0)
        self.assert_fails("5s expect refused allies capture flag", "failed-expectation")

    def test_a_fatal_error_fails_unless_it_is_expected(self):
        self.write("town.script", "gate\n{\ndeath\n{\naccum 0 random 0\n}\n}\n")
        self.assertIn("town.script:5", self.judge("5s gate death\n6s expect running", status=1).out)
        self.judge("5s gate death\nend expect ended by error at 5s", status=0)

    def test_a_round_that_never_ends_has_no_winner(self):
        self.write("town.script", "game_manager { }")
        self.assert_fails("end expect winner axis", "failed-expectation")
        self.judge("end expect running", status=0)

    def test_it_reports_handlers_that_no_test_reached(self):
        log = f"case a\n{WIN}end expect ended\ncase b\n5s allies capture flag\n+0 expect running"
        coverage = self.judge(log, "--json", status=0).record("coverage")
        self.assertEqual(
            [handler["handler"] for handler in coverage["unreached"]],
            ["game_manager trigger cheer", "cart trigger push"],
        )

    def test_junit(self):
        self.write("b.events", "nonsense")
        log = 'case "<&\x1b\xe9>"\n1s expect running\ncase two\n1s expect accum cart 0 > 0'
        self.judge(log, "b.events", "--junit", "out.xml", status=2)
        suite = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], list("311"))
        self.assertEqual(suite[0].get("name"), "<&\\x1b\xe9>")
        self.assert_pinned(suite[1].find("failure").text, "a.events:5", "accum cart 0 > 0")


class Conditions(TestTest):
    def assert_truth(self, prelude, time, true, false):
        lines = [f"{time} expect {condition}\n" for condition in (*true, *false)]
        run = self.judge(prelude + "".join(lines), "--json", status=1)
        first = prelude.count("\n") + 2
        self.assertEqual(
            [(lines[error["line"] - first], error["code"]) for error in run.records("diagnostic")],
            [(line, "failed-expectation") for line in lines[len(true):]],
        )

    def test_the_round(self):
        self.assert_truth(
            WIN,
            "end",
            true=[
                "winner allies",
                "winner is not draw",
                "ended",
                "ended by script at 1:01.550",
                "time > 1m",
                "timelimit == 10",
                "timelimit == 600s",
                "respawn axis == 20s",
                'autospawn axis "old town"',
                "objective 1 allies done",
                "objective 1 axis == 0",
                "globalaccum 0 is 5",
                "globalaccum 0 bit 2",
                "globalaccum 0 bit 1 is clear",
            ],
            false=[
                "winner axis",
                "running",
                "ended by timelimit",
                "ended at 1:01",
                "timelimit > 10",
                'autospawn allies "Old Town"',
                "objective 1 allies is failed",
                "globalaccum 0 bit 1",
            ],
        )

    def test_entities(self):
        self.assert_truth(
            "5s allies capture flag\n6s allies destroy gate\n7s allies steal gold\n",
            "8s",
            true=[
                "gate is destroyed",
                "gate removed",
                "gold is carried",
                "gold is not secured",
                "flag is owned by allies",
                '"Old Town" owner axis',
                "zone is visible",
            ],
            false=["gate is visible", "gold is dropped", "flag owner nobody", "zone is invisible"],
        )

    def test_happenings(self):
        self.assert_truth(
            WIN,
            "end",
            true=[
                'announced "the gate has FALLEN!"',
                'announced "*gate*"',
                "ran game_manager spawn",
                "ran gold trigger captured and did gate setstate gold",
                "played allies destroy gate before ran gate death",
                "ran gate death before played allies capture flag",
                "(played axis capture flag or ran gate death) before did game_manager wm_endround",
            ],
            false=[
                "ran cart trigger push",
                "did game_manager playsound",
                "played axis destroy gate",
                "played allies steal gold before ran gate death",
                "ran gate death before ran gate death",
                "played allies capture flag before played axis capture flag",
            ],
        )

    def test_arithmetic_agrees_with_python(self):
        draw = random.Random(1)

        def number(depth):
            if depth == 0:
                return str(draw.randint(-3, 9))
            if draw.random() < 0.3:
                return f"({truth(depth - 1)})"
            return f"{number(depth - 1)} {draw.choice('+-*')} {number(depth - 1)}"

        def truth(depth):
            if depth == 0 or draw.random() < 0.4:
                return f"{number(depth)} {draw.choice('== != < <= > >='.split())} {number(depth)}"
            joint = draw.choice(["and", "or", "and not", "or not"])
            return f"{truth(depth - 1)} {joint} {truth(depth - 1)}"

        sums = [number(3) for _ in range(300)]
        self.judge("".join(f"0 expect {text} == {eval(text):d}\n" for text in sums), status=0)

    def test_a_failure_gives_the_values_of_definitions(self):
        log = "let score = 4 * (gate is destroyed) + globalaccum 0\ncase a\n" + WIN
        self.assert_fails(log + "end expect score == 4", "failed-expectation", "score == 4", 9)

    def test_a_name_that_cannot_be_fails_even_under_not(self):
        for condition, name in [
            ("accum gaet 0 == 1", "gate"),
            ('announced "The gate"', "The gate has fallen!"),
            ("ran gate deth", "death"),
            ("ran cart trigger puhs", "trigger push"),
            ("did gate setstat", "setstate"),
            ("played allies steal glod", "gold"),
            ('autospawn axis "Old Twon"', "Old Town"),
            ("gate is built", "constructible"),
        ]:
            with self.subTest(condition):
                self.assert_fails(f"end expect not {condition}", "unknown-name", name)

    def test_visibility_needs_a_map(self):
        self.assert_fails("no-map\n5s expect gold is visible", "unknown-name", "setstate")

    def test_malformed_conditions(self):
        doubling = "".join(f"let a{i + 1} = a{i} + a{i}\n" for i in range(40))
        for log, *facts in [
            ("0 expect winer axis", "winner"),
            ("0 expect winner", "axis", "allies", "draw"),
            ("0 expect accum 3 == 1", "accum game_manager 3"),
            ("0 expect accum gate 10 == 1", 0, 9),
            ("0 expect objective 1 axis", "open", "done"),
            ("0 expect gate is destoyed", "destroyed"),
            ("0 expect (running", ")"),
            ("0 expect running ended", "ended"),
            ("0 expect 1 < 2 < 3", "and"),
            ("0 expect running before ended", "before"),
            ("let winner = 1", "winner"),
            ("let a = 1\nlet A = 2", "A"),
            ("0 expect " + "(" * 100000, 100),
            ("let a0 = 1\n" + doubling, 5000),
        ]:
            with self.subTest(log[:40]):
                self.assert_fails(log, "malformed-log", *facts, status=2)


if __name__ == "__main__":
    main()
