"""`verify`: its built-in rules, its verdicts, and the logs that it gives."""

import json
import re
import signal
import subprocess
import time

from harness import ENVIRONMENT, ETSCRIPT, ROOT, main
from verifying import SPAWN, WIN, VerifyTest, block, counters, entity, handler, target


def without_numbers(text):
    """How many situations a search has seen is no part of its wording."""
    return re.sub(r"\d+", "N", text)


class Endings(VerifyTest):
    SLOW_WIN = handler("trigger win", "wm_setwinner 1", "wait 1500", "wm_endround")
    SAFE = block("safe", handler("death", "trigger game_manager win"))
    GATE = block("gate", handler("death", "trigger game_manager alarm"))

    def test_an_ending_is_lost_to_another_handler(self):
        alarm = handler("trigger alarm", "wait 100", "playsound alarm.wav")
        script = block("game_manager", SPAWN, self.SLOW_WIN, alarm) + self.SAFE + self.GATE
        found = self.finding(script, "lost-ending")
        self.assertEqual(found["line"], self.line_of("wait 1500"))
        self.assert_worded(found, "game_manager trigger alarm")
        self.assertEqual(len(found["events"].splitlines()), 2)
        self.assertEqual(self.replay(found)["reason"], "timelimit")

    def test_a_handler_that_does_not_wait_takes_nothing_away(self):
        alarm = handler("trigger alarm", "playsound alarm.wav")
        self.verified(block("game_manager", SPAWN, self.SLOW_WIN, alarm) + self.SAFE + self.GATE)

    def test_nor_does_one_that_ends_the_round_itself(self):
        alarm = handler("trigger alarm", "wm_setwinner 1", "wait 100", "wm_endround")
        self.verified(block("game_manager", SPAWN, self.SLOW_WIN, alarm) + self.SAFE + self.GATE)

    def test_a_later_crash_does_not_make_up_for_it(self):
        alarm = handler("trigger alarm", "wait 100", "accum 0 abort_if_equal 0", "accum 1 random 0")
        win = handler("trigger win", "accum 0 set 1", "wait 1500", "wm_endround")
        result = self.verify(block("game_manager", SPAWN, win, alarm) + self.SAFE + self.GATE)
        self.assertIn("lost-ending", [found["code"] for found in result.records("finding")])

    def test_an_ending_that_would_not_have_come_is_not_lost(self):
        win = handler("trigger win", "wait 1500", "accum 0 abort_if_equal 0", "wm_endround")
        alarm = handler("trigger alarm", "wait 100")
        self.verified(block("game_manager", SPAWN, win, alarm) + self.SAFE + self.GATE)

    def test_a_countdown_may_be_called_off_only_if_it_can_be_started_again(self):
        win = handler("trigger win", "wait 60000", "wm_setwinner 1", "wm_endround")
        manager = block("game_manager", SPAWN, win, handler("trigger alarm", "resetscript"))
        lever = block("lever", handler("activate", "trigger game_manager win"))
        self.verified(manager + lever + self.GATE)
        self.finding(manager + self.SAFE + self.GATE, "lost-ending")

    def test_an_ending_is_lost_with_its_entity(self):
        safe = block("safe", handler("death", "wm_setwinner 1", "wait 1500", "wm_endround"))
        found = self.finding(
            block("game_manager", SPAWN) + safe, "lost-ending", entities=target("safe")
        )
        self.assert_worded(found, "safe death")
        self.assertEqual(self.replay(found)["reason"], "timelimit")

    def test_an_ending_is_lost_to_its_own_trigger(self):
        win = handler("trigger win", "trigger self cheer", "wm_endround")
        script = block("game_manager", SPAWN, win, handler("trigger cheer", "wait 100")) + self.SAFE
        found = self.finding(script, "lost-ending")
        self.assertEqual(found["line"], self.line_of("trigger self cheer"))
        self.assert_worded(found, "game_manager trigger cheer")

    def test_the_clock_overtakes_a_winner(self):
        win = handler("trigger win", "wait 3000", "wm_setwinner 1", "wm_endround")
        found = self.finding(block("game_manager", SPAWN, win) + self.SAFE, "wrong-winner")
        self.assertEqual(found["line"], self.line_of("wait 3000"))
        self.assert_worded(found, "wm_setwinner 1", "Axis", "Allies")
        result = self.replay(found)
        self.assertEqual((result["ms"], result["winner"]), (300000, "axis"))

    def test_a_wait_in_timelimit_hit_is_always_too_long(self):
        safe = block("safe", handler("death", "globalaccum 0 set 1"))
        scoring = ("globalaccum 0 abort_if_equal 0", "wm_setwinner 1")
        late = handler("trigger timelimit_hit", "wait 200", *scoring)
        found = self.finding(block("game_manager", SPAWN, late) + safe, "wrong-winner")
        self.assertEqual(found["line"], self.line_of("wait 200"))
        self.assertIn("destroy safe", found["events"])
        self.assertEqual(self.replay(found)["winner"], "axis")
        prompt = handler("trigger timelimit_hit", *scoring, "wait 200")
        self.verified(block("game_manager", SPAWN, prompt) + safe)

    def test_a_win_that_awaits_another_objective_is_not_overtaken(self):
        win = handler(
            "trigger win", "globalaccum 0 wait_while_equal 0", "wm_setwinner 1", "wm_endround"
        )
        gate = block("gate", handler("death", "globalaccum 0 set 1"))
        self.verified(block("game_manager", SPAWN, win) + self.SAFE + gate)

    def test_an_ending_that_needs_luck_can_be_overtaken_too(self):
        luck = ("accum 0 random 6", "accum 0 abort_if_less_than 5")
        win = handler("trigger win", "wait 3000", *luck, "wm_setwinner 1", "wm_endround")
        script = block("game_manager", SPAWN, win) + self.SAFE
        self.finding(script, "wrong-winner")
        self.verified(script, "--random", "min")

    def test_a_chance_that_starts_over_is_not_lost(self):
        luck = ("accum 0 random 6", "accum 0 abort_if_less_than 5")
        win = handler("trigger win", "wait 3000", *luck, "wm_endround")
        lever = block("lever", handler("activate", "trigger game_manager win"))
        self.verified(block("game_manager", SPAWN, win) + lever)

    def test_a_closing_show_is_a_wait_but_a_vehicle_under_way_is_not(self):
        last = handler("activate", "gotomarker end 100 wait", "trigger game_manager win")
        earlier = handler("trigger start", "gotomarker middle 100 wait")
        manager = block("game_manager", SPAWN, WIN)
        self.finding(manager + block("rocket", last), "wrong-winner")
        self.verified(manager + block("truck", last, earlier))

    def test_a_burning_fuse_is_no_fault(self):
        safe = block(
            "safe",
            handler("dynamited", "globalaccum 0 set 1"),
            handler("death", "globalaccum 0 abort_if_equal 2", "trigger game_manager win"),
        )
        self.verified(block("game_manager", SPAWN, WIN) + safe, entities=target("safe"))

    def test_nobody_blows_one_objective_up_twice(self):
        gate = block("gate", handler("death", "globalaccum 0 inc 1"))
        rule = "never globalaccum 0 == 2\n"
        self.verified(block("game_manager", SPAWN) + gate, entities=target("gate"), rules=rule)

    def test_a_tie_keeps_the_clock_from_ending_the_round(self):
        script = block("game_manager", SPAWN.replace("winner 0", "winner -1"), WIN) + self.SAFE
        found = self.finding(script, "endless-round")
        self.assertEqual(found["line"], self.line_of("wm_setwinner -1"))
        self.assert_worded(found, "5:00")
        self.assertEqual(self.replay(found)["reason"], "running")
        self.verified(script, rules="ignore endless-round\n")

    def test_so_does_having_no_time_limit(self):
        script = block("game_manager", WIN) + self.SAFE
        self.assert_worded(self.finding(script, "endless-round"))
        self.verified(script, "--set", "timelimit=10")
        script = block("game_manager", WIN, handler("spawn", "wm_setwinner 0")) + self.SAFE
        self.assertEqual(self.finding(script, "endless-round")["line"], self.line_of("spawn {"))

    def test_a_far_deadline_comes_although_a_loop_keeps_the_map_busy(self):
        spawn = handler(
            "spawn",
            "wm_set_round_timelimit 20",
            "trigger clock tick",
            "wait 600000",
            "globalaccum 0 abort_if_equal 2",
            "accum 0 random 0",
        )
        clock = block(
            "clock", handler("trigger tick", "globalaccum 0 set 1", "wait 500", "trigger self tick")
        )
        found = self.verify(block("game_manager", spawn) + clock).record("finding")
        self.assertEqual((found["kind"], found["ms"]), ("fatal-error", 600050))


