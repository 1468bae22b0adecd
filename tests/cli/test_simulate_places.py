"""`simulate` and the map: how far things are, what lies behind what, and what appears late."""

import re

from harness import CliTest, main

SCRIPT = """\
game_manager
{
    spawn
    {
        wm_set_round_timelimit 30
        wm_axis_respawntime 30
        wm_allied_respawntime 20
        wm_setwinner 0
        %s
    }
    trigger win
    {
        wm_setwinner 1
        wm_endround
    }
}
%s
"""


def entity(classname, **keys):
    pairs = {"classname": classname, **keys}.items()
    return "{ " + " ".join(f'"{key}" "{value}"' for key, value in pairs) + " }\n"


def at(x, y=0):
    return {"origin": f"{x} {y} 24"}


def explosive(name, place, on_death=""):
    """Its block and its entities."""
    block = f"{name}\n{{\nspawn\n{{\nconstructible_class 3\n}}\ndeath\n{{\n{on_death}\n}}\n}}\n"
    return block, (entity("func_explosive", scriptname=name, targetname=name, **place) +
                   entity("trigger_objective_info", target=name, track=name, spawnflags=1))


def gun(place):
    return explosive("gun", place, "trigger game_manager win")


def allied_pad(x, active=True, **keys):
    return "", entity("team_CTF_bluespawn", spawnflags=3 if active else 1, **at(x), **keys)


class PlacesTest(CliTest):
    def write_map(self, *parts, on_spawn=""):
        self.write("hill.script", SCRIPT % (on_spawn, "".join(block for block, _ in parts)))
        self.write("hill.ent", entity("worldspawn") + entity("script_multiplayer") +
                   entity("team_WOLF_objective", description="Hill", spawnflags=1, **at(13000)) +
                   entity("team_CTF_redspawn", spawnflags=3, **at(13000)) +
                   "".join(entities for _, entities in parts))

    def batch(self, *options):
        return self.etscript("simulate", "hill.script", "--rounds", 300, "--json",
                             *options).record("batch")

    def median(self, *options):
        return self.batch(*options)["median_ms"]

    def logs(self, *options):
        return [self.etscript("simulate", "hill.script", "--round", number, *options).out
                for number in range(1, 9)]

    def orders(self, *options, bots=3):
        """For a few rounds without defenders: what the Allies work on, in order."""
        return {tuple(dict.fromkeys(re.findall(r"allies (?:plant|build|use) (\w+)", log)))
                for log in self.logs("--bots", f"0:{bots}", *options)}


class Distances(PlacesTest):
    def test_a_nearer_spawn_shortens_the_round(self):
        self.write_map(gun(at(10000)), allied_pad(0))
        far = self.median()
        self.write_map(gun(at(10000)), allied_pad(8000))
        self.assertLess(self.median(), 0.8 * far)

    def test_a_forward_spawn_counts_from_when_it_is_switched_on(self):
        parts = gun(at(10000)), allied_pad(0), allied_pad(8000, active=False, targetname="forward")
        self.write_map(*parts)
        without = self.median("--bots", 3)
        self.write_map(*parts[:2])
        self.assertEqual(self.median("--bots", 3), without)
        self.write_map(*parts, on_spawn="wait 20000\nalertentity forward")
        self.assertLess(self.median("--bots", 3), 0.8 * without)

    def test_travel_is_the_time_for_3000_units_or_for_an_unknown_way(self):
        start, fuse = 5, 30
        for place, trip in ((at(3000), 100), ({}, 100), (at(9000), 200)):
            with self.subTest(place):
                self.write_map(gun(place), allied_pad(0))
                self.assertAlmostEqual(self.median("--bots", "0:1", "--travel", 100) / 1000,
                                       start + trip + fuse, delta=trip / 10)

    def test_a_brush_without_bounds_lies_where_its_rubble_does(self):
        self.write_map(gun(at(9000)), allied_pad(0))
        placed = self.median()
        self.write_map(explosive("gun", {}, "setstate rubble default\ntrigger game_manager win"),
                       ("", entity("misc_gamemodel", targetname="rubble", **at(9000))),
                       allied_pad(0))
        self.assertEqual(self.median(), placed)


