"""`etscript diff`: the verdict, the words, and what can be compared."""

import re
import shutil
import subprocess
import unittest

from harness import ETSCRIPT, CliTest, main, package
from mill import PATHS, mill_files

STATUS = {"same": 0, "presentation": 1, "gameplay": 1, "incomplete": 3}

DOCUMENTS = """
game_manager
{
    spawn
    {
        wm_axis_respawntime 30
        wm_set_round_timelimit 10
        wm_setwinner 0
    }
    trigger delivered
    {
        wm_setwinner 1
        wait 2000
        wm_endround
    }
}
documents
{
    trigger stolen
    {
        accum 0 inc 1
        wm_announce "The documents are gone!"
        setstate alarm default
    }
    trigger captured
    {
        trigger game_manager delivered
    }
}
"""


class DiffTest(CliTest):
    def changed(self, text, *edits):
        for old, new in zip(edits[::2], edits[1::2]):
            self.assertIn(old, text)
            text = text.replace(old, new)
        return text

    def compared(self, verdict, *arguments):
        """The messages of the differences."""
        result = self.etscript("diff", *arguments, "--json", status=STATUS[verdict])
        self.assertEqual(result.records()[-1]["type"], "comparison")
        self.assertEqual(result.record("comparison")["verdict"], verdict)
        return "\n".join(record["message"] for record in result.records("difference"))

    def documents(self, *edits):
        self.write("old.script", DOCUMENTS)
        self.write("new.script", self.changed(DOCUMENTS, *edits))
        return "old.script", "new.script"

    def mill(self, *edits, kind="script"):
        files = mill_files()
        self.write("old/mill.pk3", package(files))
        files[PATHS[kind]] = self.changed(files[PATHS[kind]], *edits)
        self.write("new/mill.pk3", package(files))
        return "old/mill.pk3", "new/mill.pk3"


