"""`settings`, and through it the way in which --config is read."""

import re

from harness import main, package, told
from servers import DEPOT, YARD, YARD_ENTITIES, ServerTest, sha1, with_limit


class SettingsTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_map()

    def settings(self, *arguments, target="depot.script", status=0):
        result = self.etscript("settings", target, *arguments, "--json", status=status)
        self.messages = told(*result.records("diagnostic"))
        return result.record("settings")

    def under(self, name, text, *arguments):
        self.write(name, text)
        return self.settings("--config", name, *arguments)

    def limit(self, name, text):
        return self.under(name, text)["timelimit"]


class OneMap(SettingsTest):
    def test_each_setting_names_its_line_and_what_it_overrides(self):
        self.write("cup.config", "init { setl g_gametype 3 }\nmap depot { set g_userTimeLimit 12 }")
        out = self.etscript("settings", "depot.script", "--config", "cup.config").out
        for successive_lines in (
            ["12 ", "g_userTimeLimit 12  (cup.config:2)",
             "wm_set_round_timelimit 20  (depot.script:6)"],
            ["30 ", "wm_axis_respawntime 30  (depot.script:7)"],
            ["Stopwatch", "g_gametype 3  (cup.config:1)"],
        ):
            self.assertRegex(out, ".*\n.*".join(map(re.escape, successive_lines)))
        self.assert_pinned(out)

    def test_the_record(self):
        found = self.settings("--set", "g_userAlliedRespawnTime=15")
        self.assertEqual(found["respawn_ms"], {"axis": 30000, "allies": 15000})
        self.assertEqual((found["defender"], found["winner"]), ("axis", "axis"))
        self.assertEqual(found["sources"]["allies_respawn"]["overrides"][0]["line"], 8)
        self.assertIsNone(found["sources"]["gametype"]["set_by"])

    def test_an_override_whose_action_the_script_lacks(self):
        self.write_map("depot", YARD, YARD_ENTITIES)
        found = self.settings("--set", "g_userAxisRespawnTime=11")
        self.assertEqual(found["respawn_ms"]["axis"], 30000)
        self.assert_pinned(self.messages, "wm_axis_respawntime", "[setting-ignored]")

    def test_other_settings_without_effect(self):
        for line, limit, fact in [
            ("set timelimit 5", 20, "g_userTimeLimit"),
            ("setl timelimit 5", 20, "wm_set_round_timelimit"),
            ("set g_userTimeLimit 12.5", 12, "12.5"),
            ("set g_userTimeLimit 0.5", 20, "0.5"),
            ("set g_userTimeLimt 12", 20, "g_userTimeLimit"),
            ("set g_nextTimeLimit 4", 20, "g_gametype 3"),
            ("set g_gametype 3 set g_nextTimeLimit 4 set g_userTimeLimit 9", 4, "g_userTimeLimit"),
            ("set g_gametype 3 set g_suddenDeath 1", 20, "g_suddenDeath"),
            ('command "set g_userTimeLimit 5"', 20, "command"),
        ]:
            with self.subTest(line):
                self.assertEqual(self.limit("a.config", f"init {{ {line} }}"), limit)
                self.assert_pinned(self.messages, fact, "[setting-ignored]")

    def test_the_default_winner_is_the_one_after_timelimit_hit(self):
        hit = "    }\n    trigger timelimit_hit\n    {\n        wm_setwinner 1\n    }\n}"
        self.write("depot.script", DEPOT.replace("    }\n}", hit, 1))
        self.assertEqual(self.settings()["winner"], "allies")

    def test_a_change_that_play_may_bring_is_listed(self):
        self.write("depot.script", DEPOT.replace("wait 1500", "wm_axis_respawntime 5"))
        (later,) = self.settings()["sources"]["axis_respawn"]["later"]
        self.assert_pinned(later["text"], "wm_axis_respawntime 5", "gold trigger captured")

    def test_last_man_standing_takes_its_own_script(self):
        self.assertEqual(self.settings("--set", "g_gametype=5")["script"], "depot.script")
        self.assert_pinned(self.messages, "depot_lms.script")
        self.write("depot_lms.script", with_limit(4))
        self.assertEqual(self.settings("--set", "g_gametype=5")["timelimit"], 4)

    def test_a_script_that_does_not_load(self):
        self.write("depot.script", DEPOT.replace("wm_setwinner 0", "wm_setwiner 0"))
        out = self.etscript("settings", "depot.script", status=1).out
        self.assertIn("depot.script:10:9: error", out)
        self.assert_pinned(out)
        result = self.etscript("settings", "depot.script", "--json", status=1)
        self.assertEqual(result.records("settings"), [])


