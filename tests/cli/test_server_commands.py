"""A server's console commands, rotation and campaigns, against what the game does with them."""

from harness import main, package
from servers import DEPOT, AuditTest

TOUR = '{ shortname "tour" maps "depot;quay" type "wolfmp" }'


def rotation(first="map depot", second="map quay"):
    return (
        f'set a "{first}; set nextmap vstr b"\nset b "{second}; set nextmap vstr a"\nvstr a\n'
    )


class CommandTest(AuditTest):
    def setUp(self):
        super().setUp()
        self.install()
        self.install("quay")

    def start_with(self, text):
        self.write("et/legacy/server.cfg", text + '\nset g_customConfig ""')

    def start_under(self, config, text="map depot"):
        self.write("et/legacy/configs/cup.config", config)
        self.write("et/legacy/server.cfg", text + "\nset g_customConfig cup")

    def column(self, key="timelimit"):
        """A setting of depot and of quay."""
        return [row[key] for row in self.etscript("settings", "et", "--json").records("settings")]


class Variables(CommandTest):
    def test_the_ways_to_run_a_file(self):
        self.write("et/legacy/limit.cfg", "set g_userTimeLimit 12")
        for line in ("execq limit", "exec /limit.cfg", "exec \\limit.cfg // tonight"):
            self.start_with(line)
            self.assertEqual(self.column(), [12, 12], line)

    def test_a_jump_with_a_word_too_many_does_nothing(self):
        self.write("et/legacy/limit.cfg", "set g_userTimeLimit 12")
        for line in ("exec limit.cfg # tonight", 'set x "exec limit"; vstr x now'):
            self.start_with(line)
            self.assertEqual(self.column(), [20, 20])
            self.finds("server.cfg:1: warning config-syntax")

    def test_the_files_that_every_server_runs_come_first(self):
        self.write("et/legacy/etconfig_server.cfg", "seta g_userTimeLimit 11\nseta g_gametype 3")
        self.write("et/etmain/autoexec.cfg", "set g_userTimeLimit 12")
        self.assertEqual((self.column(), self.column("gametype")), ([12, 12], [3, 3]))
        self.start_with("set g_userTimeLimit 13")
        self.assertEqual(self.column(), [13, 13])

    def test_an_autoexec_in_a_package_is_not_run(self):
        self.write("et/etmain/z.pk3", package({"autoexec.cfg": "set g_userTimeLimit 12"}))
        self.assertEqual(self.column(), [20, 20])

    def test_commands_that_change_a_value(self):
        for command, limit in [
            ("reset g_userTimeLimit", 20),
            ("toggle g_userTimeLimit", 20),
            ("toggle g_userTimeLimit 5 12 15", 15),
            ("toggle g_userTimeLimit 5 12", 5),
            ("cycle g_userTimeLimit 10 15 2", 14),
            ("cycle g_userTimeLimit 8 13 3", 9),
            ("cycle g_userTimeLimit 14 12", 14),
            ("set g_userTimeLimit 7 unsafe", 7),
        ]:
            self.start_with(rotation("set g_userTimeLimit 12; map depot", f"{command}; map quay"))
            self.assertEqual((self.column(), self.check()), ([12, limit], []), command)

    def test_unset_and_reset_depend_on_whether_the_game_runs(self):
        self.start_with("set g_userTimeLimit 12; unset g_userTimeLimit; map depot")
        self.assertEqual((self.column(), self.check()), ([20, 20], []))
        self.start_with("set g_userTimeLimit 12; set g_userTimeLimit 9; reset g_userTimeLimit")
        self.assertEqual(self.column(), [12, 12])
        self.finds("warning setting-ignored", naming=["reset"])
        self.start_with(
            rotation("set g_userTimeLimit 12; map depot", "unset g_userTimeLimit; map quay")
        )
        self.assertEqual(self.column(), [12, 12])
        self.finds("server.cfg:2: warning setting-ignored", naming=["unset"])

    def test_a_command_that_is_not_followed(self):
        for line in ("cvar_restart", "ref config cup", "set g_scriptName other"):
            self.start_with(f"map depot\n{line}\nsay hello\nref pause")
            self.finds("server.cfg:2: warning command-not-followed")

    def test_a_script_reads_any_variable_of_the_configs(self):
        guard = "cvar cup_final abort_if_not_equal 1\nwm_set_round_timelimit 20"
        self.install(script=DEPOT.replace("wm_set_round_timelimit 20", guard))
        for final, limit in ((1, 20), (0, 0)):
            self.start_under(f"init {{ set cup_final {final} }}", rotation("map quay", "map depot"))
            self.assertEqual(self.column()[0], limit)