class Barriers(PlacesTest):
    def test_a_barrier_has_fallen_before_what_it_shields_is_touched(self):
        self.write_map(gun(at(10000)), explosive("gate", at(6000)), allied_pad(0))
        for log in self.logs():
            first_plant = re.search(r"(\S+) +allies plant gun", log)
            self.assertTrue(first_plant)
            self.write("round.events", log[:first_plant.start()] +
                       f"{first_plant[1]} expect gate is destroyed\n")
            self.etscript("test", "round.events")

    def test_one_that_lies_beyond_it_does_not_matter(self):
        self.write_map(gun(at(6000)), explosive("gate", at(10000)), allied_pad(0))
        self.assertIn(("gun",), {order[:1] for order in self.orders()})

    def test_gates_in_a_row_fall_in_turn(self):
        self.write_map(gun(at(10000)), explosive("inner", at(7000)), explosive("outer", at(3000)),
                       allied_pad(0))
        self.assertEqual(self.orders(), {("outer", "inner", "gun")})

    def test_of_gates_side_by_side_either_will_do(self):
        self.write_map(gun(at(10000)), explosive("left", at(6000, 900)),
                       explosive("right", at(6200, -900)), allied_pad(0))
        self.assertLessEqual({("left", "gun"), ("right", "gun")},
                             self.orders("--temperament", "stubborn", bots=1))

    def test_a_team_spreads_over_gates_side_by_side(self):
        self.write_map(gun(at(10000)), explosive("left", at(6000, 900)),
                       explosive("right", at(6200, -900)), allied_pad(0))
        self.assertEqual({frozenset(order[:2]) for order in self.orders(bots=4)},
                         {frozenset(("left", "right"))})

    def test_without_places_a_barrier_shields_what_wins_the_round(self):
        self.write_map(gun({}), explosive("gate", {}), allied_pad(0))
        self.assertEqual(self.orders(), {("gate", "gun")})
        self.assertEqual(self.orders("--no-map"), {("gate", "gun")})

    def test_the_controls_of_a_door_may_lie_anywhere(self):
        door = ("door\n{\ntrigger open\n{\nfaceangles 0 90 0 1000\n}\n}\n",
                entity("script_mover", scriptname="door", model="*1", **at(5000)))
        self.write_map(gun(at(6000)), explosive("controls", at(10000), "trigger door open"), door,
                       allied_pad(0))
        self.assertEqual(self.orders(), {("controls", "gun")})

    def test_a_barrier_that_may_not_be_worked_does_not_lock_the_round(self):
        self.write_map(gun(at(10000)), explosive("gate", at(6000)), allied_pad(0))
        self.write("hill.rules", "assume allies plant gate only after gun is destroyed\n")
        self.assertEqual(self.orders("hill.rules"), {("gun",)})

    def write_tank_map(self, first_line):
        """The tank's way takes 100 s."""
        blocks = (f"tank\n{{\ntrigger go\n{{\n{first_line}\naccum 0 set 1\n"
                  "followspline 0 road 50 wait\nalertentity vault\n"
                  "wm_objective_status 1 1 1\n}\n}\n"
                  "driver\n{\ntrigger go\n{\ntrigger tank go\n}\n}\n")
        entities = (
            entity("script_mover", scriptname="tank", model="*1", **at(1000)) +
            entity("info_train_spline_main", targetname="road", target="end", **at(1000)) +
            entity("info_train_spline_main", targetname="end", **at(6000)) +
            entity("func_explosive", targetname="vault", model="*2") +
            entity("trigger_multiple", target="go", spawnflags=2, model="*3", **at(1000)) +
            entity("target_script_trigger", scriptname="driver", targetname="go", target="go"))
        self.write_map(gun(at(7000)), allied_pad(0), (blocks, entities))

    def test_a_tank_that_the_ending_does_not_need_opens_the_way(self):
        self.write_tank_map("accum 0 abort_if_equal 1")
        self.assertGreater(self.median("--bots", "0:3"), (100 + 30) * 1000)

    def test_a_tank_that_never_moves_does_not_lock_the_round(self):
        self.write_tank_map("accum 0 abort_if_equal 0")
        self.assertLess(self.median("--bots", "0:3"), (100 + 30) * 1000)


class Guards(PlacesTest):
    def test_where_both_teams_attack_one_bot_of_two_stays_back(self):
        def quickest_second_plant():
            gaps = []
            for log in self.logs("--bots", "0:2", "--temperament", "roving"):
                times = [60 * int(minutes) + float(seconds) for minutes, seconds
                         in re.findall(r"(\d+):(\S+) +allies plant", log)]
                gaps += [after - before for before, after in zip(times, times[1:])]
            return min(gaps)

        shortest_trip = 15
        guns = [explosive(name, {}, "trigger game_manager win") for name in ("gun", "mortar")]
        self.write_map(*guns, allied_pad(0))
        self.assertLess(quickest_second_plant(), shortest_trip)
        block, entities = explosive("radar", {}, "wm_endround")
        self.write_map(*guns, (block, entities.replace('"spawnflags" "1"', '"spawnflags" "2"')),
                       allied_pad(0))
        self.assertGreater(quickest_second_plant(), shortest_trip)


