"""The mods: what each does with a script, how a folder implies one, and what `verify` makes of the
things that a mod's file only says may happen."""

from harness import main, run
from servers import sha1
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler, target

MODS = ("etpro", "noquarter", "jaymod", "etpub", "etrun", "etjump", "nitmod")
WORLD = entity("worldspawn") + entity("script_multiplayer")
ZONE = entity("trigger_multiple", scriptname="zone")


def manager(*lines):
    return block("game_manager", handler("spawn", *lines))


class DialectTest(VerifyTest):
    def save(self, script, entities):
        self.write("a.script", script.encode())
        (self.folder / "a.ent").unlink(missing_ok=True)
        if entities is not None:
            self.write("a.ent", entities)

    def problems(self, dialect, script, entities=None):
        self.save(script, entities)
        result = self.etscript("check", "a.script", "--dialect", dialect, "--json", status=None)
        return result.records("diagnostic")

    def codes(self, dialect, script, entities=None):
        return [found["code"] for found in self.problems(dialect, script, entities)]

    def passes(self, dialect, script, log, entities=None):
        self.save(script, entities)
        self.write("a.events", f"script a.script\ndialect {dialect}\n{log}")
        self.etscript("test", "a.events")


class Vocabulary(DialectTest):
    def having(self, script):
        return [mod for mod in MODS if not self.codes(mod, script)]

    def test_every_mod_creates_and_deletes(self):
        script = manager(
            'create { classname info_notnull targetname x origin "0 0 0" }',
            "delete { targetname x }",
        )
        self.assertEqual(self.having(script), list(MODS))
        self.assertEqual(self.codes("et260", script), ["foreign-action"] * 2)

    def test_each_has_its_own_words(self):
        for script, mods in (
            (manager("aiscriptname x"), "etpro jaymod etpub etrun etjump nitmod"),
            (manager("setbotgoalstate x"), "etpro jaymod"),
            (manager("printaccum 1"), "etpro noquarter jaymod etpub etjump nitmod"),
            (manager("globalaccum 9 set 1"), "noquarter jaymod etpub"),
            (manager("accum 1 mul 2"), "noquarter"),
            (manager("set { allowteams 1 }"), "jaymod etpub"),
            (block("pad", handler("activate", "playsound x.wav private")), "etjump"),
            (manager("playsound x.wav private"), ""),
            (manager("create { classname target_stopTimer }"), "etrun etjump"),
            (manager("create { classname team_CTF_greenspawn }"), "nitmod"),
            (block("wall", handler("exploded", "wait 50")), "noquarter jaymod etpub"),
            (block("wall", handler("enabled", "wait 50")), "etjump"),
        ):
            with self.subTest(script):
                self.assertEqual(self.having(script), mods.split())

    def test_a_word_of_another_game_is_named_with_both(self):
        found = self.problems("noquarter", manager("spawnbot x"))[0]
        self.assert_pinned(found["message"], "ET 2.60", "NoQuarter")

    def test_explain_says_who_has_a_word(self):
        self.assert_pinned(self.etscript("explain", "printaccum").out, "ETrun")
        self.assert_pinned(self.etscript("explain", "enabled").out, "ETJump")