class LeagueConfigs(SettingsTest):
    def test_blocks_apply_in_file_order(self):
        own, default = (
            "MAP Depot { set g_usertimelimit 12 }\n",
            "map default { set g_userTimeLimit 15 }\n",
        )
        self.assertEqual(self.limit("a.config", default + own), 12)
        self.assertEqual(self.limit("a.config", own + default), 15)
        self.assert_pinned(self.messages, "depot", 2, "[setting-ignored]")

    def test_a_fault_stops_the_reading_only_on_its_own_map(self):
        blocks = "map %s { set g_userTimeLimit 9 sett a b }\nmap default { set g_userTimeLimit 7 }"
        self.assertEqual(self.limit("a.config", blocks % "yard"), 7)
        self.assertEqual(self.messages, "")
        self.assertEqual(self.limit("a.config", blocks % "depot"), 9)
        self.assert_pinned(self.messages, "sett", "set", "[config-syntax]")

    def test_comments_macros_and_includes(self):
        self.write("configs/common.inc", '#define LIMIT "8"')
        text = '#include "configs/common.inc"\n/* { */ init { // }\nset g_userTimeLimit LIMIT }'
        self.assertEqual(self.limit("configs/a.config", text), 8)

    def test_as_people_save_it(self):
        text = 'configname "caf\xe9"\r\ninit\r\n{\r\n\tset g_userTimeLimit "8"\r\n}\r\n'
        for name, data in [
            ("a.config", text.encode("latin-1")),
            ("a.txt", text.encode("utf-8-sig")),
        ]:
            found = self.under(name, data)
            self.assertEqual(found["sources"]["timelimit"]["set_by"]["line"], 4)
            self.assertEqual((found["timelimit"], self.messages), (8, ""))

    def test_a_wrong_hash_stops_the_reading(self):
        self.write("mapscripts/depot.script", DEPOT)
        text = 'map depot { mapscripthash "%s" }\ninit { set g_userTimeLimit 8 }'
        self.assertEqual(self.limit("configs/a.config", text % sha1(DEPOT).upper()), 8)
        self.assertEqual(self.limit("configs/a.config", text % sha1("")), 20)

    def test_the_servers_override_is_pointed_out(self):
        self.write("mapscripts/depot.script", with_limit(5))
        self.assertEqual(self.limit("configs/a.config", "init { }"), 20)
        self.assert_pinned(self.messages, "depot.script", "[script-hidden]")


class ConsoleConfigs(SettingsTest):
    def test_the_forms_of_a_setting(self):
        for text in [
            "seta g_userTimeLimit 8 // or 9",
            'set a "x;y" ; G_USERTIMELIMIT 8',
            'set a "set g_userTimeLimit 8"\nvstr a',
            "exec other",
            b"\xef\xbb\xbfset g_userTimeLimit 8\r\n",
        ]:
            self.write("other.cfg", "sets g_userTimeLimit 8")
            self.assertEqual(self.limit("a.cfg", text), 8, text)

    def test_the_rotation_is_followed_to_the_map(self):
        rotation = """
            set m1 "set g_gametype 2; map yard; set nextmap vstr m2"
            set m2 "set g_gametype 3; map depot; set nextmap vstr m3"
            set m3 "set g_gametype 6; map quay; set nextmap vstr m1"
            vstr m1
        """
        self.assertEqual(self.under("a.cfg", rotation)["gametype"], 3)

    def test_a_league_config_resets_what_the_cfg_sets(self):
        self.write("configs/cup.config", "init { }")
        self.assertEqual(self.limit("a.cfg", "set g_userTimeLimit 8\nset g_customConfig cup"), 20)
        self.assert_pinned(self.messages, "configs/cup.config", "[setting-ignored]")

    def test_the_default_config_is_pointed_out_when_it_is_not_at_hand(self):
        self.limit("a.cfg", "set g_userTimeLimit 8")
        self.assert_pinned(self.messages, "defaultpublic")
        self.limit("a.cfg", 'set g_userTimeLimit 8\nset g_customConfig ""')
        self.assertEqual(self.messages, "")

    def test_files_for_each_map(self):
        self.write("each/default.cfg", "set g_userTimeLimit 8\nset g_userAxisRespawnTime 9")
        self.write("each/depot.cfg", "set g_userTimeLimit 7")
        found = self.under("a.cfg", "set g_mapConfigs each")
        self.assertEqual((found["timelimit"], found["respawn_ms"]["axis"]), (7, 9000))

    def test_set_outranks_the_config(self):
        found = self.under("a.cfg", "set g_userTimeLimit 8", "--set", "g_userTimeLimit=6")
        self.assertEqual(found["timelimit"], 6)

    def test_exec_stays_within_the_server(self):
        outside = self.write("outside.cfg", "set g_userTimeLimit 8")
        self.assertEqual(self.limit("et/a.cfg", f'exec ../outside.cfg\nexec "{outside}"'), 20)

    def test_loops_end(self):
        for text in ["exec a.cfg\nexec a.cfg", 'set a "vstr a; vstr a"\nvstr a']:
            self.limit("a.cfg", text)
            self.assert_pinned(self.messages, "[config-loop]")

    def test_passwords_reach_no_output(self):
        self.write("depot.script", DEPOT.replace("wait 200", "cvar rconPassword print"))
        self.write(
            "a.cfg",
            """
            set rconPassword "hunter2
            set g_userTimeLimit 8 set g_password hunter2
            set g_gametype "3 set refereePassword hunter2"
            sv_privatePassword hunter2
            """,
        )
        self.write("a.config", "init { set g_password hunter2-hunter2 }")
        for config in ("a.cfg", "a.config"):
            for command in ("settings", "run", "check"):
                for form in ([], ["--json"]):
                    arguments = (
                        [config] if command == "check" else ["depot.script", "--config", config]
                    )
                    result = self.etscript(command, *arguments, *form, status=None)
                    self.assertNotIn("hunter", result.out + result.err)

    def test_a_file_that_is_no_config(self):
        for name, data, cause in [
            ("a.cfg", DEPOT, "a.cfg:1"),
            ("a.config", "Dear admin,\nhello", "a.config:1"),
            ("a.cfg", "set a 1".encode("utf-16"), "UTF-16"),
            ("a.cfg", package({"a": "b"}), "a.cfg"),
            ("a.config", "init { " + "set a 1 " * 20000 + "}", "50,000"),
        ]:
            self.write(name, data)
            self.assert_unusable(["run", "depot.script", "--config", name], cause)

    def test_an_empty_file_is_pointed_out(self):
        for name in ("a.cfg", "a.config"):
            self.assertEqual(self.limit(name, ""), 20)
            self.assert_pinned(self.messages)

    def test_run_plays_under_the_config(self):
        self.write("a.config", "map depot { set g_userTimeLimit 12 }")
        result = self.etscript("run", "depot.script", "--config", "a.config", "--json")
        self.assertEqual(result.record("result")["ms"], 720000)


