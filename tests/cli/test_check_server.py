"""`check` on configs and on a server's folder."""

from harness import main, package
from servers import DEPOT, DEPOT_ENTITIES, YARD, YARD_ENTITIES, AuditTest, sha1

BROKEN = DEPOT.replace("wm_setwinner 0", "wm_setwiner 0")


class Configs(AuditTest):
    def test_syntax(self):
        for text, *names in [
            ("init {\nsett a 1 }", "sett"),
            ("init {\nset a\nset b 1 }",),
            ("init {\nset a -1 }",),
            ('init {\nset "a" "1" }',),
            ('init { set a 1 }\nconfigname "x\n',),
            ("init { set a 1\nmap yard { }", "}"),
            ("init { }\nmap yard-b2 { }", "yard"),
            ("init { }\n# note", "//"),
        ]:
            with self.subTest(text):
                self.write("a.config", text)
                self.finds(":2: error config-syntax", "a.config", naming=names, status=1)

    def test_a_config_that_is_not_for_this_game_as_it_stands(self):
        for text, code in [
            ("init { set a {{ A }} }", "config-template"),
            ("init { set b_mapscriptdirectory a\nset a -1 }", "config-for-etpro"),
        ]:
            self.write("a.config", text)
            self.finds(f"warning {code}", "a.config")

    def test_the_blocks_of_all_maps_are_read(self):
        self.write("a.config", "map a { x }\nmap b { set g_userTimeLimit 7.5 }\nmap c { y }")
        self.assertEqual([line[9] for line in self.check("a.config", status=1)], list("132"))

    def test_a_cfg(self):
        self.write("a.cfg", 'set m1 "map depot; set nextmap vstr m3"\nvstr m1')
        self.finds("a.cfg:1: warning rotation-broken", "a.cfg", naming=["vstr m3"])

    def test_a_campaign(self):
        self.write("a.campaign", '{ shortname "a"\nmaps "%s" }' % ";".join("abcdefghijk"))
        self.finds(":2: error config-syntax", "a.campaign", naming=[10], status=1)

    def test_a_plain_folder_with_configs(self):
        self.write("plain/a.config", "init { x }")
        self.write("plain/keys.cfg", "bind w +forward")
        self.finds("plain/a.config:1: error config-syntax", "plain", status=1)
        self.assert_unusable(["check", "plain/keys.cfg"], "plain/keys.cfg")

    def test_the_config_of_a_script(self):
        self.write_map("yard", YARD, YARD_ENTITIES)
        self.write("a.config", "init { set g_userAxisRespawnTime 9 }")
        self.finds("warning setting-ignored", "yard.script", "--config", "a.config")