class NoQuarter(DialectTest):
    def test_it_calculates(self):
        lines = (
            "accum 1 set 7", "globalaccum 9 set 3", "accum 1 mul 6", "accum 1 dec 2",
            "accum 1 div_globalaccum 9", "accum 1 div 0", "globalaccum 2 set_accum 1",
            "accum 2 set_to_playingclients", "accum 1 abort_if_equal_globalaccum 9",
            "globalaccum 3 set 1", "accum 1 abort_if_greater_than_globalaccum 9",
            "globalaccum 3 set 2",
        )  # fmt: skip
        log = (
            "1s expect globalaccum 2 == 13\n+0 expect globalaccum 3 == 1\n"
            "+0 expect accum game_manager 2 == 12\n"
        )
        self.passes("noquarter", manager(*lines), log)

    def test_disasm_names_the_calculation(self):
        self.save(manager("accum 1 dec 2", "accum 1 mul_globalaccum 9"), None)
        self.assert_pinned(self.etscript("disasm", "a.script", "--dialect", "noquarter").out)

    def test_a_comparison_ends_only_its_own_handler(self):
        script = block(
            "game_manager",
            handler("spawn", "trigger self inner", "globalaccum 1 inc 1"),
            handler("trigger inner", "accum 1 abort_if_equal_accum 2", "globalaccum 1 inc 10"),
        )
        self.passes("noquarter", script, "1s expect globalaccum 1 == 1\n")

    def test_verify_follows_both_accums(self):
        script = block("game_manager", SPAWN, WIN) + block(
            "zone",
            handler(
                "activate",
                "globalaccum 1 abort_if_greater_than 2",
                "globalaccum 1 inc 1",
                "accum 0 set 3",
                "accum 0 abort_if_not_equal_globalaccum 1",
                "alertentity nothing",
            ),
        )
        self.finding(script, "missing-entity", "--dialect", "noquarter", entities=ZONE)

    def test_a_bad_argument_refuses_the_map_though_the_line_never_runs(self):
        script = block("game_manager", handler("trigger never", "accum 1 sett 1"))
        self.assert_pinned(self.problems("noquarter", script)[0]["message"], "load")
        self.write("a.events", "1s expect running\n")
        self.etscript("run", "a.script", "a.events", "--dialect", "noquarter", status=1)
        self.etscript("run", "a.script", "a.events", "--dialect", "jaymod")

    def test_a_handler_with_a_number_never_starts(self):
        script = block("tank", handler("pain 50", "globalaccum 1 set 1"))
        self.assert_pinned(self.problems("noquarter", script)[0]["message"], "NoQuarter", "pain")
        tank = WORLD + entity("script_mover", scriptname="tank", model="*1", health=99)
        for dialect, value in (("noquarter", 0), ("jaymod", 1)):
            log = f"1s allies damage tank 60\n2s expect globalaccum 1 == {value}\n"
            self.passes(dialect, script, log, tank)


class Delete(DialectTest):
    MAP = WORLD + "".join(
        entity("info_notnull", scriptname=name, targetname=group, target=aim)
        for name, group, aim in (("a", "one", "x"), ("b", "one", "y"), ("c", "two", "x"))
    )

    def after(self, dialect, keys):
        """The entities that are left, and whether the next line ran."""
        script = manager("wait 100", f"delete {{ {keys} }}", 'wm_announce "on"') + "".join(
            block(name, handler("spawn", "wait 1000", f'wm_announce "{name}"')) for name in "abc"
        )
        self.save(script, self.MAP)
        self.write("a.events", "2s expect running\n")
        story = self.etscript("run", "a.script", "a.events", "--dialect", dialect, "--json")
        return " ".join(said["text"] for said in story.records("announce"))

    def test_each_mod_chooses_in_its_own_way(self):
        for dialect, keys, left in (
            ("legacy", "targetname one target x", "on b c"),
            ("etpub", "targetname one", "on c"),
            ("nitmod", "targetname one target x", "on"),
            ("etrun", "targetname two target x", "on b"),
            ("jaymod", "targetname two target y", "on a b"),
            ("jaymod", "targetname one", "a b c"),
            ("noquarter", "targetname none", "a b c"),
            ("etpro", "targetname none", "on a b c"),
        ):
            with self.subTest(f"{dialect} {keys}"):
                self.assertEqual(self.after(dialect, keys), left)

    def test_check_says_where_it_waits_for_ever(self):
        for dialect, name in (("noquarter", "none"), ("jaymod", "one")):
            with self.subTest(dialect):
                script = manager("wait 100", f"delete {{ targetname {name} }}")
                (found,) = self.problems(dialect, script, self.MAP)
                self.assert_pinned(found["message"], "for ever")

    def test_one_that_waits_for_a_later_entity_is_fine(self):
        script = manager("delete { targetname two }")
        self.assertEqual(self.codes("noquarter", script, self.MAP), [])
        script = manager("wait 50", "delete { targetname two }")
        self.assertEqual(self.codes("etrun", script, self.MAP), [])

    def test_keys_that_it_cannot_compare(self):
        script = manager("delete { targetname x health 1 }")
        self.assertEqual(self.codes("etrun", script), ["bad-argument"])
        self.assertEqual(self.codes("jaymod", script), ["ignored-key"])