class WithoutAMap(DiffTest):
    def test_a_sooner_ending_is_told_with_its_log_and_both_stories(self):
        result = self.etscript("diff", *self.documents("wait 2000", "wait 450"), status=1)
        self.assert_pinned(result.out, "1.55 s", "sooner", "allies secure documents", "Gameplay")

    def test_an_ending_that_is_commented_out(self):
        result = self.etscript("diff", *self.documents("wm_endround", "// wm_endround"), status=1)
        self.assert_pinned(result.out, "old line 13", "no-endround")

    def test_what_players_cannot_see_is_the_same(self):
        for title, edits in {
            "a comment": ("wait 2000", "wait 2000 // to read the news"),
            "capitals": ("game_manager delivered", "Game_Manager DELIVERED"),
            "a trigger's name": ("delivered", "won"),
            "an accum's number": ("accum 0", "accum 5"),
            "a wait that ends in the same frame": ("wait 2000", "wait 2040"),
            "a wait in two parts": ("wait 2000", "wait 1000\nwait 950"),
            "a setting that is set again": ("accum 0 inc 1", "wm_axis_respawntime 30"),
            "a guard that never holds": ("accum 0 inc 1", "accum 0 abort_if_equal 1"),
        }.items():
            with self.subTest(title):
                self.assertEqual(self.compared("same", *self.documents(*edits)), "")

    def test_two_spellings_of_one_sound_or_place_are_the_same(self):
        sound, place = "playsound a.wav {}".format, 'set {{ origin "{}" }}'.format
        for verdict, old, new in [
            ("same", sound(""), sound("volume 255")),
            ("same", sound(""), sound("volume 0")),
            ("same", sound("looping volume 90"), sound("volume 90 looping")),
            ("presentation", sound(""), sound("volume 90")),
            ("presentation", sound("volume 90"), sound("volume 90 looping")),
            ("same", place("0 2 3"), place("-0.0  2.000 3")),
            ("gameplay", place("0 2 3"), place("0 2 3.5")),
            ("gameplay", place("0 2 3"), place("0 2")),
        ]:
            with self.subTest(old=old, new=new):
                self.write("old.script", self.changed(DOCUMENTS, "accum 0 inc 1", old))
                self.write("new.script", self.changed(DOCUMENTS, "accum 0 inc 1", new))
                self.compared(verdict, "old.script", "new.script")

    def test_a_file_as_windows_saves_it_is_the_same(self):
        self.write("old.script", DOCUMENTS)
        self.write("new.script", DOCUMENTS.replace("\n", "\r\n").replace("    ", "\t").encode())
        self.assert_pinned(self.etscript("diff", "old.script", "new.script").out, "Same")

    def test_a_message_saved_in_another_encoding_is_named_as_that(self):
        script = self.changed(DOCUMENTS, "are gone", "sind f\u00fcr immer weg")
        self.write("old.script", script.encode("latin-1"))
        self.write("new.script", script.encode())
        told = self.etscript("diff", "old.script", "new.script", status=1).out
        self.assertIn("saved in another encoding", told)

    def test_each_kind_of_difference(self):
        theft = "accum 0 inc 1"
        for verdict, old, new, fact in [
            ("presentation", "are gone", "are lost", "lost"),
            ("presentation", theft, "playsound sound/horn.wav", "sound/horn.wav"),
            ("presentation", theft, 'remapshader "a/on" "a/off"', "a/off"),
            ("gameplay", "setstate alarm default", "", "alarm"),
            ("gameplay", theft, "alertentity gate", "gate"),
            ("gameplay", theft, "kill gate", "gate"),
            ("gameplay", theft, "wm_set_defending_team 1", "defenders"),
            ("gameplay", theft, "setchargetimefactor 0 soldier 0.5", "soldier"),
            ("gameplay", theft, "wm_objective_status 1 1 1", "objective 1"),
            ("gameplay", "wm_setwinner 0", 'create { classname misc_mg42 origin "0 0 8" }', "8"),
            ("gameplay", "respawntime 30", "respawntime 25", "25 s"),
            ("gameplay", "timelimit 10", "timelimit 12", "12 minutes"),
            ("gameplay", "wm_setwinner 1", "wm_setwinner 0", "Axis"),
            ("gameplay", theft, "trigger nobody", "error"),
            ("gameplay", theft, "wm_anounce hello", "wm_anounce"),
        ]:
            with self.subTest(new or old):
                self.assert_pinned(self.compared(verdict, *self.documents(old, new)), fact)

    def test_lines_that_bear_on_each_other_have_an_order(self):
        keys = 'targetname w origin "1 1 1" contents 1 mins "0 0 0" maxs "9 9 9"'
        wall = f"create {{ classname func_fakebrush {keys} }}"
        for verdict, first, second in [
            ("presentation", "remapshader a b", "remapshaderflush"),
            ("presentation", 'wm_teamvoiceannounce 0 "a"', 'wm_teamvoiceannounce 0 "b"'),
            ("gameplay", wall, "setstate w invisible"),
            ("gameplay", wall, "delete { contents 1 }"),
            ("gameplay", 'set { origin "1 1 1" }', "setposition corner"),
            ("same", "remapshader a b", "remapshader c d"),
            ("same", 'wm_teamvoiceannounce 0 "a"', 'wm_teamvoiceannounce 1 "b"'),
            ("same", wall, "setstate other invisible"),
        ]:
            with self.subTest(f"{first[:20]}, {second}"):
                for name, lines in ("old", (first, second)), ("new", (second, first)):
                    body = "\n".join(lines)
                    self.write(f"{name}.script", f"game_manager {{ spawn {{\n{body}\n}} }}")
                self.compared(verdict, "old.script", "new.script")

    def test_another_range_of_a_random_wait(self):
        script = self.changed(DOCUMENTS, "wait 2000", "wait random 1000 9000")
        self.write("old.script", script)
        for edit in ("1000", "2000"), ("9000", "8000"):
            self.write("new.script", self.changed(script, *edit))
            self.compared("gameplay", "old.script", "new.script")

    def test_news_of_an_object_that_has_no_block(self):
        script = "game_manager { trigger axis_object_stolen { wm_endround\n} }"
        self.write("old.script", script)
        self.write("new.script", self.changed(script, "wm_endround", ""))
        self.compared("gameplay", "old.script", "new.script")

    def test_a_difference_that_takes_several_plays_has_the_shortest_log(self):
        scripts = self.documents("inc 1", "inc 1\naccum 0 abort_if_greater_than 2")
        found = self.etscript("diff", *scripts, "--json", status=1).records("difference")
        self.assertEqual([record["kind"] for record in found], ["presentation"])
        self.assertEqual(found[0]["events"].count("steal documents"), 3)
        self.write("a.events", found[0]["events"])
        old, new = (self.etscript("run", name, "a.events", "--trace").out for name in scripts)
        self.assertEqual((old.count("wm_announce"), new.count("wm_announce")), (3, 2))

    def test_gameplay_comes_first(self):
        scripts = self.documents("are gone", "are lost", "wait 2000", "wait 100")
        found = self.etscript("diff", *scripts, "--json", status=1).records("difference")
        self.assertEqual([record["kind"] for record in found], ["gameplay", "presentation"])

    def test_findings_that_are_new_or_gone(self):
        old, new = self.documents("wm_endround", "")
        for scripts, change in ((old, new), "new"), ((new, old), "gone"):
            found = self.etscript("diff", *scripts, "--json", status=1).records("finding")
            self.assertIn(("no-endround", change), [(r["code"], r["change"]) for r in found])

    def test_a_finding_whose_line_has_changed_is_no_news(self):
        ending = "wm_setwinner 1\n        wait 2000"
        self.write("old.script", self.changed(DOCUMENTS, ending, "wait 2000\nwm_setwinner 1"))
        self.write("new.script", self.changed(DOCUMENTS, ending, "\nwait 900\nwm_setwinner 1"))
        self.assertIn("wrong-winner", self.etscript("verify", "new.script", status=1).codes())
        result = self.etscript("diff", "old.script", "new.script", "--json", status=1)
        self.assertEqual(result.records("finding"), [])

    def test_two_scripts_that_do_not_load_are_not_called_the_same(self):
        self.write("old.script", "game_manager { spawn { wm_anounce a\n} }")
        self.write("new.script", "game_manager { spawn { wm_anounce b\n} }")
        result = self.etscript("diff", "old.script", "new.script", status=3)
        self.assert_pinned(result.out, "Incomplete")

    def test_a_search_that_is_cut_short_is_incomplete(self):
        scripts = self.documents("wait 2000", "wait 1000\nwait 950")
        self.compared("incomplete", *scripts, "--max-seconds", "0.000001")

    def test_a_missing_file(self):
        self.documents()
        self.assert_unusable(["diff", "old.script", "none.script"], "none.script")


