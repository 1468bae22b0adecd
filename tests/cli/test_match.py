"""`match`: stopwatch, campaigns and Last Man Standing."""

from harness import main, told
from servers import DEPOT, DEPOT_ENTITIES, YARD, YARD_ENTITIES, ServerTest

HOLD = "0:10 allies capture bunker\n"


def steal_at(time):
    """The Allies lead from this time on, and the round ends 1.55 seconds later."""
    return f"0:05 allies steal gold\n{time} allies secure gold\n"


class MatchTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_map()

    def logs(self, *rounds):
        return [self.write(f"{i}.events", text).name for i, text in enumerate(rounds, 1)]

    def match(self, *arguments, status=0):
        result = self.etscript("match", *arguments, "--json", status=status)
        self.rounds = result.records("result")
        self.messages = told(*result.records("diagnostic"))
        self.points = [team["points"] for team in result.record("match")["teams"]]
        return result.record("match")["winner"]


class Stopwatch(MatchTest):
    def winner(self, *rounds, options=()):
        return self.match("depot.script", *self.logs(*rounds), *options)

    def test_the_faster_attack_wins(self):
        self.assertEqual(self.winner(steal_at("5:00"), steal_at("4:00")), "second")
        self.assertEqual(self.winner(steal_at("5:00"), steal_at("6:00")), "first")
        self.assertEqual((self.rounds[1]["ms"], self.rounds[1]["reason"]), (301550, "timelimit"))

    def test_full_holds(self):
        self.assertEqual(self.winner(HOLD, HOLD), "draw")
        self.assertEqual(self.winner(HOLD, steal_at("19:00")), "second")
        self.assertEqual(self.winner(steal_at("19:00"), HOLD), "first")

    def test_the_time_to_beat_outranks_the_admins_limit(self):
        self.winner(steal_at("1:58.450"), HOLD, options=["--set", "g_userTimeLimit=12"])
        self.assertEqual([round["timelimit"] for round in self.rounds], [12, 2])

    def test_a_draw_sets_a_time_and_beats_one(self):
        self.write("depot.script", DEPOT.replace("wm_setwinner 1", "wm_setwinner -1"))
        self.assertEqual(self.winner(steal_at("5:00"), HOLD), "first")
        self.assertEqual(self.winner(steal_at("5:00"), steal_at("4:00")), "second")

    def test_the_axis_may_be_the_attackers(self):
        self.write_map("yard", YARD, YARD_ENTITIES)
        logs = self.logs("3:00 axis destroy mast", "2:00 axis destroy mast")
        out = self.etscript("match", "yard.script", *logs, "--teams", "Red, Blue").out
        self.assert_pinned(out, "3:00")
        self.assert_names(out.splitlines()[-1], "Blue")
        self.assertEqual(self.match("yard.script", *logs, "--teams", "Red, Blue"), "second")
        self.assertEqual([(r["attackers"], r["winner"], r["timelimit"]) for r in self.rounds],
                         [("Red", "axis", 10), ("Blue", "axis", 3)])

    def test_sides_over_two_maps(self):
        rounds = [steal_at("5:00"), HOLD] * 2
        self.assertEqual(self.winner(*rounds), "draw")
        self.assertEqual([r["attackers"][-1] for r in self.rounds], list("ABBA"))
        self.assertEqual(self.winner(*rounds, options=["--set", "g_altStopwatchMode=1"]), "first")
        self.assertEqual([r["attackers"][-1] for r in self.rounds], list("ABAB"))

    def test_one_round_decides_nothing(self):
        self.assertIsNone(self.winner(steal_at("5:00")))

    def test_cases_are_rounds(self):
        log = f'script depot.script\ncase "a"\n{steal_at("5:00")}case "b"\n{steal_at("4:00")}'
        self.assertEqual(self.match(*self.logs(log)), "second")

    def test_a_script_without_a_time_limit_has_no_time_to_beat(self):
        self.write("depot.script", DEPOT.replace("wm_set_round_timelimit 20", ""))
        self.assertEqual(self.winner(steal_at("5:00"), steal_at("6:00")), "second")
        self.assert_pinned(self.messages, "wm_set_round_timelimit", "[setting-ignored]")
        self.assertIsNone(self.winner(HOLD, HOLD))
        self.assertEqual(len(self.rounds), 1)

    def test_a_map_that_forbids_stopwatch(self):
        self.write(
            "depot.ent", DEPOT_ENTITIES.replace('"worldspawn"', '"worldspawn" "spawnflags" "2"')
        )
        self.winner(HOLD, HOLD)
        self.assert_pinned(self.messages, "worldspawn", "Stopwatch")

    def test_a_typo_in_a_log_is_pointed_out(self):
        logs = self.logs("0:05 allies steal golt", HOLD)
        self.assertIsNone(self.match("depot.script", *logs, status=1))
        self.assert_pinned(self.messages, "gold", "[unknown-name]")

    def test_a_fault_ends_the_match(self):
        self.write("depot.script", DEPOT.replace("wm_setwinner 1", "wm_setwinner 7"))
        self.assertIsNone(self.match("depot.script", *self.logs(steal_at("1:00"), HOLD), status=1))

    def test_unusable_calls(self):
        self.write_map("yard", YARD, YARD_ENTITIES)
        one, two = self.logs(HOLD, "")
        for arguments, *facts in [
            (["depot.script"],),
            ([one, "depot.script"],),
            (["depot.script", one, "absent.events"], "absent.events"),
            (["depot.script", one, two, "--teams", "Red"], "--teams", "Red"),
            (["depot.script", one, "yard.script", two, "--set=g_gametype=3"], "g_gametype=4"),
        ]:
            with self.subTest(" ".join(arguments)):
                self.assert_unusable(["match", *arguments], *facts)


