"""Rules of the game that no recorded case in tests/conformance/ pins.

Each test is a script, its entities (one a line) and a log whose `expect` lines must hold.
"""

import textwrap

from harness import CliTest, main, told

BELL = "classname target_script_trigger scriptname bell targetname bell target ring"
COUNT_RINGS = "bell { trigger ring {\n globalaccum 0 inc 1\n } }\n"
GATE = """
    classname func_explosive scriptname gate targetname gate constructible_class 3
    classname trigger_objective_info scriptname zone target gate track G spawnflags 1
"""


def alerting(name):
    """A script in which the raw event `game_manager trigger go` uses an entity."""
    return f"game_manager {{ trigger go {{\n alertentity {name}\n }} }}\n{COUNT_RINGS}"


class Round(CliTest):
    def write_round(self, script, entities):
        self.write("a.script", script)
        if entities is not None:
            lines = ["classname worldspawn", "classname script_multiplayer"]
            lines += filter(str.strip, entities.split("\n"))
            self.write("a.ent", "".join(f"{{ {line} }}\n" for line in lines))

    def holds(self, script, entities, log):
        self.write_round(script, entities)
        self.write("a.events", textwrap.dedent(log))
        self.etscript("test", "a.events")


class Entities(Round):
    def test_a_door_uses_its_targets_once_it_has_opened(self):
        door = "classname func_door_rotating model *1 targetname door target bell speed 2000"
        log = """
            1s    game_manager trigger go
            3000  expect globalaccum 0 == 0
            3050  expect globalaccum 0 == 1
            20s   game_manager trigger go
            30s   expect globalaccum 0 == 2
        """
        self.holds(alerting("door"), f"{door}\n{BELL}", log)

    def test_a_switch_opens_a_door_unless_it_is_locked(self):
        for key, rings in (("", 2), ("key -1", 0)):
            entities = f"""
                classname func_invisible_user model *1 target door
                classname func_door model *2 targetname door target bell {key}
                {BELL}
            """
            log = f"1s allies use door\n2s expect globalaccum 0 == {rings}"
            self.holds(COUNT_RINGS, entities, log)

    def test_a_button_passes_a_use_on(self):
        button = "classname func_button model *1 targetname button target bell"
        log = """
            1s  game_manager trigger go
            1s  expect globalaccum 0 == 0
            2s  expect globalaccum 0 == 1
        """
        self.holds(alerting("button"), f"{button}\n{BELL}", log)

    def test_a_gun_keeps_its_name_but_not_its_script(self):
        script = alerting("gun") + "gun { spawn {\n wait 500\n globalaccum 1 set 1\n } }"
        gun = "classname misc_mg42 scriptname gun targetname gun spawnflags "
        log = "1s game_manager trigger go\n2s expect "
        self.holds(script, gun + "2", log + "running and globalaccum 1 == 0")
        self.holds(script, gun + "0", "1s game_manager trigger go\nend expect ended by error")

    def test_an_area_for_a_crowd_takes_a_play_but_no_alertentity(self):
        area = "classname trigger_multiple targetname area target bell numPlayers 3"
        log = """
            1s  game_manager trigger go
            1s  expect globalaccum 0 == 0
            2s  axis enter area
            2s  expect globalaccum 0 == 1
        """
        self.holds(alerting("area"), f"{area}\n{BELL}", log)

    def test_an_area_rests_at_least_a_tenth_of_a_second(self):
        area = "classname trigger_multiple target bell wait 1 random 5"
        log = "random min\n1s axis enter bell\n1050 axis enter bell\n2s expect globalaccum 0 == 1"
        self.holds(COUNT_RINGS, f"{area}\n{BELL}", log)

    def test_set_gives_an_objective_to_the_other_team(self):
        log = """
            1s  expect refused allies plant gate
            1s  axis destroy gate
            1s  expect gate is destroyed
        """
        self.holds("zone { spawn { set { spawnflags 2 } } }", GATE, log)

    def test_a_charge_can_be_defused_after_its_trigger_is_gone(self):
        log = """
            1s  allies plant gate
            2s  zone trigger go
            3s  axis defuse gate
            3s  expect refused axis defuse gate
        """
        self.holds("zone { trigger go {\n remove\n } }", GATE, log)

    def test_a_construction_that_was_hidden_before_its_set_up_cannot_be_built(self):
        script = "wall { spawn {\n setstate wall invisible\n }\n"
        script += "trigger show {\n setstate wall default\n } }"
        entities = """
            classname func_constructible model *1 scriptname wall targetname wall spawnflags 4
            classname trigger_objective_info target wall track Wall
        """
        log = """
            1s  expect refused axis build wall
            2s  wall trigger show
            3s  expect refused axis build wall
        """
        self.holds(script, entities, log)

    def test_a_map_that_the_game_refuses(self):
        for entity, *facts in (
            ("classname script_mover model *1", "scriptname"),
            ("classname func_static", "func_static"),
            ("classname func_constructible model *1", 4, 8),
            ("classname func_constructible model *1 spawnflags 5", "func_constructible"),
            ("classname trigger_objective_info", "track"),
            ("classname trigger_objective_info track T spawnflags 4", "override"),
            ("classname trigger_objective_info track T\n" * 19, 18),
            ("classname team_WOLF_objective\n" * 17, 16),
            ("classname target_speaker", "noise"),
            ("classname func_debris targetname a target b", "func_debris"),
            ("classname trigger_heal target nothing", "nothing", "targetname"),
            ("classname info_notnull damageparent nothing", "damageparent"),
            ("classname info_notnull\n" * 950, 950),
        ):
            with self.subTest(entity.split("\n")[0]):
                self.write_round("", entity)
                error = self.etscript("run", "a.script", "--json", status=1).record("diagnostic")
                self.assert_pinned(told(error), *facts)

    def test_an_entity_that_is_left_out_is_not_at_fault(self):
        self.holds("", "classname info_notnull damageparent nothing notteam 1", "1s expect running")