class Others(DialectTest):
    def test_etpub_stores_cvars(self):
        script = manager(
            "wm_setwinner 0", "cvar mine set 5", "cvar mine inc 3", "cvar timelimit set 1",
            "cvar mine abort_if_not_equal 8", "globalaccum 1 set 1",
        )  # fmt: skip
        self.passes("etpub", script, "1s expect globalaccum 1 == 1\n62s expect ended\n")
        self.assertEqual(self.codes("etpub", script), ["writes-server-cvar"])

    def test_no_round_ends_in_etrun(self):
        script = manager("wm_setwinner 7", "wait 100", "wm_endround")
        self.assertEqual(self.codes("etrun", script), [])
        self.passes("etrun", script, "5s expect running\n")
        self.verified(script, "--dialect", "etrun", entities="")
        self.etscript("simulate", "a.script", "--dialect", "etrun", "--rounds", "2")

    def test_etpub_has_its_own_switch_for_sudden_death(self):
        script = manager("wm_set_round_timelimit 1", "wm_setwinner 0")
        for setting, state in (("g_dyno 1", "running"), ("g_dyno 2", "ended")):
            log = f"set {setting}\n50s allies plant gate\n65s expect {state}\n"
            self.passes("etpub", script, log, WORLD + target("gate"))

    def test_a_bare_map_gets_a_manager(self):
        bare = entity("worldspawn") + entity("info_notnull")
        lines = ("wait 500", "create { classname target_startTimer }", "globalaccum 1 set 1")
        etrun = block("fake_game_manager", handler("trigger", *lines))
        etjump = block("etjump_manager", handler("spawn", "globalaccum 1 set 1"))
        for dialect, script in (("etrun", etrun), ("etjump", etjump)):
            with self.subTest(dialect):
                self.assertEqual(self.codes(dialect, script), [])
                self.assertEqual(self.codes(dialect, script, bare), [])
                self.passes(dialect, script, "1s expect globalaccum 1 == 1\n", bare)
                self.passes(dialect, script, "1s expect globalaccum 1 == 0\n", WORLD)

    def test_a_hidden_fake_wall_only_appears_in_jaymod(self):
        script = manager(
            "create { classname func_explosive scriptname wall targetname wall spawnflags 1",
            'eflags 65536 origin "0 0 0" mins "0 0 0" maxs "9 9 9" }',
            "wait 200", "alertentity wall",
        ) + block("wall", handler("death", "globalaccum 1 set 1"))  # fmt: skip
        for dialect, dies in (("jaymod", 0), ("noquarter", 1), ("etpub", 1)):
            self.passes(dialect, script, f"1s expect globalaccum 1 == {dies}\n", WORLD)

    def test_etjump_reads_nested_braces(self):
        edit = "editentity\n{\nselector { targetname a }\nresult\n{\nwait 5\n}\n}"
        script = manager(edit, "globalaccum 1 set 1") + block("next", handler("spawn", "wait 50"))
        self.assertEqual(self.codes("etjump", script), [])
        self.passes("etjump", script, "1s expect globalaccum 1 == 1\n")