class FatalErrors(VerifyTest):
    def test_a_name_that_is_gone_by_then(self):
        script = block("game_manager", SPAWN) + block("gate", handler("death", "alertentity wall"))
        found = self.finding(script, "missing-entity", entities=target("gate") + target("wall"))
        self.assertEqual(found["line"], self.line_of("alertentity wall"))
        self.assertEqual(
            [line.split()[1:] for line in found["events"].splitlines()],
            [["allies", "destroy", "wall"], ["allies", "destroy", "gate"]],
        )
        self.assertEqual(self.replay(found, status=1)["reason"], "error")

    def test_a_loop_runs_away_only_in_sudden_death(self):
        loop = handler("trigger blow", "wait 1000", "playsound wind.wav", "trigger self blow")
        script = block("game_manager", SPAWN) + block(
            "gate", handler("spawn", "trigger self blow"), loop
        )
        self.verified(script, entities=target("gate"))
        found = self.finding(
            script, "endless-recursion", "--set", "g_suddenDeath=1", entities=target("gate")
        )
        self.assertGreaterEqual(found["ms"], 300000)
        self.assert_worded(found)
        self.assertEqual(self.replay(found, status=1)["reason"], "error")

    def test_timelimit_hit_starts_itself_by_destroying_something(self):
        script = block("game_manager", SPAWN, handler("trigger timelimit_hit", "kill tower"))
        tower = entity("func_constructible", targetname="tower", spawnflags=4, model="*1")
        self.assertEqual(self.finding(script, "endless-recursion", entities=tower)["ms"], 300000)

    def test_a_log_pins_the_draws_that_lead_there(self):
        death = handler(
            "death",
            "accum 1 random 5",
            "accum 0 random 40",
            "accum 0 abort_if_not_equal 37",
            "wait 100",
            "accum 2 random 0",
        )
        script = block("game_manager", SPAWN) + block("gate", death, handler("trigger other"))
        found = self.verify(script).record("finding")
        self.assertIn("draw 37", found["events"])
        self.assertEqual(self.replay(found, status=1)["reason"], "error")
        self.verified(script, "--random", "min")

    def test_every_result_of_a_wide_draw_is_tried(self):
        def dice(sides):
            lines = (f"accum 0 random {sides}", "accum 0 abort_if_not_equal 70000", "printaccum 10")
            return block("game_manager", SPAWN) + block("gate", handler("death", *lines))

        found = self.finding(dice(1000).replace("70000", "999"), "bad-accum-index")
        self.assertIn("draw 999", found["events"])
        self.verified(dice(1000))
        verdict = self.verify(dice(100000), status=3).record("verdict")
        self.assertEqual(verdict["verdict"], "incomplete")
        self.assert_pinned(without_numbers(verdict["message"]))

    def test_a_wait_that_crashes_on_waking_with_nothing_of_note_after_it(self):
        lamp = handler("spawn", "wait 1000", "wait random 100 120", "playsound hum.wav")
        self.finding(block("game_manager", SPAWN) + block("lamp", lamp), "wait-random-crash")

    def test_a_script_that_does_not_load(self):
        result = self.verify("game_manager {\n spawn {\n explode\n }\n}\n")
        self.assertEqual(result.record("diagnostic")["line"], 3)
        self.assertEqual(result.records()[-1]["verdict"], "violated")


