"""--write-baseline and --baseline: a repository with old findings fails only on new ones."""

from harness import main, package
from verifying import SPAWN, VerifyTest, block, counters, entity, handler, target

OLD = block("gate", handler("death", "alertentity bell", 'wm_announce "T\xfcr" 5'))
WORLD = entity("worldspawn") + entity("script_multiplayer") + target("gate") + target("wall")
CONFIG = 'configname "cup"\ninit\n{\n setl g_userTimeLimit 12.5\n}\n'

# As version 1 of the format has it. Every later release must still read this.
STORED = """\
etscript baseline 1
# Our own remark.
check | configs/cup.config | warning setting-ignored | g_usertimelimit 12.5 12
check | mapscripts/yard.script | error missing-entity | gate death | alertentity bell
check | mapscripts/yard.script | warning argument-split | gate death | wm_announce "tr" 5
verify | mapscripts/yard.script | error missing-entity | gate death | alertentity bell
"""


class Repository(VerifyTest):
    def setUp(self):
        super().setUp()
        self.write("league/maps/yard.ent", WORLD)
        self.write("league/configs/cup.config", CONFIG)
        self.script(OLD)

    def script(self, text, encoding="utf-8"):
        whole = block("game_manager", SPAWN) + text
        self.write("league/mapscripts/yard.script", whole.encode(encoding))

    def new(self, command="check", status=1):
        strict = ["--strict"] * (command == "check")
        call = command, "league", "--baseline", "league/known", "--json", *strict
        found = self.etscript(*call, status=status).records("diagnostic")
        return [(each["code"], each["line"]) for each in found]

    def record(self, command="check"):
        return self.etscript(command, "league", "--write-baseline", "league/known")

    def test_what_is_stored_today_is_what_version_1_stored(self):
        self.write("league/known", "etscript baseline 1\n# Our own remark.\n")
        self.assert_pinned(self.record().out, 3, "league/known")
        self.record("verify")
        self.assertEqual((self.folder / "league/known").read_text(), STORED)

    def test_it_is_read_as_people_save_it(self):
        saved = STORED.replace("\n", " \r\n\r\n").replace(" | ", "\t|  ")
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            self.write("league/known", saved.encode(encoding))
            self.assertEqual(self.new(status=0) + self.new("verify", status=0), [])

    def test_an_entry_outlasts_moved_lines_and_a_new_look(self):
        self.record()
        moved = OLD.replace("alertentity bell", "\t alertentity   BELL // ring")
        moved = moved.replace("\n", "\r\n")
        self.script("// new\n\n" + block("wall", handler("death", "halt")) + moved, "latin-1")
        self.write("league/configs/cup.config", "// new\n\n" + CONFIG)
        self.assertEqual(self.new(status=0), [])
        said = self.etscript("check", "league/configs/..", "--baseline", "league/known").out
        self.assert_pinned(said, 3)

    def test_the_same_fault_in_another_place_is_new(self):
        self.record()
        self.script(block("wall", handler("death", "alertentity bell")) + OLD)
        self.assertEqual(self.new(), [("missing-entity", 9)])
        self.script(OLD.replace("alertentity bell\n", "alertentity bell\nalertentity bell\n"))
        self.assertEqual(self.new(), [("missing-entity", 10)])
        self.script(OLD)
        self.write("league/configs/cup.config", CONFIG.replace("TimeLimit", "AxisRespawnTime"))
        self.assertEqual(self.new(), [("setting-ignored", 4)])

    def test_a_line_with_a_body_is_told_by_that(self):
        def deletes(*names):
            lines = [f"delete\n{{ // old\ntargetname {name}\n}}" for name in names]
            self.script(block("gate", handler("death", *lines)))

        deletes("wal", "wall")
        self.record()
        deletes("wall", "gat")
        self.assertEqual([code for code, _ in self.new()], ["no-match"])

    def test_a_script_that_is_given_twice_counts_once(self):
        self.record()
        self.etscript("check", "league", "league/mapscripts/yard.script", "--baseline=league/known")

    def test_an_input_is_not_replaced_even_by_force(self):
        script = "league/mapscripts/yard.script"
        self.etscript("check", script, "--write-baseline", script, "--force", status=2)
        self.assertIn("gate", (self.folder / script).read_text())

    def test_a_finding_in_a_package(self):
        self.write("league/dock.pk3", package({"maps/dock.script": block("a", "glow { }\n")}))
        self.record()
        self.assertIn("dock.pk3:maps/dock.script", (self.folder / "league/known").read_text())
        self.assertEqual(self.new(status=0), [])

    def test_verify_is_never_called_verified_by_a_baseline(self):
        self.record("verify")
        one = "verify", "league/mapscripts/yard.script", "--baseline", "league/known"
        verdict = self.etscript(*one, "--json").record("verdict")
        self.assertEqual((verdict["verdict"], verdict["known"]), ("violated", 1))
        self.assert_pinned(self.etscript(*one).out.splitlines()[-1], 1)
        self.script(block("wall", handler("death", "alertentity horn")) + OLD)
        self.assertEqual(self.new("verify"), [("missing-entity", 9)])
        self.assertEqual(self.etscript(*one, "--json", status=1).record("finding")["line"], 9)

    def test_a_map_that_does_not_load(self):
        self.script(block("gate", handler("death", "glow")))
        self.record("verify")
        self.assertEqual(self.new("verify", status=0), [])
        self.etscript("verify", "league/mapscripts/yard.script", "--baseline", "league/known")

    def test_a_search_that_is_incomplete_fails_unless_that_is_known(self):
        self.write("a.script", counters(8))
        self.write("known", "etscript baseline 1\n")
        call = "verify", "a.script", "--max-seconds", "0", "--json"
        self.etscript(*call, "--baseline", "known", status=3)
        self.etscript(*call, "--write-baseline", "known")
        verdict = self.etscript(*call, "--baseline", "known").record("verdict")
        self.assertEqual(verdict["verdict"], "incomplete")

    def test_files_that_will_not_do(self):
        self.write("notes.txt", "Ask about the bell.\n")
        self.write("newer", "etscript baseline 2\n")
        self.write("merged", "etscript baseline 1\n<<<<<<< HEAD\n")
        for option, path, *facts in (
            ("--baseline", "none"),
            ("--baseline", "notes.txt", "--write-baseline"),
            ("--baseline", "newer"),
            ("--baseline", "merged", 2),
            ("--write-baseline", "notes.txt", "--force"),
        ):
            with self.subTest(f"{option} {path}"):
                self.assert_unusable(["check", "league", option, path], path, *facts)

    def test_nothing_is_written_when_a_file_cannot_be_read(self):
        self.write("league/broken.pk3", b"PK")
        self.etscript("check", "league", "--write-baseline", "known", status=2)
        self.assertFalse((self.folder / "known").exists())


if __name__ == "__main__":
    main()