class Campaigns(MatchTest):
    TOUR = '{ name "Tour" shortname "tour" maps "depot;yard;depot" }'

    def setUp(self):
        super().setUp()
        self.write_map("yard", YARD, YARD_ENTITIES)

    def test_each_map_counts_for_its_winner(self):
        one, two, three = self.logs(HOLD, "", steal_at("1:00"))
        winner = self.match("depot.script", one, "yard.script", two, "depot.script", three)
        self.assertEqual((winner, self.points), ("allies", [1, 2]))

    def test_logs_may_name_their_maps(self):
        logs = self.logs("script depot.script", "script yard.script")
        self.assertEqual(self.match(*logs), "draw")
        self.assertEqual(self.match("depot.script", *logs), "draw")

    def test_a_draw_counts_for_neither(self):
        self.write("depot.script", DEPOT.replace("wm_setwinner 1", "wm_setwinner -1"))
        winner = self.match(
            "depot.script", *self.logs(steal_at("1:00"), HOLD), "--set=g_gametype=4"
        )
        self.assertEqual((winner, self.points), ("axis", [1, 0]))

    def test_a_campaign_file_beside_scripts(self):
        self.write("tour.campaign", self.TOUR)
        self.assertEqual(self.match("tour.campaign", *self.logs("", "", "")), "axis")
        self.assertIsNone(self.match("tour.campaign", *self.logs("", "")))
        self.assert_unusable(["match", "tour.campaign", *self.logs("", "", "", "")], 4, 3)

    def test_a_campaign_on_a_server(self):
        self.install()
        self.install("yard", YARD, YARD_ENTITIES)
        path = "et/etmain/scripts/two.campaign"
        self.write(path, self.TOUR + '{ shortname "yards" maps "yard;yard" }')
        logs = self.logs("", "")
        self.assert_unusable(["match", path, *logs], "--campaign", "tour, yards")
        self.assertEqual(self.match(path, *logs, "--campaign", "yards"), "allies")


class LastManStanding(MatchTest):
    def winner(self, *rounds, options=()):
        self.write(
            "depot_lms.script",
            "game_manager { spawn { wm_set_round_timelimit 5\n} }\n"
            "bunker { trigger allied_capture { wm_endround\n} }",
        )
        return self.match("depot.script", *self.logs(*rounds), "--set=g_gametype=5", *options)

    def test_the_best_of_three(self):
        axis_out, allies_out = "1:00 axis wiped out", "1:00 allies wiped out"
        self.assertEqual(self.winner(axis_out, allies_out, allies_out), "axis")
        self.assertEqual((self.rounds[0]["ms"], self.rounds[0]["timelimit"]), (63000, 5))
        self.assertEqual(self.winner(axis_out, axis_out, allies_out), "allies")
        self.assertEqual(len(self.rounds), 2)
        self.assert_pinned(self.messages, "[too-late]")
        self.assertIsNone(self.winner(axis_out, axis_out, options=["--set=g_lms_roundlimit=5"]))

    def test_a_draw_goes_to_first_blood_or_else_to_the_allies(self):
        self.winner("0:05 axis first blood\n" + HOLD, HOLD)
        self.assertEqual(self.points, [1, 1])


if __name__ == "__main__":
    main()
