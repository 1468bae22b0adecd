"""`simulate`: its rounds are real ones, its figures add up, and it judges as `verify` does."""

import re
import signal
import subprocess
import sys
import unittest

from harness import ETSCRIPT, ROOT, CliTest, main, told
from sample import ENTITIES, SCRIPT, line_of, write_map

MAPS = sorted((ROOT / "maps").glob("*.script"))
DUAL = ROOT / "maps" / "dual_objective.script"


def wins(batch, outcome):
    return next(each["rounds"] for each in batch["outcomes"] if each["outcome"] == outcome)


class SimulateTest(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def simulate(self, *arguments, rounds=200, status=0):
        return self.etscript("simulate", *arguments, "--rounds", rounds, "--json", status=status)

    def batch(self, *arguments, **options):
        return self.simulate(*arguments, **options).record("batch")

    def log_of(self, number, *arguments):
        return self.etscript("simulate", *arguments, "--round", number).out

    def change(self, old, new):
        self.assertIn(old, SCRIPT)
        self.write("town.script", SCRIPT.replace(old, new))


class Rounds(SimulateTest):
    def assert_replays(self, *arguments):
        batch = self.batch(*arguments, rounds=60, status=None)
        for ending in batch["endings"]:
            log = self.log_of(ending["example"], *arguments)
            run = self.etscript("run", arguments[0], "-", "--json", stdin=log)
            result = run.record("result")
            self.assertEqual(run.records("refused") + run.records("diagnostic"), [])
            self.assertEqual((result["winner"], result["reason"], result["winner_line"] or 0),
                             (ending["outcome"], ending["reason"], ending["line"]))
        first = self.etscript("run", arguments[0], "-", "--json", stdin=self.log_of(1, *arguments))
        self.assertEqual(first.record("result")["ms"],
                         self.batch(*arguments, rounds=1, status=None)["median_ms"])
        return batch

    def test_a_saved_round_replays_to_the_same_end_on_every_shipped_map(self):
        for script in MAPS:
            with self.subTest(script.name):
                self.assert_replays(script)

    def test_also_without_a_map_and_at_another_frame_rate(self):
        self.assert_replays(DUAL, "--no-map", "--set", "sv_fps=30", "--random", "7")

    def test_also_when_the_script_draws_lots(self):
        self.change("wm_setwinner 1", "accum 1 random 2\naccum 1 abort_if_equal 0\nwm_setwinner 1")
        self.assertEqual(len(self.assert_replays("town.script")["endings"]), 2)

    def test_also_when_only_a_button_ends_it(self):
        self.write("town.ent", """
            { "classname" "worldspawn" }
            { "classname" "script_multiplayer" }
            { "classname" "func_button" "target" "go" "model" "*1" }
            { "classname" "team_WOLF_objective" "description" "Old Town" "spawnflags" "1" }
            { "classname" "target_script_trigger" "scriptname" "gold" "targetname" "go"
              "target" "captured" }
            """)
        self.change("setstate gold invisible", "")
        self.assertGreater(wins(self.assert_replays("town.script"), "allies"), 50)

    def test_in_last_man_standing_nobody_comes_back(self):
        self.write("town_lms.script", SCRIPT.replace("alertentity gold", ""))
        batch = self.assert_replays("town.script", "--set", "g_gametype=5")
        self.assertIn("wipeout", [ending["reason"] for ending in batch["endings"]])

    def test_another_seed_gives_other_rounds(self):
        self.assertNotEqual(self.simulate(DUAL).out, self.simulate(DUAL, "--random", 2).out)

    def test_the_figures_add_up(self):
        batch = self.batch(DUAL, rounds=500)
        for each in batch["outcomes"]:
            outcome, count = each["outcome"], each["rounds"]
            self.assertEqual(sum(bin_[outcome] for bin_ in batch["histogram"]), count)
            self.assertEqual(
                sum(way["rounds"] for way in batch["endings"] if way["outcome"] == outcome), count)
            self.assertTrue(each["low"] <= count / 500 <= each["high"])
        self.assertEqual(sum(each["rounds"] for each in batch["outcomes"]), 500)

    def test_the_interval_is_wilsons(self):
        axis, allies = self.batch("town.script", "--bots", "6:0", rounds=10)["outcomes"][:2]
        self.assertEqual((axis["rounds"], axis["high"], allies["low"]), (10, 1, 0))
        self.assertAlmostEqual(axis["low"], 0.7225, places=4)
        self.assertAlmostEqual(allies["high"], 0.2775, places=4)

    def test_it_says_that_it_is_a_model_and_what_it_never_reached(self):
        text = self.etscript("simulate", "town.script", "--rounds", 50).out
        self.assert_pinned(text, "game_manager trigger cheer")

    @unittest.skipIf(sys.platform == "win32", "it sends a signal")
    def test_ctrl_c_reports_the_rounds_so_far(self):
        command = [ETSCRIPT, "simulate", DUAL, "--rounds", "2000", "--json", "--sweep",
                   "timelimit=" + ",".join(["20"] * 50)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            rest = child.stdout.read()
        self.assertEqual(child.returncode, 3)
        self.assertLess(rest.count(b'"batch"'), 50)


class Model(SimulateTest):
    def test_a_fair_map_is_even(self):
        self.assertAlmostEqual(wins(self.batch(DUAL, rounds=3000), "axis") / 3000, 0.5, delta=0.03)

    def test_numbers_skill_speed_and_quick_waves_all_help(self):
        for option in (["--bots", "4:6"], ["--skill", "3:6"], ["--travel", "40:20"],
                       ["--set", "g_userAxisRespawnTime=60"]):
            with self.subTest(option):
                self.assertGreater(wins(self.batch(DUAL, *option), "allies"), 130)

    def lone_bots_plays(self, temperament):
        """For a few rounds: the time in seconds, the verb and the name of each play."""
        options = ("--temperament", temperament, "--bots", "1:0")
        logs = [self.log_of(number, DUAL, *options) for number in range(1, 5)]
        return [[(int(minutes) * 60 + float(seconds), verb, name) for minutes, seconds, verb, name
                 in re.findall(r"(\d+):(\S+) +axis (\w+) (\w+)", log)] for log in logs]

    def test_a_greedy_bot_goes_for_the_heaviest_objective_first(self):
        self.assertEqual({plays[0][2] for plays in self.lone_bots_plays("greedy")}, {"flag"})

    def test_a_stubborn_bot_sees_its_fuse_out_and_a_roving_one_moves_on(self):
        def shortest_pause_after_planting(rounds):
            return min(after[0] - before[0] for plays in rounds
                       for before, after in zip(plays, plays[1:]) if before[1] == "plant")

        self.assertGreater(shortest_pause_after_planting(self.lone_bots_plays("stubborn")), 30)
        self.assertLess(shortest_pause_after_planting(self.lone_bots_plays("roving")), 30)

    def test_a_bot_makes_one_play_at_a_time(self):
        log = self.log_of(1, DUAL, "--bots", "1:0")
        times = [line.split()[0] for line in log.splitlines() if " axis " in line]
        self.assertGreater(len(times), 4)
        self.assertEqual(len(times), len(set(times)))

    def test_bots_learn_not_to_help_the_enemy(self):
        self.change("accum 0 inc 1", "wm_setwinner 0\nwm_endround")
        batch = self.batch("town.script")
        avoided = [job["play"] for job in batch["worth"] if job["avoided"]]
        self.assertIn("allies enter zone", avoided)
        self.assertNotIn(line_of("accum 0 inc 1"), [way["line"] for way in batch["endings"]])

    def test_a_sweep_is_its_values_one_by_one(self):
        short, long = self.simulate("town.script", "--sweep", "timelimit=2,10").records("batch")
        self.assertLess(wins(short, "allies"), wins(long, "allies"))
        alone = self.batch("town.script", "--set", "g_userTimeLimit=2")
        self.assertEqual(short, {**alone, "value": "2"})

    def test_unusable_options_are_explained(self):
        for options, facts in {
            ("--bots", "40"): [0, 31],
            ("--skill", "1:2:3"): ["AXIS:ALLIES"],
            ("--temperament", "angry"): ["stubborn", "roving", "greedy", "mixed"],
            ("--sweep", "timelimit"): ["timelimit=10,15,20"],
            ("--sweep", "timelimit=5,,6"): ["timelimit=10,15,20"],
            ("--sweep", "skill=5,11"): [1, 10],
            ("--sweep", "g_userTimeLimt=5,6"): ["g_userTimeLimit"],
            ("--sweep", "bots=1,2", "--round", "1"): ["--round", "--sweep"],
        }.items():
            with self.subTest(" ".join(options)):
                self.assert_unusable(["simulate", DUAL, *options], *facts)


class Rules(SimulateTest):
    def shown_by(self, finding, status=0):
        log = finding["events"]
        return self.etscript("run", "town.script", "-", "--json", stdin=log, status=status)

    def passed_and_failed(self, log, status):
        summary = self.etscript("test", log, "--json", status=status).record("summary")
        return summary["passed"], summary["failed"]

    def test_a_lost_ending_comes_with_a_short_log_that_shows_it(self):
        self.change("accum 0 random 1000", "trigger game_manager cheer")
        result = self.simulate("town.script", "--threads", 3, rounds=1500, status=1)
        finding = result.record("finding")
        self.assertEqual((finding["code"], finding["line"]), ("lost-ending", line_of("wait 1500")))
        self.assert_names(self.shown_by(finding).record("discarded")["message"], "wm_endround")
        self.assertLessEqual(len(finding["events"].splitlines()), 6)
        alone = self.simulate("town.script", "--threads", 1, rounds=1500, status=1)
        self.assertEqual(alone.out, result.out)

    def test_findings_and_rounds_are_saved_as_logs_that_run_from_anywhere(self):
        self.change("random 1000", "random 0")
        (self.folder / "logs").mkdir()
        self.simulate("town.script", "--sweep", "timelimit=5,6",
                      "--save", "logs/a.events", status=1)
        self.assertEqual(self.passed_and_failed("logs/a.events", status=1), (0, 1))
        self.write("town.script", SCRIPT)
        self.assertEqual(self.passed_and_failed("logs/a.events", status=0), (1, 0))
        self.simulate("town.script", "--round", 2, "--save", "logs/b.events")
        self.assertIn("> allies", self.etscript("run", "logs/b.events").out)

    def test_a_fatal_error(self):
        self.change("random 1000", "random 0")
        result = self.simulate("town.script", status=1)
        self.assertGreater(wins(result.record("batch"), "error"), 0)
        replay = self.shown_by(result.record("finding"), status=1)
        self.assertEqual(replay.record("result")["reason"], "error")

    def test_a_round_without_an_end(self):
        self.change("wm_set_round_timelimit 10", "")
        result = self.simulate("town.script", "--bots", "1:0", rounds=3, status=1)
        self.assertEqual(wins(result.record("batch"), "endless"), 3)
        self.assertEqual(result.record("finding")["code"], "endless-round")

    def test_a_users_rule_and_an_assumption_that_keeps_it(self):
        rule = "never played allies capture flag while not gate is destroyed\n"
        self.write("town.rules", rule)
        finding = self.simulate("town.script", "town.rules", status=1).record("finding")
        self.assertRegex(finding["events"], r"\Arandom \d+\n\S+ +allies capture flag\n")
        self.write("town.rules", "script town.script\n" + rule +
                   "assume allies capture flag only after gate is destroyed\n")
        self.assertEqual(self.simulate("town.rules").records("finding"), [])

    def test_what_never_came_true_is_only_a_warning(self):
        self.write("town.rules", "possible winner allies\n"
                                 "possible ran game_manager trigger cheer\n")
        warning = self.simulate("town.script", "town.rules").record("diagnostic")
        self.assertEqual((warning["severity"], warning["line"]), ("warning", 2))
        self.assert_pinned(told(warning), "[not-seen]")

    def test_a_map_that_does_not_load(self):
        self.write("town.ent", ENTITIES + '{ "classname" "team_WOLF_checkpoint" }')
        self.assertEqual(self.simulate("town.script", status=1).records("batch"), [])


if __name__ == "__main__":
    main()