class Configs(CommandTest):
    def test_commands_are_followed(self):
        self.write("et/legacy/mode.cfg", "set g_gametype 3")
        self.start_under('init { command "sv_cvar rate GE 25000" command "exec mode.cfg" }')
        self.assertEqual((self.column("gametype"), self.check()), ([3, 3], []))
        self.start_under('init {\ncommand "exec gone.cfg" }')
        self.finds("cup.config:2: warning config-missing", naming=["gone.cfg"])
        self.start_under('init {\ncommand "map quay" }')
        self.finds("cup.config:2: warning command-not-followed")

    def test_the_preprocessor(self):
        for lines, limit in [
            ("#ifdef FINAL\n$\n#endif", 20),
            ("#ifndef FINAL\n$\n#endif", 12),
            ("#define FINAL\n#ifdef FINAL\n#else\n$\n#endif", 20),
            ("#define FINAL\n#undef FINAL\n#ifdef FINAL\n#else\n$\n#endif", 12),
            ("#define N 2 + \\\n1\n#if N * 2 == 0x4 && !defined(FINAL)\n$\n#endif", 12),
            ("#if 1 << 2 < 4\nnonsense\n#elif 0 ? 0 : -1\n$\n#endif", 12),
            ("#if 0\n#if 1\n$\n#endif\n#define set x\n#endif\nset g_misc 0x1F", 20),
        ]:
            self.start_under("init {\n%s\n}" % lines.replace("$", "set g_userTimeLimit 12"))
            self.assertEqual((self.column(), self.check()), ([limit, limit], []), lines)

    def test_faults_of_the_preprocessor(self):
        for line in ("#endif", "#if UNKNOWN", "#if 1 / 0"):
            self.write("a.config", f"init {{ }}\n{line}\n")
            self.finds("a.config:2: error config-syntax", "a.config", status=1)
        self.write("a.config", "init { }\n#define TWICE(x) x x\n")
        self.assert_unusable(["check", "a.config"], "a.config:2")

    def test_a_block_for_a_misspelt_map(self):
        self.start_under("map dpeot { }\nmap harbour { }")
        self.finds("cup.config:1: warning map-missing", naming=["dpeot", "depot"])
        self.start_under("map depot_b2 { }\nmap depot { }")
        self.assertEqual(self.check(), [])

    def test_a_block_for_another_version_of_a_map(self):
        self.start_under("map quay_b2 { }")
        self.finds("note map-missing", naming=["quay"])
        self.start_under("map quay_b2 { }", rotation())
        self.finds("warning map-missing", naming=["quay"])

    def test_a_folder_that_is_not_there(self):
        self.write("et/legacy/each/default.cfg", "set a 1")
        self.write("et/legacy/cups/readme.txt", "")
        for setting, meant in ("g_mapScriptDirectory cup", "cups"), ("g_mapConfigs Each", "each"):
            self.start_under(f"init {{ set {setting} }}")
            self.finds("cup.config:1: warning config-missing", naming=[meant])
        self.start_under('init { set g_mapScriptDirectory mapscripts set g_mapConfigs "each/" }')
        self.assertEqual(self.check(), [])

    def test_a_votable_config_in_a_package(self):
        self.write("et/legacy/cups.pk3", package({"configs/cup.config": "init { sett a 1 }"}))
        self.finds("cups.pk3:configs/cup.config:1: error config-syntax", status=1)
        self.write("et/legacy/configs/cup.config", "init { }")
        self.assertEqual(self.check(), [])

    def test_no_finding_is_dropped(self):
        hashes = "".join(f'map m{n} {{ mapscripthash "00" }}\n' for n in range(900))
        for name in "abc":
            self.write(f"league/configs/{name}.config", hashes)
        self.write("league/configs/z.config", "init { set g_userTimeLimit 12.5 }")
        self.assertEqual(len(self.check("league", "--strict", status=1)), 2702)