class WithAMap(DiffTest):
    def test_a_package_and_its_override(self):
        self.write("mill.pk3", package(mill_files()))
        script = self.changed(mill_files()[PATHS["script"]], "alertentity ledger", "")
        self.write("mapscripts/mill.script", script)
        result = self.etscript("diff", "mill.pk3", "mapscripts/mill.script", status=1)
        self.assert_pinned(result.out, "ledger", "allies destroy wall", "mill.ent")

    def test_a_name_that_the_map_lacks_changes_nothing(self):
        self.compared("same", *self.mill("alertentity ledger", "alertentity ledger\nkill ghost"))

    def test_a_spawn_that_is_set_to_what_it_is(self):
        self.compared("same", *self.mill("wait 150", 'wait 150\nsetautospawn "The Wood" 1'))

    def test_a_hidden_entity_is_told_with_its_line(self):
        messages = self.compared("gameplay", *self.mill("setstate cellar_pads invisible", ""))
        self.assert_pinned(messages, "cellar_pads", "old line 12")

    def test_a_line_that_shows_only_on_what_is_half_built(self):
        packages = self.mill("playsound sound/mill/bell.wav", "setstate post default")
        found = self.etscript("diff", *packages, "--json", status=1).records("difference")
        self.assertEqual(found[0]["kind"], "gameplay")
        self.assertIn(" start ", found[0]["events"])

    def test_hiding_an_icon_is_presentation(self):
        files = mill_files()
        icon = "{ classname misc_commandmap_marker targetname pin }"
        self.write("mill.ent", files[PATHS["ent"]] + icon)
        script = files[PATHS["script"]]
        self.write("old.script", script)
        self.write("new.script", self.changed(script, "150", "150\nsetstate pin invisible"))
        messages = self.compared("presentation", "old.script", "new.script", "--map", "mill.ent")
        self.assert_pinned(messages, "pin")

    def test_what_only_the_map_can_tell(self):
        self.write(
            "yard.ent",
            """
            { classname worldspawn }
            { classname script_multiplayer }
            { classname trigger_multiple scriptname porch model *1 }
            { classname func_static targetname crate model *2 origin "1 2 3" }
            { classname target_relay targetname dim targetShaderName a targetShaderNewName b }
            { classname func_timer targetname chime target bell wait 5 }
            { classname target_speaker targetname bell noise sound/bell.wav }
            """,
        )
        script = "game_manager { }\nporch { activate {\n%s\n} }"
        self.write("old.script", script % "")
        for verdict, line in [
            ("gameplay", 'delete { origin "1 2 3" }'),
            ("presentation", "alertentity dim"),
            ("presentation", "alertentity chime"),
            ("same", "wm_set_main_objective 2 0"),
        ]:
            with self.subTest(line):
                self.write("new.script", script % line)
                self.compared(verdict, "old.script", "new.script", "--map", "yard.ent")

    def test_two_packages_with_other_entities_or_texts(self):
        packages = self.mill("health 500", "health 900", kind="ent")
        self.assert_pinned(self.compared("gameplay", *packages), "cart", "health")
        packages = self.mill("Take the bridge", "Storm the bridge", kind="objdata")
        self.assert_pinned(self.compared("presentation", *packages), "Storm")

    def test_texts_that_differ_in_case_or_are_gone(self):
        self.compared("presentation", *self.mill(
            "wm_objective_allied_desc", "// wm_objective_allied_desc", kind="objdata"))
        for folder, words in (("old", "message Yard"), ("new", "message YARD")):
            self.write(f"{folder}/a.pk3", package({
                "maps/a.script": DOCUMENTS, "maps/a.ent": f"{{ classname worldspawn {words} }}"}))
        self.compared("presentation", "old/a.pk3", "new/a.pk3")

    def test_any_setting_of_the_server_counts(self):
        self.compared("gameplay", *self.documents("accum 0 inc 1", "cvar pmove_fixed inc 1"))

    def test_a_saved_log_expects_a_limit_that_is_no_whole_minute(self):
        self.compared("gameplay", *self.documents("timelimit 10", "timelimit 12.5"),
                      "--save", "a.events")
        self.etscript("test", "a.events")

    def test_a_vehicle_that_takes_its_turn_before_a_timer(self):
        """The cart comes after its timer in the map, but first in a frame: a crate rides on it."""
        script = """
            game_manager { spawn { wm_set_round_timelimit 10\n} }
            clock { trigger tick { trigger cart tick\n} }
            lever { activate { globalaccum 0 set 1\n} }
            oil { activate { accum 0 inc 1\naccum 0 abort_if_less_than 2\nglobalaccum 1 inc 1\n} }
            crate { spawn { wait 100\nattachtotag cart tag_crate\n} }
            cart {
                trigger tick {
                    globalaccum 1 inc 1
                    globalaccum 0 abort_if_equal 0
                    accum 0 abort_if_equal 1
                    accum 0 set 1
                    globalaccum 1 set 0
                    followspline 0 road 100 wait
                    globalaccum 1 abort_if_less_than 2 // the second tick comes in this frame
                    wait 500
                    wm_setwinner 1
                    wm_endround
                }
            }"""
        self.write("old.script", script)
        self.write("new.script", self.changed(script, "wait 500", "wait 100"))
        self.write(
            "yard.ent",
            """
            { classname worldspawn }
            { classname script_multiplayer }
            { classname script_mover scriptname crate model *1 }
            { classname func_timer spawnflags 1 wait 0.5 random 0 target clock }
            { classname target_script_trigger targetname clock scriptname clock target tick }
            { classname script_mover scriptname cart targetname cart model *2 }
            { classname trigger_multiple scriptname lever spawnflags 2 model *3 }
            { classname trigger_multiple scriptname oil spawnflags 2 model *4 }
            { classname info_train_spline_main targetname road target stop origin "0 0 0" }
            { classname info_train_spline_main targetname stop origin "99 0 0" }
            """,
        )
        messages = self.compared("gameplay", "old.script", "new.script", "--map", "yard.ent")
        self.assert_names(messages, "0.4 s", "sooner")


