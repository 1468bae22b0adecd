"""A mod's extra actions, declared with --actions."""

from harness import CliTest, main

WEATHER = """
    # The weather.
    rain  STRENGTH:1..10 [SECONDS:real]  "Starts the rain. # Not a comment."
    wind  WAY:north|south  // a comment
    hail  [SIZE:integer] WHERE:targetname
"""


def script(*lines):
    return "game_manager\n{\nspawn\n{\n" + "\n".join(lines) + "\n}\n}\n"


class DeclaredActions(CliTest):
    def diagnose(self, *lines, actions="weather.actions", status=None):
        self.write("a.script", script(*lines))
        result = self.etscript("check", "a.script", "--actions", actions, "--json", status=status)
        return [(d["line"] - 4, d["code"]) for d in result.records("diagnostic")]

    def setUp(self):
        super().setUp()
        self.write("weather.actions", WEATHER)

    def test_good_uses_are_silent(self):
        lines = "rain 10", "rain 1 2.5", "wind NORTH", "hail roof", "hail 3 roof"
        self.assertEqual(self.diagnose(*lines, status=0), [])

    def test_mistakes_get_the_codes_that_built_in_actions_get(self):
        for declared, built_in in [
            ("rain", "wait"),
            ("rain 11", "wm_setwinner 11"),
            ("wind nroth", "setstate roof defualt"),
            ("rian 1", "wiat 1"),
            ("rain 1 soon", "wait soon"),
            ("wind north now", "wait 100 now"),
        ]:
            with self.subTest(declared):
                self.assertEqual(len(self.diagnose(declared)), 1)
                self.assertEqual(self.diagnose(declared), self.diagnose(built_in))

    def test_names_are_looked_up_in_the_map(self):
        self.write("a.ent", """
            { classname worldspawn }
            { classname script_multiplayer }
            { classname target_relay targetname church_bell }
            { classname team_WOLF_objective description "The Roof" spawnflags 1 }
        """)
        good = "wait 200", "usetarget CHURCH_BELL", 'setplayerspawn "The Roof"'
        self.assertEqual(self.diagnose(*good, actions="etjump"), [])
        bad = "wait 200", "usetarget chruch_bell", "setplayerspawn Roof"
        self.assertEqual(self.diagnose(*bad, actions="etjump"), [(2, "no-match"), (3, "no-match")])
        said = self.etscript("check", "a.script", "--actions", "etjump").out
        self.assert_pinned(said, "church_bell", "The Roof")

    def test_etjump_is_built_in(self):
        lines = [
            "tracker set 1",
            "tracker 3 abort_if_equal 1",
            'wm_announce_private "Well done!"',
            "damageplayer 10",
            "killplayer",
            "usetarget bell",
            'setplayerspawn "The Roof"',
        ]
        self.assertEqual(self.diagnose(*lines, actions="ETJump", status=0), [])
        self.assertIn("ETJump", self.etscript("check", "a.script", status=1).out)
        self.assertEqual(self.diagnose("tracker 3 dec 1", actions="etjump"), [(1, "bad-argument")])

    def test_a_replay_passes_over_them_and_says_so(self):
        self.write("a.script", script("rain 3", "accum 0 set 1"))
        self.write("tests/a.events", """
            script ../a.script
            actions ../weather.actions
            1s expect accum game_manager 0 == 1
        """)
        self.etscript("test", "tests")
        self.assert_pinned(self.etscript("run", "tests/a.events").out, "weather.actions")

    def test_explain_shows_the_declared_help(self):
        out = self.etscript("explain", "rain", "--actions", "weather.actions").out
        self.assertIn("rain STRENGTH [SECONDS]", out)
        self.assertIn("Starts the rain. # Not a comment.", out)
        self.assertIn("usetarget", self.etscript("explain", "--actions", "etjump").out)
        self.assert_unusable(["explain", "--actions", "jump"], "jump")

    def test_the_file_may_be_saved_in_any_usual_way(self):
        self.write("dos.actions", b'\xef\xbb\xbf\r\n\train\tN:INTEGER\t"Regenb\xf6e"\r\n')
        self.assertEqual(self.diagnose("rain 1", actions="dos.actions", status=0), [])

    def test_a_bad_declaration_gets_its_line_and_cause(self):
        self.write("a.script", script())
        for line, *facts in [
            ("snow DEPTH:intger", "intger"),
            ("snow DEPTH:9..1", "9..1"),
            ("snow KIND:wet||dry", "wet||dry"),
            ("snow [DEPTH", "[DEPTH"),
            ('snow "Lets it',),
            ("snow Lets it snow on all the map", 6),
            ("rain", "rain"),
            ("wait MS", "wait"),
        ]:
            self.write("bad.actions", f"rain\n{line}\n")
            with self.subTest(line):
                arguments = ["run", "a.script", "--actions", "bad.actions"]
                self.assert_unusable(arguments, "bad.actions:2", *facts)

    def test_an_unusable_file_is_named(self):
        self.write("a.script", script())
        self.write("wide.actions", "rain\n".encode("utf-16-le"))
        self.write("long.actions", "".join(f"action{n}\n" for n in range(501)))
        for name, cause in [("none", "none"), ("wide", "UTF-16"), ("long", "500")]:
            file = f"{name}.actions"
            self.assert_unusable(["run", "a.script", "--actions", file], file, cause)


if __name__ == "__main__":
    main()
