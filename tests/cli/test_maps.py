"""Holds each shipped map to its tests, a silent check and a clean verify, and tests `new`."""

import shutil

from harness import ROOT, CliTest, main

MAPS = ROOT / "maps"
NAMES = sorted(script.stem for script in MAPS.glob("*.script"))

# Slips of logic that leave a script loading and running: (map, text, its replacement).
SLIPS = [
    ("dual_objective", "trigger game_manager axis_lose_flag", ""),
    ("dual_objective", "accum 5 set 3\n\t\taccum 6 set 1", ""),
    ("king_of_the_hill", "accum 0 abort_if_less_than 0", ""),
    ("attack_defend", "alertentity forward_flag_spawn  // hands it over, with its pads\n"
                      '\t\tsetautospawn "Forward Bunker" 1', 'setautospawn "Forward Bunker" 1'),
    ("attack_defend", "accum 0 abort_if_equal 1\n\t\twm_announce", "wm_announce"),
    ("escort", "accum 2 abort_if_bitset 2", ""),
    ("escort", "accum 1 bitset 1", ""),
    ("capture_the_flag", "setstate allied_goal invisible", ""),
    ("capture_the_flag", "accum 2 inc -1", ""),
]


class ShippedMaps(CliTest):
    def verify(self, script, name, status):
        options = "--map", MAPS / f"{name}.ent", "--max-seconds", 100, "--json"
        return self.etscript("verify", script, MAPS / f"{name}.rules", *options, status=status)

    def test_there_are_five_and_the_manual_has_each(self):
        self.assertEqual(len(NAMES), 5)
        for name in NAMES:
            self.assertIn(f"\n| `{name}` |", (ROOT / "docs/maps.md").read_text())

    def test_each_passes_its_tests_which_reach_every_handler(self):
        for name in NAMES:
            with self.subTest(name):
                result = self.etscript("test", MAPS / "tests" / f"{name}.events", "--json")
                self.assertEqual(result.records("diagnostic"), [])
                self.assertEqual(result.record("coverage")["unreached"], [])

    def test_they_play_the_same_in_et_260_which_has_no_sudden_death(self):
        result = self.etscript("test", MAPS, "--dialect", "et260", "--json", status=1)
        for test in result.records("test"):
            self.assertEqual(test["outcome"] == "passed", "sudden death" not in test["title"], test)

    def test_check_is_silent_with_the_entities_and_without(self):
        for options in [], ["--no-map"], ["--dialect", "et260"]:
            for name in NAMES:
                with self.subTest(name=name, options=options):
                    result = self.etscript("check", MAPS / f"{name}.script", "--json", *options)
                    self.assertEqual(result.records("diagnostic"), [])

    def test_each_is_verified_against_its_rules(self):
        for name in NAMES:
            with self.subTest(name):
                result = self.verify(MAPS / f"{name}.script", name, status=0)
                self.assertEqual(result.records("finding") + result.records("diagnostic"), [])
                self.assertEqual(result.record("verdict")["verdict"], "verified")

    def test_the_rules_catch_slips(self):
        for name, text, replacement in SLIPS:
            with self.subTest(name=name, text=text):
                script = (MAPS / f"{name}.script").read_text()
                self.assertEqual(script.count(text), 1)
                slipped = self.write("slipped.script", script.replace(text, replacement).encode())
                findings = self.verify(slipped, name, status=1).records("finding")
                self.assertIn("broken-rule", [finding["code"] for finding in findings])


class New(CliTest):
    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return sorted(path.relative_to(self.folder).as_posix() for path in paths)

    def test_a_copy_stands_alone_under_its_new_name(self):
        for name in NAMES:
            with self.subTest(name):
                self.etscript("new", name, "Harbour_b1")
                shipped = [path.relative_to(MAPS).as_posix() for path in MAPS.rglob(f"{name}[._]*")]
                if f"{name}.ini" in shipped:
                    shipped = {*shipped, f"{name}.arena"} - {f"{name}.events"}
                expected = [f"Harbour_b1/{path.replace(name, 'Harbour_b1')}" for path in shipped]
                self.assertCountEqual(self.files(), expected)
                for path in expected:
                    self.assertNotRegex((self.folder / path).read_text(), rf"\b{name}\.[a-z]")
                self.etscript("test", "Harbour_b1")
                checked = self.etscript("check", "Harbour_b1/Harbour_b1.script", "--json")
                self.assertEqual(checked.records("diagnostic"), [])
                shutil.rmtree(self.folder / "Harbour_b1")

    def test_only_the_names_of_files_change(self):
        self.etscript("new", "KING_OF_THE_HILL", "work/ridge/")
        copy = (self.folder / "work/ridge/ridge.script").read_bytes()
        self.assertEqual(copy, (MAPS / "king_of_the_hill.script").read_bytes())

    def test_alone_or_with_a_wrong_template_it_lists_them(self):
        for name in NAMES:
            self.assertRegex(self.etscript("new").out, rf"\n  {name} +[A-Z]")
            self.assertIn(name, self.etscript("new", "deathmatch", "arena", status=2).err)
        self.assert_unusable(["new", "escort"], "etscript new escort")
        self.assertEqual(self.files(), [])

    def test_it_overwrites_nothing(self):
        mine = self.write("harbour/tests/harbour.events", "mine")
        self.assertIn("harbour.events", self.etscript("new", "escort", "harbour", status=2).err)
        self.assertEqual(self.files(), ["harbour/tests/harbour.events"])
        self.assertEqual(mine.read_text(), "mine")

    def test_a_name_that_the_game_cannot_use_is_refused(self):
        for name in "my map", "harbour.script", "h\u00e4fen", "x" * 42, "", "..":
            with self.subTest(name):
                self.assert_unusable(["new", "escort", name], 41)
        self.assertEqual(self.files(), [])

    def test_a_folder_that_cannot_be_made_is_named(self):
        self.write("harbour", "a file")
        self.assertIn("harbour", self.etscript("new", "escort", "harbour", status=2).err)


if __name__ == "__main__":
    main()