class Outputs(DiffTest):
    def test_a_saved_test_passes_for_the_new_version_only(self):
        for title, versions in {
            "an ending": lambda: self.documents("wait 2000", "wait 450"),
            "a setting": lambda: self.documents("respawntime 30", "respawntime 25"),
            "a text": lambda: self.documents("are gone", "are lost"),
            "a sound": lambda: self.documents("accum 0 inc 1", "playsound sound/horn.wav"),
            "a refusal": lambda: self.mill("allowteams axis", "allowteams allies", kind="ent"),
            "a package": lambda: self.mill("trigger game_manager wall_down", ""),
        }.items():
            with self.subTest(title):
                old, new = versions()
                self.etscript("diff", old, new, "--save", "a.events", status=1)
                self.etscript("test", "a.events")
                shutil.copy(self.folder / old, self.folder / new)
                self.etscript("test", "a.events", status=1)

    def test_a_report_has_both_rounds(self):
        scripts = self.documents("wait 2000", "wait 450", "are gone", "<b>are</b> gone")
        self.etscript("diff", *scripts, "--report", "a.html", status=1)
        page = (self.folder / "a.html").read_text(encoding="utf-8")
        self.assert_names(page, "Difference 1: old version", "Difference 1: new version")
        self.assertNotIn("<b>are", page)

    def test_markdown_keeps_a_scripts_text_as_text(self):
        scripts = self.documents("are gone", "<img src=x> [a](b) @all **#1**", "wait 2000", "")
        text = self.etscript("diff", *scripts, "--format", "markdown", status=1).out
        self.assert_pinned(text, "Gameplay", "Presentation")
        outside_blocks = re.sub(r"(?m)^    .*", "", text)
        self.assertNotRegex(outside_blocks, r"(?<!\\)<img|(?<!\\)\[a|@all")