class DeadEnds(VerifyTest):
    SAFE = block("safe", handler("death", "trigger game_manager win"))
    TRAP = block("gate", handler("death", "setstate safe_zone invisible"))

    def test_an_objective_is_hidden_for_good(self):
        script = block("game_manager", SPAWN, WIN) + self.SAFE + self.TRAP
        found = self.finding(script, "dead-end", entities=target("safe") + target("gate"))
        self.assertEqual(found["events"].split()[1:], ["allies", "destroy", "gate"])
        self.assert_worded(found, "Allies")

    def test_there_is_none_if_a_play_brings_it_back(self):
        lever = block("lever", handler("activate", "setstate safe_zone default"))
        entities = target("safe") + target("gate") + entity("trigger_multiple", scriptname="lever")
        self.verified(
            block("game_manager", SPAWN, WIN) + self.SAFE + self.TRAP + lever, entities=entities
        )

    def test_none_is_claimed_without_a_map(self):
        safe = block(
            "safe", handler("death", "globalaccum 0 abort_if_equal 1", "trigger game_manager win")
        )
        script = (
            block("game_manager", SPAWN, WIN)
            + safe
            + block("gate", handler("death", "globalaccum 0 set 1"))
        )
        guesses = self.verified(script).records("guess")
        self.assertEqual(
            [(guess["entity"], guess["class"]) for guess in guesses],
            [("safe", "explosive"), ("gate", "explosive")],
        )
        self.finding(script, "dead-end", entities=target("safe") + target("gate"))

    def test_nor_where_a_prop_may_matter(self):
        lever = block("lever", handler("trigger pulled", "setstate safe_zone default"))
        entities = (
            target("safe")
            + target("gate")
            + entity("props_chair", model="*1", target="lever")
            + entity(
                "target_script_trigger", scriptname="lever", targetname="lever", target="pulled"
            )
        )
        script = block("game_manager", SPAWN, WIN) + self.SAFE + self.TRAP + lever
        model = "\n".join(self.verified(script, entities=entities).record("summary")["model"])
        self.assert_pinned(model, "lever trigger pulled", "*1")

    def test_no_play_reaches_the_ending(self):
        entities = entity("func_explosive", scriptname="safe")
        result = self.verify(block("game_manager", SPAWN, WIN) + self.SAFE, entities=entities)
        found = result.record("finding")
        self.assertEqual((found["code"], found["line"]), ("no-ending", self.line_of("wm_endround")))
        self.assert_worded(found)
        self.assertIn("  assume safe death may happen once", result.record("summary")["model"])


