"""Commands that ask the same question get the same answer: what starts what, which map a script
has, and where a message goes."""

import re

from harness import CliTest, main, package
from lsp_client import EditorTest
from servers import bsp
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler, target

WORLD = entity("worldspawn") + entity("script_multiplayer")


class WhatStartsWhat(VerifyTest):
    def test_the_graph_follows_a_target_kill_as_a_round_does(self):
        self.write("a.script", block("game_manager", SPAWN)
                   + block("mine", handler("death", "alertentity killer"))
                   + block("truck", handler("death", "wm_announce lost"),
                           handler("rebirth", "wm_announce mended")))
        self.write("a.ent", WORLD + target("mine")
                   + entity("target_kill", targetname="killer", target="truck")
                   + entity("script_mover", scriptname="truck", targetname="truck", health=200,
                            spawnflags=10, model="*1"))
        self.write("a.events", "0:10 allies destroy mine\n")
        told = self.etscript("run", "a.script", "a.events", "--json").records("announce")
        self.assertEqual([record["text"] for record in told], ["lost"])

        dot = self.etscript("graph", "a.script").out
        names = dict(re.findall(r'(h\d+) \[label="(.*)\\n', dot))
        arrows = [(names[start], names[end]) for start, end in re.findall(r"(h\d+) -> (h\d+)", dot)]
        self.assertEqual(arrows, [("mine death", "truck death")])

    def test_run_and_verify_both_see_an_ending_lost_behind_trigger_global(self):
        script = (
            block("game_manager", SPAWN, handler("trigger done", "wait 2000", "trigger global win"),
                  handler("trigger siren", "wait 100"))
            + block("judge", WIN)
            + block("vault", handler("death", "trigger game_manager done"))
            + block("wall", handler("death", "trigger game_manager siren"))
        )
        entities = target("vault") + target("wall") + entity("info_notnull", scriptname="judge")
        found = self.finding(script, "lost-ending", entities=entities, rules="ignore wrong-winner")
        ending = self.line_of("wm_setwinner 1")
        self.assert_names(found["message"], ending)

        self.write("found.events", found["events"])
        told = self.etscript("run", "a.script", "found.events", "--json").record("discarded")
        self.assert_pinned(told["message"], "wm_setwinner", ending)

    def test_verify_tries_what_a_button_reaches_through_a_relay(self):
        rung = handler("trigger rung", "alertentity nothing")
        script = block("game_manager", SPAWN) + block("alarm", rung)
        entities = (
            entity("func_button", model="*1", target="relay")
            + entity("target_relay", targetname="relay", target="alarm")
            + entity("target_script_trigger", scriptname="alarm", targetname="alarm", target="rung")
        )
        found = self.finding(script, "missing-entity", entities=entities)
        self.assertEqual(found["line"], self.line_of("alertentity nothing"))


class WhereMessagesGo(CliTest):
    CALLS = (
        ("objectives", "a.script"),
        ("graph", "a.script"),
        ("import", "server.log", "--script", "a.script"),
        ("simulate", "a.script", "--round", "1"),
    )

    def setUp(self):
        super().setUp()
        self.write("server.log", "0 InitGame: \\mapname\\a\n300000 Exit: Timelimit hit.\n")

    def test_an_error_stays_out_of_the_file(self):
        self.write("a.script", block("game_manager", SPAWN, handler("trigger win", "wm_endrond")))
        for call in self.CALLS:
            with self.subTest(call[0]):
                result = self.etscript(*call, status=1)
                self.assertEqual(result.out, "")
                self.assertEqual(result.codes(), ["unknown-action"])

    def test_so_does_a_warning(self):
        self.write("a.script", block("game_manager", SPAWN))
        for call in self.CALLS:
            with self.subTest(call[0]):
                result = self.etscript(*call, "--set", "g_userTimeLimt=3")
                self.assertIn("[setting-ignored]", result.err)
                self.assertNotIn("setting-ignored", result.out)


class WhichMap(EditorTest):
    SCRIPT = block("game_manager", SPAWN, handler("trigger go", "alertentity bell"),
                   handler("trigger timelimit_hit", "trigger self go"))
    LINE = SCRIPT.splitlines().index(" alertentity bell") + 1

    def in_the_editor(self):
        return [(each["code"], each["range"]["start"]["line"] + 1) for each in self.diagnostics()]

    def assert_both_use_the_map(self, script):
        self.write(script, self.SCRIPT)
        checked = self.etscript("check", ".", "--json", status=1).records("diagnostic")
        errors = [(each["code"], each["line"]) for each in checked if each["severity"] == "error"]
        self.assertEqual(errors, [("missing-entity", self.LINE)])
        self.open(self.SCRIPT, script)
        self.assertEqual(self.in_the_editor(), errors)

    def test_an_override_has_the_map_of_its_server(self):
        self.write("maps/yard.ent", WORLD)
        self.assert_both_use_the_map("mapscripts/yard.script")
        ran = self.etscript("run", "mapscripts/yard.script", "--until", "1s", "--json")
        self.assertEqual(ran.record("subject")["map"].replace("\\", "/"), "maps/yard.ent")

    def test_also_from_a_package_of_the_base_game(self):
        files = {"maps/yard.ent": WORLD, "maps/yard.script": block("a")}
        self.write("etmain/yard.pk3", package(files))
        self.assert_both_use_the_map("legacy/mapscripts/yard.script")

    def test_also_for_a_game_type_that_a_mod_adds(self):
        self.write("nitmod/yard.pk3", package({"maps/yard.bsp": bsp(WORLD)}))
        self.assert_both_use_the_map("nitmod/maps/yard_dm.script")

    def test_a_map_elsewhere_in_the_open_folder(self):
        self.write("source/yard.ent", WORLD)
        self.start(root=self.folder.as_uri())
        self.assert_both_use_the_map("logic/yard.script")

    def test_an_open_map_counts_as_it_is_in_the_editor(self):
        self.write("yard.ent", WORLD)
        self.open(WORLD + entity("target_relay", targetname="bell"), "yard.ent")
        map_uri = self.uri
        self.open(self.SCRIPT)
        self.assertEqual(self.in_the_editor(), [])
        self.notify("textDocument/didClose", textDocument={"uri": map_uri})
        self.assertEqual(self.in_the_editor(), [("missing-entity", self.LINE)])


if __name__ == "__main__":
    main()