class Folders(DiffTest):
    def setUp(self):
        super().setUp()
        for name in "old/dam", "old/fort", "old/gone", "new/dam", "new/added":
            self.write(f"{name}.script", DOCUMENTS)
        self.write("new/fort.script", self.changed(DOCUMENTS, "are gone", "are lost"))

    def test_they_are_compared_map_by_map(self):
        result = self.etscript("diff", "old", "new", "--json", status=1)
        self.assertEqual(
            {record["name"]: record["verdict"] for record in result.records("map")},
            {"dam": "same", "fort": "presentation", "gone": "gameplay", "added": "gameplay"},
        )
        self.assertEqual(result.records()[-1]["verdict"], "gameplay")
        self.assert_pinned(self.etscript("diff", "old", "new", status=1).out, "fort", "1 of 4")

    def test_a_folder_is_the_same_as_itself(self):
        self.compared("same", "old", "old")

    def test_folders_of_packages(self):
        self.mill("wm_allied_respawntime 20", "wm_allied_respawntime 15")
        self.assert_names(self.compared("gameplay", "old", "new"), "15 s")


@unittest.skipUnless(shutil.which("git") and not ETSCRIPT.suffix, "needs git")
class Git(DiffTest):
    def git(self, *arguments):
        settings = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
        settings += ["-c", f'difftool.etscript.cmd="{ETSCRIPT}" diff "$LOCAL" "$REMOTE"']
        done = subprocess.run(
            ["git", *settings, *arguments], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_as_a_difftool(self):
        self.git("init", "-q", "-b", "main")
        self.write("mapscripts/fort.script", DOCUMENTS)
        self.git("add", ".")
        self.git("commit", "-qm", "first")
        self.write("mapscripts/fort.script", self.changed(DOCUMENTS, "wait 2000", "wait 450"))
        self.write("mapscripts/dam.script", DOCUMENTS)
        self.git("add", ".")
        for options in ["--no-prompt"], ["--dir-diff"]:
            with self.subTest(*options):
                text = self.git("difftool", "--tool", "etscript", *options, "HEAD")
                self.assert_names(text, "1.55 s", "dam.script")


if __name__ == "__main__":
    main()