class Verdicts(VerifyTest):
    def test_the_summary_says_who_can_win_and_what_was_never_reached(self):
        script = (
            block("game_manager", SPAWN, WIN, handler("trigger unused", "playsound a.wav"))
            + block("safe", handler("death", "trigger game_manager win"))
            + block("radio", handler("built final", "playsound b.wav"), handler("decayed final"))
        )
        summary = self.verified(script).record("summary")
        self.assertIn(
            {"winner": "allies", "reason": "script", "line": self.line_of("wm_endround")},
            summary["endings"],
        )
        self.assertIn({"winner": "axis", "reason": "timelimit", "line": 0}, summary["endings"])
        self.assertEqual(
            [item["handler"] for item in summary["unreached"]], ["game_manager trigger unused"]
        )

    def test_out_of_time_is_incomplete(self):
        verdict = self.verify(counters(12), "--max-seconds", "0", status=3).records()[-1]
        self.assertEqual(verdict["verdict"], "incomplete")
        self.assertIn("--max-seconds", verdict["message"])

    def test_the_time_may_be_part_of_a_second(self):
        verdict = self.verify(counters(12), "--max-seconds", "0.25", status=3).record("verdict")
        self.assertIn("0.25 s", verdict["message"])
        self.verify(counters(12), "--max-seconds", "soon", status=2)

    def test_a_lost_ending_is_found_among_too_many_situations(self):
        finish = handler("activate", "wait 50000", "trigger game_manager win")
        script = counters(12) + block("lever", finish, handler("death", "wait 50"))
        self.finding(script, "lost-ending", "--max-memory", "100")

    def test_out_of_memory_is_incomplete(self):
        verdict = self.verify(counters(12), "--max-memory", "1", status=3).records()[-1]
        self.assertEqual(verdict["verdict"], "incomplete")
        self.assert_pinned(without_numbers(verdict["message"]), "--max-memory")

    def test_ctrl_c_reports_what_is_known(self):
        self.write("a.script", counters(12))
        command = [ETSCRIPT, "verify", "a.script", "--max-seconds", "100", "--max-memory", "4000"]
        with subprocess.Popen(
            [*command, "--json"], cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.PIPE
        ) as search:
            while search.poll() is None and not catches_interrupts(search.pid):
                time.sleep(0.02)
            search.send_signal(signal.SIGINT)
            verdict = json.loads(search.communicate()[0].splitlines()[-1])
        self.assertEqual((search.returncode, verdict["verdict"]), (3, "incomplete"))
        self.assertNotRegex(verdict["message"], "--max-seconds|--max-memory")

    def test_it_finds_what_takes_several_plays_in_one_wait(self):
        lever = handler(
            "activate",
            "accum 0 inc 1",
            "accum 0 trigger_if_equal 9 lever jam",
            "wait 1000",
            "accum 0 set 0",
        )
        script = block("game_manager", SPAWN) + block(
            "lever", lever, handler("trigger jam", "accum 1 random 0")
        )
        self.assertEqual(len(self.verify(script).record("finding")["events"].splitlines()), 9)

    def test_a_long_run_of_one_play_is_folded_on_the_screen(self):
        lever = handler(
            "activate", "accum 0 inc 1", "accum 0 abort_if_less_than 20", "accum 1 random 0"
        )
        self.write("a.script", block("game_manager", SPAWN) + block("lever", lever))
        shown = self.etscript("verify", "a.script", "--save", "found.events", status=1).out
        self.assertEqual(shown.count("use lever\n"), 2)
        self.assert_pinned(re.search(r"use lever\n(.*)\n.*use lever\n", shown)[1], 18)
        self.assertEqual((self.folder / "found.events").read_text().count("use lever\n"), 20)

    def test_saved_tests_fail_until_the_script_is_mended(self):
        folder = ROOT / "tests" / "orders"
        for name in ("lost-endround", "winner-after-time"):
            self.write("a.script", (folder / name / "bad.script").read_bytes())
            self.etscript("verify", "a.script", "--save", "found.events", status=1)
            self.etscript("test", "found.events", status=1)
            self.write("a.script", (folder / name / "good.script").read_bytes())
            self.etscript("test", "found.events")

    def test_faults_from_the_field(self):
        lines = {
            "lost-endround": 15,
            "winner-after-time": 14,
            "autospawn-goes-back": 26,
            "stale-timer": 35,
            "toggle-twice": 23,
            "vehicle-cannot-be-repaired": 23,
        }
        for folder in (ROOT / "tests" / "orders").iterdir():
            rest = [path for path in [folder / "rules"] if path.exists()]
            rest += ["--map", folder / "map.ent"] if (folder / "map.ent").exists() else []
            with self.subTest(folder.name):
                bad = self.etscript("verify", folder / "bad.script", *rest, "--json", status=1)
                self.assertEqual(bad.record("finding")["line"], lines[folder.name])
                self.etscript("verify", folder / "good.script", *rest)


def catches_interrupts(pid):
    with open(f"/proc/{pid}/status", encoding="ascii") as status:
        mask = next(line.split()[1] for line in status if line.startswith("SigCgt:"))
    return int(mask, 16) >> (signal.SIGINT - 1) & 1


if __name__ == "__main__":
    main()