class Folders(DialectTest):
    SCRIPT = manager("accum 1 mul 2")

    def test_a_script_or_server_in_a_mod_s_folder_is_the_mod_s(self):
        self.write("et/NQ/maps/a.script", self.SCRIPT)
        self.write("plain/maps/a.script", self.SCRIPT)
        self.assert_pinned(self.etscript("check", "et/NQ/maps/a.script").out, "NoQuarter")
        for path in ("a.script", "./a.script", "../maps/a.script", "."):
            self.assertEqual(run("check", path, cwd=self.folder / "et/NQ/maps").status, 0, path)
        self.etscript("check", "et/NQ/maps/a.script", "--no-map", "--dialect", "legacy", status=1)
        self.etscript("check", "plain/maps/a.script", status=1)
        self.write("pile/noquarter/a.script", self.SCRIPT)
        self.etscript("check", "pile/noquarter/a.script", status=1)

    def test_each_mod_has_its_own_variable_for_overrides(self):
        self.write("et/etmain/maps/a.script", manager("wm_set_round_timelimit 10"))
        for mod, cvar in (("etpro", "b_mapscriptdirectory"), ("etjump", "g_mapScriptDir")):
            self.write(f"et/{mod}/own/a.script", manager("wm_set_round_timelimit 20"))
            self.write(f"et/{mod}/server.cfg", f"set {cvar} own\n")
        for arguments, mod in (
            ("et --mod etpro", "etpro"),
            ("et/etjump", "etjump"),
            ("et --dialect etjump", "etjump"),
        ):
            result = self.etscript("settings", "--map-name", "a", *arguments.split())
            self.assertIn(f"{mod}/own/a.script", result.out.replace("\\", "/"))

    def test_etrun_reads_no_override_with_its_api(self):
        self.write("et/etmain/maps/a.script", manager())
        self.write("et/etmain/maps/a.ent", WORLD)
        self.write("et/etrun/custommapscripts/a.script", manager())
        for api, is_read in (("0", True), ("1", False)):
            result = self.etscript("settings", "et", "--set", f"g_useAPI={api}")
            self.assertEqual("custommapscripts" in result.out, is_read)

    def test_a_server_with_two_mods_has_two_dialects(self):
        self.write("et/legacy/mapscripts/a.script", manager("wait 50"))
        self.write("et/nq/mapscripts/a.script", self.SCRIPT)
        self.assertNotIn("bad-argument", self.etscript("check", "et", status=None).codes())

    def test_entity_text_stands_in_for_a_mod_s_map(self):
        self.write("et/nq/server.cfg", "map a\n")
        self.write("et/etmain/maps/a.script", manager("alertentity nothing"))
        self.write("et/etmain/maps/a.ent", WORLD)
        self.assertIn("missing-entity", self.etscript("check", "et", status=1).codes())

    def test_etpro_s_hash_is_of_the_script_in_its_own_folder(self):
        self.write("et/etmain/maps/a.script", manager())
        self.write("et/etpro/own/a.script", manager("wait 50").encode())
        hashed = f'map a {{ mapscripthash "{sha1(manager("wait 50"))}" }}'
        self.write("et/etpro/configs/c.config", "init { setl b_mapscriptdirectory own }\n" + hashed)
        self.assertNotIn("script-hash", self.etscript("check", "et", status=None).codes())