class Servers(SettingsTest):
    def limit_on_server(self, *arguments):
        return self.settings(*arguments, target="et")["timelimit"]

    def test_the_order_of_search(self):
        self.install()
        for minutes, path, name in [
            (19, "et/etmain/Z_patch.pk3", "MAPS\\Depot.script"),
            (18, "et/legacy/a.pk3", "maps/depot.script"),
            (17, "et/etmain/maps/depot.script", None),
            (16, "et/legacy/maps/depot.script", None),
            (15, "et/etmain/a.pk3", "mapscripts/depot.script"),
            (14, "et/legacy/mapscripts/depot.script", None),
        ]:
            self.write(path, package({name: with_limit(minutes)}) if name else with_limit(minutes))
            self.assertEqual(self.limit_on_server(), minutes)
        self.assertEqual(self.limit_on_server("--set", "g_mapScriptDirectory="), 16)
        self.assertEqual(self.limit_on_server("--dialect", "et260"), 18)
        self.write("et/legacy/mapscripts/depot.script", "")
        self.assertEqual(self.limit_on_server(), 16)

    def test_the_table(self):
        self.install()
        self.install("yard", YARD, YARD_ENTITIES)
        self.write("et/legacy/etl_server.cfg", "set g_customConfig cup")
        self.write("et/legacy/configs/cup.config", "map depot { set g_userTimeLimit 12 }")
        self.write("et/legacy/configs/quick.config", "map depot { set g_userTimeLimit 5 }")
        out = self.etscript("settings", "et").out
        self.assertRegex(
            out, r"\ndepot +12 min\* +30 s +20 s +Axis +Axis +Objective +et.etmain.depot"
        )
        self.assertRegex(out, r"\nyard +10 min +30 s +25 s +Allies +Allies ")
        self.assert_pinned(out)
        self.assertEqual(self.limit_on_server("--map-name", "DEPOT"), 12)
        self.assertEqual(
            self.limit_on_server("--map-name", "depot", "--set", "g_customConfig=quick"), 5
        )

    def test_a_mod_of_any_name_lies_over_etmain(self):
        self.install()
        self.write("et/mymod/mapscripts/depot.script", with_limit(7))
        self.assertEqual(self.limit_on_server(), 20)
        self.assertEqual(self.settings("--map-name", "depot", target="et/mymod")["timelimit"], 7)

    def test_one_broken_map_leaves_the_other_rows(self):
        self.install()
        self.install("bad", "game_manager { spawn { nonsense } }")
        out = self.etscript("settings", "et", status=1).out
        self.assertRegex(out, r"\nbad +- .*\ndepot +20 min")
        self.assertRegex(out, r"\bbad .*0:00")
        self.assert_pinned(out)

    def test_a_folder_of_scripts(self):
        self.write("more/yard.script", YARD)
        self.write("more/yard_lms.script", YARD)
        rows = self.etscript("settings", ".", "--json").records("settings")
        self.assertEqual(
            [(row["map"], row["timelimit"]) for row in rows], [("depot", 20), ("yard", 10)]
        )

    def test_any_command_takes_a_server(self):
        self.install()
        self.install("yard", YARD, YARD_ENTITIES)
        result = self.etscript("run", "et", "--map-name", "yard", "--json").record("result")
        self.assertEqual((result["winner"], result["ms"]), ("allies", 600000))
        self.assert_unusable(["run", "et"], "--map-name")
        self.assert_unusable(["run", "et", "--map-name", "yards"], "yards", "yard")


if __name__ == "__main__":
    main()