class VehiclesWithoutAMap(PlacesTest):
    """The truck goes on until its timer has found it alone three times."""

    def setUp(self):
        super().setUp()
        legs = "".join(f"trigger leg{number}\n{{\nfollowspline 0 road{number} 50 wait\nwait 9000\n"
                       "accum 0 inc 1\naccum 2 set 0\ntrigger self move\n}\n"
                       for number in range(9))
        turns = "".join(f"accum 0 trigger_if_equal {number} truck leg{number}\n"
                        for number in range(9))
        self.blocks = (
            "truck\n{\ndeath\n{\naccum 3 set 1\n}\nrebirth\n{\naccum 3 set 0\n}\n"
            "trigger enable\n{\naccum 1 set 0\ntrigger self move\n}\n"
            "trigger disable\n{\naccum 1 inc 1\n}\n"
            "trigger move\n{\naccum 0 trigger_if_equal 9 game_manager win\n"
            "accum 1 abort_if_greater_than 2\naccum 2 abort_if_equal 1\naccum 3 abort_if_equal 1\n"
            f"accum 2 set 1\n{turns}}}\n{legs}}}\n"
            "truck_enabler\n{\ntrigger run\n{\ntrigger truck enable\n}\n}\n"
            "truck_disabler\n{\ntrigger run\n{\ntrigger truck disable\n}\n}\n")

    def test_an_escort_stays_and_the_timer_runs_once_it_has_gone(self):
        self.write("hill.script", SCRIPT % ("", self.blocks))
        sent = [re.findall(r"truck_(\w+) trigger run", log) for log in self.logs("--no-map")]
        for events in sent:
            self.assertEqual(events[0], "enabler")
            self.assertGreater(events.count("enabler"), 100)
        self.assertTrue(any(events.count("disabler") >= 3 for events in sent))

    def test_one_that_the_script_kills_at_the_start_must_be_repaired(self):
        repair = ("truck_construct\n{\nspawn\n{\nwait 500\nkill truck\nconstructible_class 2\n}\n"
                  "built final\n{\nalertentity truck\n}\n}\n")
        self.write("hill.script", SCRIPT % ("", self.blocks + repair))
        for log in self.logs("--no-map", "--bots", "0:3"):
            self.assertRegex(log, r"0:05 +axis destroy truck")
            self.assertIn("allies build truck_construct", log)


class LateEntities(PlacesTest):
    @staticmethod
    def becomes_flag(name, on_capture):
        """An entity that is nothing to players until it gets `trigger appear`."""
        return (f'{name}\n{{\ntrigger appear\n{{\n'
                f'set\n{{\nclassname "team_WOLF_checkpoint"\n}}\n}}\n'
                f"trigger allied_capture\n{{\n{on_capture}\n}}\n}}\n",
                entity("info_notnull", scriptname=name, **at(5000)))

    def assert_allies_win(self):
        options = ("--bots", "1:4")
        self.assertGreater(self.batch(*options)["outcomes"][1]["rounds"], 290)
        for log in self.logs(*options):
            run = self.etscript("run", "-", "--json", stdin=log)
            self.assertEqual(run.records("refused"), [])
            self.assertEqual(run.record("result")["winner"], "allies")

    def test_one_that_appears_after_a_wait_is_worked(self):
        self.write_map(self.becomes_flag("late", "trigger game_manager win"), allied_pad(0),
                       on_spawn="wait 120000\ntrigger late appear")
        self.assert_allies_win()

    def test_so_is_one_that_only_another_late_one_brings(self):
        self.write_map(explosive("gate", at(3000), "trigger first appear"),
                       self.becomes_flag("first", "trigger last appear"),
                       self.becomes_flag("last", "trigger game_manager win"), allied_pad(0))
        self.assert_allies_win()

    def test_so_is_one_that_is_hidden_at_first(self):
        block, entities = gun(at(5000))
        self.write_map((block, entities.replace('"targetname"', '"spawnflags" "1" "targetname"')),
                       allied_pad(0), on_spawn="wait 120000\nalertentity gun")
        self.assert_allies_win()

    def test_any_number_of_threads_finds_the_same(self):
        self.write_map(explosive("gate", at(3000), "trigger late appear"),
                       self.becomes_flag("late", "trigger game_manager win"), allied_pad(0))
        self.assertEqual(self.batch("--threads", 1), self.batch("--threads", 3))


if __name__ == "__main__":
    main()