class Turns(Round):
    def ends_at(self, interruption, ms):
        """A turn of 2 s begins at 1 s, and a handler that does not wait comes at 2 s."""
        script = "truck { trigger turn {\n faceangles 0 90 0 2000\n wm_endround\n }\n"
        script += f"trigger other {{\n {interruption}\n }} }}"
        entities = """
            classname script_mover model *1 scriptname truck targetname truck
            classname info_notnull targetname post
            classname info_train_spline_main targetname bend target end
            classname info_train_spline_main targetname end origin 500
        """
        log = f"1s truck trigger turn\n2s truck trigger other\nend expect ended at {ms}"
        self.holds(script, entities, log)

    def test_what_else_turns_the_entity_moves_the_end_of_faceangles(self):
        self.ends_at("playsound ding", 3000)
        self.ends_at("stoprotation", 2050)
        self.ends_at("attachtotag post tag", 2050)
        self.ends_at("setrotation 0 10 0", 4000)
        self.ends_at("followpath 0 bend 100", 7000)

    def test_an_arrival_at_the_clock_at_which_a_turn_began_does_not_end_it(self):
        script = "a { spawn {\n gotomarker far 9\n setposition near\n faceangles 0 9 0 2000\n"
        self.holds(script + "wm_endround\n } }", None, "end expect ended at 2000")


class Servers(Round):
    def test_cvar_sees_the_games_defaults_and_the_servers_settings(self):
        script = "a { spawn {\n cvar g_gravity abort_if_not_equal 800\n accum 0 set 1\n } }"
        log = """
            case default
            0 expect accum a 0 == 1
            case set
            set G_GRAVITY 200
            0 expect accum a 0 == 0
        """
        self.holds(script, None, log)

    def test_in_2_60_a_switch_names_the_team_but_an_area_does_not(self):
        script = "a { activate allies {\n globalaccum 0 inc 1\n } }"
        entities = "classname func_invisible_user model *1 scriptname a\n"
        entities += "classname trigger_multiple scriptname a"
        log = """
            dialect et260
            1s  allies enter a
            1s  expect globalaccum 0 == 0
            2s  allies use a
            2s  expect globalaccum 0 == 1
        """
        self.holds(script, entities, log)

    def test_in_2_60_a_blast_tells_only_the_explosive(self):
        script = "gate { death { } }\nzone { death { } destroyed { } }"
        log = """
            case legacy
            1s allies destroy gate
            1s expect ran gate death and ran zone death and ran zone destroyed
            case 2.60
            dialect et260
            1s allies destroy gate
            1s expect ran gate death and not ran zone death and not ran zone destroyed
        """
        self.holds(script, GATE, log)

    def test_in_2_60_waits_are_not_stretched_and_a_negative_limit_is_up_at_once(self):
        script = "a { trigger go {\n wait 1000\n wm_endround\n } }"
        log = """
            dialect et260
            case fps
            set sv_fps 40
            1s  a trigger go
            end expect ended at 2025
            case limit
            set timelimit -1
            end expect ended by timelimit at 0
        """
        self.holds(script, None, log)

    def test_a_load_that_triggers_without_end_is_cut_short(self):
        block = "b%d { spawn {\n trigger global hello\n } }\n"
        self.write("a.script", "".join(block % number for number in range(950)))
        self.etscript("run", "a.script", "--until", "0")
        self.write("a.script", "".join(block % number for number in range(5000)))
        result = self.etscript("run", "a.script", "--json", status=1)
        self.assertEqual(result.record("diagnostic")["code"], "trigger-storm")


class Guesses(Round):
    def plays(self, script):
        self.write("a.script", script)
        found = self.etscript("objectives", "a.script", "--json").records("playable")
        return [play for playable in found for play in playable["plays"]]

    def test_the_builders_are_told_by_voice_lines_enemies_and_names(self):
        for block in (
            'a { built {\n wm_teamvoiceannounce 0 "town_axis_bar_constructed"\n } }',
            'a { built {\n wm_addteamvoiceannounce 1 "town_allies_bar_destroy"\n } }',
            'a { built { } death {\n wm_announce "Allies have blown it up"\n } }',
            "a_barrier { built { } }",
        ):
            with self.subTest(block):
                self.assertIn(f"axis build {block.split()[0]}", self.plays(block))

    def test_a_vehicle_can_be_repaired_again_and_again(self):
        script = """
            tank { rebirth {
                accum 0 inc 1
            } }
            tank_construct { built final {
                alertentity tank
            } }
        """
        log = "+5s allies build tank_construct\n+5s axis destroy tank\n" * 3
        self.holds(script, None, log + "+0 expect accum tank 0 == 3")
        self.assertNotIn("axis destroy tank_construct", self.plays(script))

    def test_a_goal_is_told_by_its_name(self):
        script = "key { trigger stolen { } }\nkey_cap { death {\n accum 0 set 1\n } }"
        log = "1s allies steal key\n2s allies secure key\n2s expect accum key_cap 0 == 1"
        self.holds(script, None, log)

    def test_triggers_that_no_line_sends_are_offered(self):
        self.write("a.script", "a { trigger run {\n trigger a go\n } trigger go {\n halt\n } }")
        listed = self.etscript("objectives", "a.script").out
        self.assertIn("#+10s a trigger run\n", listed)
        self.assertNotIn("a trigger go", listed)


if __name__ == "__main__":
    main()