class WhatAModMayDo(DialectTest):
    MOD = """
        ask   COMMAND:set|abort_if_set +abort
        poke  NAME:targetname +use
        linger +wait
        magic +unknown
        event: buzz
        class: pad +touch
        class: gate +use
        class: big_zone like trigger_multiple
        class: loot like team_CTF_redflag
        class: siren like alarm_box
    """
    BOMB = entity("target_script_trigger", targetname="bomb", scriptname="bomb", target="go")
    FATAL = "alertentity nothing"

    def setUp(self):
        super().setUp()
        self.write("m.actions", self.MOD)

    def script(self, *lines, more=""):
        zone = block("zone", handler("activate", *lines))
        return block("game_manager", SPAWN, WIN) + zone + more

    def found(self, script, entities, code="missing-entity", *options):
        found = self.finding(script, code, "--actions", "m.actions", *options, entities=entities)
        return self.replay(found, status=1 if code == "missing-entity" else 0)

    def test_it_is_tried_both_ways_whether_an_action_aborts(self):
        lock = ("accum 0 abort_if_equal 1", "accum 0 set 1")
        for options in ((), ("--random", "min")):
            script = self.script(*lock, "ask abort_if_set", "trigger game_manager win")
            self.found(script, ZONE, "dead-end", *options)
        script = self.script(*lock, "ask set", "trigger game_manager win")
        self.verified(script, "--actions", "m.actions", entities=ZONE)

    def test_what_lies_behind_a_use_is_tried(self):
        bomb = block("bomb", handler("trigger go", self.FATAL))
        win = "trigger game_manager win"
        for lines, entities in (
            (["poke bomb"], ""),
            (["alertentity gate"], entity("gate", targetname="gate", target="bomb")),
            ([win], entity("pad", target="bomb", model="*1")),
            ([win], entity("siren", target="bomb", model="*1")),
            ([win], entity("BIG_ZONE", target="bomb", model="*1")),
        ):
            with self.subTest(f"{lines} {entities}"):
                self.found(self.script(*lines, more=bomb), ZONE + self.BOMB + entities)

    def test_a_class_like_a_flag_can_be_stolen(self):
        more = block("gold", handler("trigger stolen", self.FATAL))
        script = self.script("trigger game_manager win", more=more)
        self.found(script, ZONE + entity("loot", scriptname="gold"))

    def test_an_event_may_come_at_any_time(self):
        more = block("bell", handler("buzz", self.FATAL))
        bell = entity("info_notnull", scriptname="bell")
        self.found(self.script("trigger game_manager win", more=more), ZONE + bell)

    def test_what_cannot_be_tried_is_incomplete(self):
        win = "trigger game_manager win"
        rung = block("bell", handler("buzz", "wm_setwinner 0"))
        entities = ZONE + entity("info_notnull", scriptname="bell") * 2
        for name, script in (
            ("buzz", self.script(win, more=rung)),
            ("linger", self.script("linger", win)),
            ("magic", self.script("magic", win)),
        ):
            with self.subTest(name):
                result = self.verify(script, "--actions", "m.actions", entities=entities, status=3)
                verdict = result.records()[-1]
                self.assertEqual(verdict["verdict"], "incomplete")
                self.assert_pinned(verdict["message"].partition(". ")[2], name)

    def test_both_answers_are_tried_while_the_map_starts(self):
        entities = ZONE + entity("info_notnull", scriptname="bell")
        set_it = handler("trigger ask", "ask abort_if_set", "accum 0 set 1")
        for answer in (0, 1):
            spawn = handler(
                "spawn", "trigger self ask", f"accum 0 abort_if_equal {answer}", "wait 1000",
                "wm_setwinner -1",
            )  # fmt: skip
            script = self.script("trigger game_manager win", more=block("bell", spawn, set_it))
            with self.subTest(answer):
                result = self.verify(script, "--actions", "m.actions", entities=entities, status=1)
                self.assertEqual(result.record("finding")["code"], "endless-round")

    def test_a_bad_declaration_gets_its_line_and_cause(self):
        for line in (
            "a +jump", "a +use", "a N {...}", "event: spawn", "event: a b", "event:",
            "class: a like nothing", "class: a +use +touch", "class: a\nclass: A",
            "a A:targetname B:targetname +use",
        ):  # fmt: skip
            with self.subTest(line):
                self.write("m.actions", line + "\n")
                self.assert_unusable(["explain", "--actions", "m.actions"], "m.actions")


class Memory(DialectTest):
    def load(self, dialect, entities, handlers=100):
        triggers = [handler(f"trigger t{i}") for i in range(handlers)]
        copies = entity("info_notnull", scriptname="lamp") * entities
        found = self.problems(dialect, block("lamp", *triggers), WORLD + copies)
        return [(each["code"], each["severity"]) for each in found], found

    def test_each_entity_keeps_its_own_handlers(self):
        for dialect, fine, near, over in (("legacy", 49, 51, 53), ("et260", 12, 13, 14)):
            with self.subTest(dialect):
                self.assertEqual(self.load(dialect, fine)[0], [])
                for count, severity in ((near, "warning"), (over, "error")):
                    codes, found = self.load(dialect, count)
                    self.assertEqual(codes, [("out-of-memory", severity)])
                    self.assert_pinned(found[0]["message"])

    def test_it_is_found_without_a_map_and_stops_a_replay(self):
        triggers = [handler(f"trigger t{i}") for i in range(100)]
        script = "".join(block(f"lamp{i}", *triggers) for i in range(14))
        self.assertEqual(self.codes("et260", script), ["out-of-memory"])
        self.assert_pinned(self.etscript("check", "a.script", "--dialect", "et260", status=1).out)
        self.write("a.events", "1s expect running\n")
        self.etscript("run", "a.script", "a.events", "--dialect", "et260", status=1)


if __name__ == "__main__":
    main()
