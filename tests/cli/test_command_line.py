"""Commands, options, help, and the choice of script and map."""

import re

from harness import CliTest, main, package
from sample import ENTITIES, SCRIPT, WIN, write_map


class CommandLine(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def refusal(self, *arguments):
        result = self.etscript(*arguments, status=2)
        self.assertEqual(result.out, "")
        return result.err

    def winner(self, *arguments, stdin=""):
        result = self.etscript("run", *arguments, "--json", stdin=stdin).record("result")
        self.assertIn(result["reason"], ("script", "timelimit"))
        return result["winner"]

    def test_every_command_has_help_that_fits_a_terminal(self):
        commands = re.findall(r"^  (\w+)  ", self.etscript("--help").out, re.MULTILINE)
        self.assertIn("run", commands)
        for command in commands:
            text = self.etscript(command, "--help").out
            self.assertIn(f"etscript {command} ", text.splitlines()[0])
            self.assertEqual(text, self.etscript("help", command).out)
            *lines, _example = text.splitlines()
            self.assertLessEqual(max(map(len, lines)), 80)
            with self.subTest(command):
                self.assert_pinned(text)

    def test_version(self):
        self.assertRegex(self.etscript("--version").out, r"^etscript \d+\.\d+\.\d+\n$")

    def test_no_arguments_give_help_and_fail(self):
        self.assertEqual(self.refusal(), self.etscript("--help").out)
        self.assert_pinned(self.refusal())

    def test_mistakes_are_named(self):
        for arguments, *facts in [
            ("rnu", "run"),
            ("town.script", "etscript check town.script"),
            ("run town.script --unitl 5", "--until"),
            ("run town.script -trace", "--trace"),
            ("run town.script --until", "--until", "TIME"),
            ("run town.script --until soon", "soon"),
            ("run town.script --trace=1", "--trace"),
            ("run town.script --set sv_fps", "--set", "CVAR=VALUE"),
            ("run town.script --set sv_fps=0", "sv_fps", 1, 1000),
            ("run town.script --random -1", "--random", "SEED|min"),
            ("run town.script --dialect quake", "--dialect", "legacy|et260"),
            ("run town.script --map town.ent --no-map", "--map", "--no-map"),
            ("run town.script --junit x", "run", "--junit"),
            ("run", "SCRIPT [EVENTS]"),
            ("run a b c", "c"),
            ("import a.log town.pk3", "town.pk3", "--script"),
            ("settings town.script a.config", "--config"),
            ("run town.script a.events town.bsp", "--map"),
            ("run a.events town.script",),
            ("run town.ent", "town.ent", "--map"),
            ("run lost.script", "lost.script"),
            ("run town.script lost.events", "lost.events"),
            ("run town.script --map lost.ent", "lost.ent"),
        ]:
            with self.subTest(arguments):
                self.assert_unusable(arguments.split(), *facts)

    def test_options_may_stand_anywhere(self):
        result = self.etscript("--json", "run", "--until=1s", "town.script", "--no-map")
        self.assertEqual(result.record("result")["ms"], 1000)
        self.assertIsNone(result.record("subject")["map"])

    def test_the_map_beside_the_script_is_used_and_named(self):
        self.assert_pinned(self.etscript("run", "town.script").out.splitlines()[0], "town.ent")

    def pack(self, *maps):
        files = {
            ".script": SCRIPT,
            "_lms.script": "game_manager { }",
            ".ent": ENTITIES,
            ".objdata": 'wm_objective_allied_desc 1 "Get in."',
        }
        named = {f"maps/{name}{end}": text for name in maps for end, text in files.items()}
        self.write("pack.pk3", package(named))

    def test_a_package_gives_script_map_and_objective_texts(self):
        self.pack("town")
        text = self.etscript("run", "pack.pk3", "-", stdin=WIN).out
        self.assert_pinned(text, "Get in.")
        self.assertEqual(self.winner("pack.pk3", "-", stdin=WIN), "allies")

    def test_a_package_of_several_maps_asks_which(self):
        self.pack("north", "south")
        self.assertRegex(self.refusal("run", "pack.pk3"), "(?s)north.*south")
        result = self.etscript("run", "pack.pk3", "--map-name", "south", "--json")
        self.assertEqual(result.record("subject")["script"], "pack.pk3:maps/south.script")

    def test_a_wrong_map_name_is_refused(self):
        self.pack("town")
        self.assert_pinned(self.refusal("run", "pack.pk3", "--map-name", "city"), "city")

    def test_an_override_script_runs_against_the_original_package(self):
        self.pack("other", "town")
        self.write("mapscripts/town.script", SCRIPT.replace("wait 1500", "wait 4000"))
        result = self.etscript(
            "run", "mapscripts/town.script", "-", "--map", "pack.pk3", "--json", stdin=WIN
        )
        self.assertEqual(result.record("result")["ms"], 64050)

    def test_last_man_standing_takes_the_lms_script(self):
        self.pack("town")
        self.write("town_lms.script", "game_manager { }")
        for script in ("pack.pk3", "town.script"):
            result = self.etscript("run", script, "--set", "g_gametype=5", "--json")
            self.assertTrue(result.record("subject")["script"].endswith("town_lms.script"))

    def test_disasm_lists_each_line_beside_its_instruction(self):
        instructions = self.etscript("disasm", "town.script", "--json").records("instruction")
        self.assertEqual([i["address"] for i in instructions], list(range(len(instructions))))
        lines = SCRIPT.splitlines()
        for instruction in instructions:
            self.assertEqual(instruction["source"], lines[instruction["line"] - 1].strip())
        self.assertRegex(self.etscript("disasm", "town.script").out, r"; +\d+  wait 1500\n")

    def test_disasm_shows_errors(self):
        self.write("bad.script", "a\n{\nspawn\n{\nwiat 5\n}\n}\n")
        self.assertIn("bad.script:5:1: error", self.etscript("disasm", "bad.script", status=1).out)

    def test_objectives_is_a_log_that_plays_once_edited(self):
        text = self.etscript("objectives", "town.script").out
        self.assert_pinned(text, "# the Gate", "cart trigger push")
        self.assertNotIn("*4", text)
        self.write("round.events", text)
        self.assertEqual(self.winner("round.events"), "axis")
        self.write("round.events", text.replace("#+10s", "+10s"))
        self.assertEqual(self.winner("round.events"), "allies")

    def test_objectives_as_json(self):
        records = self.etscript("objectives", "town.script", "--json").records("playable")
        plays = {record["entity"]: record["plays"] for record in records}
        self.assertEqual(plays["flag"], ["allies capture flag", "axis capture flag"])
        self.assertIn("axis return gold", plays["gold"])
        self.assertNotIn("axis steal gold", plays["gold"])


if __name__ == "__main__":
    main()