class Servers(AuditTest):
    def setUp(self):
        super().setUp()
        self.install()

    def test_lua_modules_are_told_of_once(self):
        self.install("yard", YARD, YARD_ENTITIES)
        self.write("et/legacy/etl_server.cfg", 'set a 1\nset lua_modules "x.lua"')
        self.write("et/legacy/configs/a.config", 'init { setl lua_modules "" }')
        self.finds("etl_server.cfg:2: note lua-not-read", "et", naming=["Lua"])
        for options in [(), ("--map-name", "yard")]:
            told = self.etscript("settings", "et", *options, "--json").records("diagnostic")
            self.assertEqual([(d["code"], d["line"]) for d in told], [("lua-not-read", 2)])
        self.write("et/legacy/etl_server.cfg", 'set lua_modules ""')
        self.write("et/legacy/configs/a.config", 'init {\nsetl lua_modules "x.lua" }')
        self.finds("a.config:2: note lua-not-read", "et/legacy/configs")

    def test_configs_of_one_folder_leave_nothing_for_each_other(self):
        self.write("et/legacy/etl_server.cfg", 'set m "map depot; set nextmap vstr m"\nvstr m')
        self.write("et/legacy/configs/a.config", "init { set g_mapConfigs nowhere }")
        self.write("et/legacy/configs/b.config", "init { set g_userTimeLimit 10 }")
        self.finds("a.config:1: warning config-missing", "et/legacy/configs", naming=["nowhere"])

    def test_a_sound_server(self):
        self.install("yard", YARD, YARD_ENTITIES, lms=YARD)
        self.write("et/legacy/etl_server.cfg", 'set m "map depot; set nextmap map yard"\nvstr m')
        self.write("et/legacy/keys.cfg", "bind w +forward")
        self.write("et/legacy/mapscripts/depot.script", DEPOT)
        self.write("et/legacy/configs/a.config", f'map depot {{ mapscripthash "{sha1(DEPOT)}" }}')
        self.assertEqual(self.check("et", "--strict"), [])
        scripts = [name.split("/", 2)[2] for name in self.scripts]
        self.assertEqual(
            scripts,
            [
                "mapscripts/depot.script",
                "yard.pk3:maps/yard.script",
                "yard.pk3:maps/yard_lms.script",
            ],
        )
        self.assertEqual(self.check("et/legacy", "--strict"), [])
        self.assertEqual(len(self.scripts), 3)

    def test_only_the_script_that_loads_counts(self):
        self.install(script=BROKEN)
        self.finds("depot.pk3:maps/depot.script:10: error unknown-action", status=1)
        self.write("et/legacy/mapscripts/depot.script", DEPOT)
        self.assertEqual(self.check(), [])

    def test_an_override_is_checked_against_the_packaged_map(self):
        self.write(
            "et/legacy/mapscripts/depot.script", DEPOT.replace("wait 200", "alertentity lift")
        )
        self.finds("mapscripts/depot.script:30: error missing-entity", naming=["lift"], status=1)

    def test_a_later_package_wins(self):
        self.write("et/etmain/z_fix.pk3", package({"maps/depot.script": DEPOT}))
        self.finds("z_fix.pk3:maps/depot.script:0: note script-hidden", naming=["depot.pk3"])

    def test_overrides_that_no_map_loads(self):
        for name, text, *names in [
            ("depot_b2.script", DEPOT, "depot_b2", "depot"),
            ("depot.script", ""),
            ("depot.script.txt", DEPOT, ".script"),
            ("oasis.script", DEPOT, "pak0.pk3"),
        ]:
            with self.subTest(name):
                path = self.write(f"et/legacy/mapscripts/{name}", text)
                self.finds(f"{name}:0: warning override-unused", naming=names)
                path.unlink()

    def test_overrides_that_are_hidden_or_switched_off(self):
        self.write("et/legacy/mapscripts/depot.script", DEPOT)
        unused = "mapscripts/depot.script:0: warning override-unused"
        self.finds(unused, "et", "--set", "g_mapScriptDirectory=", naming=["mapscripts"])
        self.finds(unused, "et", "--dialect", "et260", naming=["2.60"])
        self.write("et/etmain/mapscripts/depot.script", DEPOT)
        self.finds(f"etmain/{unused}", naming=["et/legacy/mapscripts/depot.script"])

    def test_letter_case(self):
        self.write("et/legacy/mapscripts/Depot.script", DEPOT)
        self.write("et/legacy/server.cfg", "map Depot")
        self.finds("Depot.script:0: warning override-unused", naming=["mapscripts/depot.script"])
        self.assertEqual(self.check("et", "--windows"), [])
        (script,) = self.scripts
        self.assertEqual(script.lower(), "et/legacy/mapscripts/depot.script")

    def test_each_config_may_have_its_own_overrides(self):
        self.write("et/legacy/configs/cup.config", "init { set g_mapScriptDirectory cup }")
        self.write("et/legacy/cup/depot.script", BROKEN)
        self.finds("cup/depot.script:10: error unknown-action", status=1)

    def test_a_wrong_hash_comes_with_the_right_one(self):
        crlf = DEPOT.replace("\n", "\r\n")
        self.write("et/legacy/mapscripts/depot.script", crlf.encode())
        self.write("et/legacy/configs/a.config", f'map depot {{\nmapscripthash "{sha1(DEPOT)}" }}')
        for target in "et", "et/legacy/configs/a.config":
            self.finds("a.config:2: error script-hash", target, naming=[sha1(crlf)], status=1)

    def test_a_hash_without_a_script(self):
        self.write("et/legacy/configs/a.config", f'map depot {{ mapscripthash "{sha1(DEPOT)}" }}')
        self.finds("note script-hash", naming=["mapscripts/depot.script"])

    def test_a_rotation_with_a_missing_map(self):
        self.write("et/legacy/etl_server.cfg", "exec cycle.cfg")
        cycle = 'set a "map depot; set nextmap vstr b"\nset b "%s; set nextmap vstr a"\nvstr a'
        self.write("et/legacy/cycle.cfg", cycle % "map depott")
        self.finds("cycle.cfg:2: error map-missing", naming=["depot"], status=1)
        self.write("et/legacy/cycle.cfg", cycle % "campaign tour")
        self.finds("cycle.cfg:2: error map-missing", naming=["tour"], status=1)
        self.write("et/legacy/cycle.cfg", cycle % "map radar")
        self.finds("cycle.cfg:2: warning map-missing", naming=["pak0.pk3"])

    def test_a_campaign_with_a_missing_map(self):
        tour = '{ shortname "tour"\nmaps "depot;quay" }'
        self.write("et/etmain/tour.pk3", package({"scripts/tour.campaign": tour}))
        self.assertEqual(self.check(), [])
        self.write("et/legacy/server.cfg", "campaign tour")
        self.finds("tour.campaign:2: error map-missing", naming=["quay"], status=1)
        (self.folder / "et/legacy/server.cfg").unlink()
        self.write("et/etmain/scripts/tour.campaign", tour)
        self.finds("scripts/tour.campaign:2: error map-missing", status=1)

    def test_a_map_without_a_script(self):
        self.write("et/legacy/server.cfg", "set g_gametype 5")
        self.finds("maps/depot_lms.script:0: warning script-missing")

    def test_a_broken_package(self):
        self.write("et/etmain/half.pk3", b"PK\3\4")
        self.assertIn("half.pk3", self.etscript("check", "et", status=2).err)

    def test_a_config_that_the_game_cannot_read(self):
        self.write("et/legacy/configs/a.config", "init { }".encode("utf-16"))
        self.finds("a.config:1: error config-syntax", naming=["UTF-16"], status=1)

    def test_scripts_that_the_server_has_no_use_for_are_checked_too(self):
        self.write("et/etmain/maps/next.script", BROKEN)
        self.write("et/old/next.script", BROKEN)
        self.write("et/old/next.ent", DEPOT_ENTITIES)
        self.assertEqual(len(self.check(status=1)), 2)

    def test_a_leagues_repository_without_maps(self):
        self.write("league/mapscripts/depot.script", DEPOT)
        self.write("league/configs/a.config", f'map depot {{ mapscripthash "{sha1(DEPOT)}" }}')
        self.finds("note map-missing", "league", "--strict")
        self.write("league/mapscripts/depot.script", BROKEN)
        self.assertEqual(len(self.check("league", status=1)), 3)


if __name__ == "__main__":
    main()