class Rotations(CommandTest):
    def test_the_ways_in_which_one_stops(self):
        for text, line in [
            ('set a "set nextmap vstr b; map depot"\nset b "map quay"\nvstr a', 1),
            ('set a "map depot set nextmap vstr b"\nset b "map quay"\nvstr a', 1),
            ('set a "map depot; set nextmpa vstr b"\nset b "map quay; nextmap vstr a"\nvstr a', 1),
            ('set a "map depot; set nextmap b"\nset b "map quay"\nvstr a', 1),
            ('set a "map depot; set nextmap vstr b"\nset b "map quay"\nvstr a', 2),
            (rotation(second="set g_gametype 2 map quay"), 2),
        ]:
            with self.subTest(line=line):
                self.start_with(text)
                self.finds(f"server.cfg:{line}: warning rotation-broken")

    def test_sound_ones(self):
        self.write("et/legacy/each/depot.cfg", "set nextmap map quay")
        for text in [
            'set only "map depot"\nvstr only',
            rotation("map DEPOT"),
            'set g_mapConfigs each\nset a "map depot"\nvstr a',
            'set a "map depot; set next vstr b; set nextmap vstr next"\n'
            'set b "map quay; set next vstr a; set nextmap vstr next"\nvstr a',
        ]:
            self.start_with(text)
            self.assertEqual(self.check(), [], text)

    def test_a_config_that_turns_the_rotation_off(self):
        self.start_under('init { setl nextmap "" }', rotation(second="set g_gametype 4; map quay"))
        self.assertEqual(self.column("gametype")[1], 4)
        self.start_under('init { set nextmap "map_restart 0" }', rotation())
        self.finds("cup.config:1: note rotation-broken")

    def test_a_maps_own_file_outlasts_the_map(self):
        self.write("et/legacy/each/depot.cfg", "set g_userTimeLimit 12")
        self.start_with("set g_mapConfigs each\n" + rotation())
        self.assertEqual(self.column(), [12, 12])
        self.finds("depot.cfg:1: warning setting-carries-over", naming=["depot"])
        self.write("et/legacy/each/default.cfg", "set g_userTimeLimit 0")
        self.assertEqual((self.column(), self.check()), ([12, 20], []))

    def test_a_maps_own_block_outlasts_the_map(self):
        block = "map quay { set g_userTimeLimit 12 set g_moverScale 1.5 }"
        for start in (rotation(), "map depot"):
            self.start_under(block, start)
            self.finds("cup.config:1: warning setting-carries-over", naming=["g_moverScale"])
            self.start_under("map default { set g_moverScale 1 }" + block, start)
            self.assertEqual((self.column(), self.check()), ([20, 12], []))

    def test_the_second_lap_differs(self):
        self.start_with(rotation(second="set g_userTimeLimit 12; map quay"))
        self.assertEqual(self.column(), [20, 12])
        self.finds("server.cfg:2: warning setting-carries-over", naming=["g_userTimeLimit"])

    def test_one_that_never_repeats_ends(self):
        self.write("et/legacy/long.cfg", "set a 1\n" * 40_000)
        steps = "".join(
            f'set d{n} "exec long; map depot; set nextmap vstr d{n + 1}"\n' for n in range(1000)
        )
        self.start_with(steps + "vstr d0")
        self.finds("warning command-not-followed")


class Campaigns(CommandTest):
    START = "set g_gametype 4; map depot\n"

    def test_where_the_game_looks(self):
        self.write("et/legacy/tour.campaign", TOUR)
        self.start_with(self.START + "campaign tour")
        self.finds("server.cfg:2: error map-missing", naming=["scripts/"], status=1)
        self.start_with("set g_campaignFile tour.campaign\n" + self.START + "campaign tour")
        self.assertEqual(self.check(), [])
        self.start_with("set g_campaignFile tuor.campaign")
        self.finds("server.cfg:1: warning config-missing", naming=["tuor.campaign"])

    def test_the_type(self):
        self.write("et/etmain/scripts/tour.campaign", TOUR.replace('type "wolfmp"', ""))
        self.finds("tour.campaign:1: warning map-missing", naming=["wolfmp"])
        self.start_with(self.START + "campaign tour")
        self.finds("tour.campaign:1: error map-missing", naming=["wolfmp"], status=1)

    def test_a_cycle(self):
        self.write("et/etmain/scripts/tour.campaign", TOUR)
        cycle = self.START + 'set a "campaign %s; set %s vstr a"\nset nextcampaign vstr a'
        self.start_with(cycle % ("tour", "nextcampaign"))
        self.assertEqual((self.column("gametype"), self.check()), ([4, 4], []))
        self.start_with(cycle % ("tuor", "nextcampaign"))
        self.finds("server.cfg:2: error map-missing", naming=["tour"], status=1)
        self.start_with(self.START + "campaign tour; set nextmap map quay")
        self.finds("server.cfg:2: warning rotation-broken", naming=["nextcampaign"])

    def test_the_command_needs_a_running_campaign_game(self):
        self.write("et/etmain/scripts/tour.campaign", TOUR)
        for before in ("set g_gametype 4", "set g_gametype 2; map depot"):
            self.start_with(before + "\ncampaign tour")
            self.finds("server.cfg:2: warning rotation-broken")

    def test_an_unused_cycle_on_a_stopwatch_server(self):
        self.write("et/etmain/scripts/tour.campaign", TOUR)
        self.start_under("init { setl g_gametype 3 }")
        self.write(
            "et/etmain/cycle.cfg",
            'set b "campaign tour; set nextcampaign vstr b"\n'
            'set a "set g_gametype 4; map depot; set nextcampaign vstr b"\nvstr a // not nextmap',
        )
        self.assertEqual(self.check(), [])

    def test_a_file_of_comments(self):
        self.write("et/etmain/scripts/old.campaign", "// no longer played")
        for target in ("et", "et/etmain/scripts/old.campaign"):
            self.assertEqual(self.check(target), [])


if __name__ == "__main__":
    main()
