"""`verify`: faults that need a play at just the right time, and how wide that time is."""

from harness import main
from verifying import SPAWN, WIN, VerifyTest, block, counters, entity, handler, target

TO_WIN = "trigger game_manager win"
SAFE = block("safe", handler("death", TO_WIN))
MANAGER = block("game_manager", SPAWN, WIN)
CRASH = "alertentity nothing"


def slow_win(name, ms):
    return handler(f"trigger {name}", "wm_setwinner 1", f"wait {ms}", "wm_endround")


def zone(name):
    return entity("trigger_multiple", scriptname=name, spawnflags=2)


class AnyMoment(VerifyTest):
    def test_a_play_while_the_map_starts(self):
        def script(first, second):
            spawn = handler("spawn", "wm_setwinner 0", first, second)
            greet = handler("trigger greet", "wait 100")
            return (
                block("game_manager", spawn, WIN, greet)
                + SAFE
                + block("hall", handler("activate", "trigger game_manager greet"))
            )

        entities, limit = target("safe") + zone("hall"), "wm_set_round_timelimit 5"
        found = self.finding(script("wait 3000", limit), "endless-round", entities=entities)
        self.assertEqual(found["line"], self.line_of("wait 3000"))
        self.verified(script(limit, "wait 3000"), entities=entities)

    def test_waits_that_end_together_only_in_the_first_frame(self):
        slow = handler("trigger go", "wait 100", "globalaccum 0 abort_if_equal 1", CRASH)
        quick = handler("activate", "trigger game_manager go", "wait 0", "globalaccum 0 set 1")
        script = block("game_manager", SPAWN, slow) + block("hall", quick)
        found = self.finding(script, "missing-entity", entities=zone("hall"))
        self.assertEqual(self.replay(found, status=1)["reason"], "error")

    def test_a_play_in_the_middle_of_a_wait(self):
        def script(ms):
            return (
                MANAGER
                + SAFE
                + block(
                    "pump",
                    handler(
                        "activate",
                        "accum 0 abort_if_equal 1",
                        "accum 0 set 1",
                        "trigger valve open",
                        "wait 4000",
                        "globalaccum 0 bitset 0",
                    ),
                )
                + block("valve", handler("trigger open", f"wait {ms}", "globalaccum 0 bitset 1"))
                + block(
                    "hall",
                    handler(
                        "activate",
                        "globalaccum 0 abort_if_not_bitset 0",
                        "globalaccum 0 abort_if_bitset 1",
                        CRASH,
                    ),
                )
            )

        entities = target("safe") + zone("pump") + zone("hall")
        entities += entity("script_mover", scriptname="valve", model="*1")
        found = self.finding(script(4300), "missing-entity", entities=entities)
        self.assertEqual(found["window_ms"], 300)
        self.replay(found, status=1)
        # Only the lengths of the two waits rule it out.
        self.verified(script(3900), entities=entities)

    def test_every_layout_that_the_start_may_draw(self):
        def script(lines):
            spawn = handler("spawn", "globalaccum 0 random 4")
            hall = handler("activate", "globalaccum 0 abort_if_not_equal 3", *lines)
            return MANAGER + SAFE + block("hall", spawn, hall)

        entities = target("safe") + zone("hall")
        self.replay(self.finding(script([CRASH]), "missing-entity", entities=entities), status=1)
        self.verified(script([]), entities=entities)

    def test_a_play_in_extra_time(self):
        script = MANAGER + SAFE + block("gate", handler("death", "wm_set_round_timelimit 8"))
        script += block("siren", handler("spawn", "wait 400000", "globalaccum 0 set 1"))
        script += block("hall", handler("activate", "globalaccum 0 abort_if_equal 0", CRASH))
        entities = target("safe") + target("gate") + zone("hall")
        entities += entity("script_mover", scriptname="siren", model="*1")
        found = self.finding(script, "missing-entity", entities=entities)
        self.assertIn("destroy gate", found["events"])
        self.replay(found, status=1)
        self.verified(script.replace("timelimit 8", "timelimit 6"), entities=entities)

    def test_a_limit_that_is_set_as_time_runs_out_comes_too_late(self):
        extra = handler("trigger timelimit_hit", "wm_set_round_timelimit 8")
        script = block("game_manager", SPAWN, WIN, extra) + SAFE
        endings = self.verified(script, entities=target("safe")).record("summary")["endings"]
        self.assertEqual({ending["winner"] for ending in endings}, {"axis", "allies"})

    def test_a_resetscript_that_was_meant_for_something_else(self):
        quiet = handler("trigger quiet", "resetscript", "wm_announce hush")
        script = block("game_manager", SPAWN, slow_win("win", 2000), quiet) + SAFE
        script += block("hall", handler("activate", "trigger game_manager quiet"))
        found = self.finding(script, "lost-ending", entities=target("safe") + zone("hall"))
        self.assert_worded(found, "resetscript", "quiet")


class Races(VerifyTest):
    def test_the_widest_comes_first(self):
        alarm = handler("trigger alarm", "wait 100")
        script = block("game_manager", SPAWN, slow_win("win", 500), slow_win("flood", 3000), alarm)
        script += SAFE + block("dam", handler("death", "trigger game_manager flood"))
        script += block("hall", handler("activate", "trigger game_manager alarm"))
        entities = target("safe") + target("dam") + zone("hall")
        findings = self.verify(script, entities=entities).records("finding")
        self.assertEqual([found["window_ms"] for found in findings], [3050, 550])
        self.assertIn("a window of 3.05 s", self.etscript("verify", "a.script", status=1).out)

    def test_a_loop_does_not_narrow_a_race_with_the_clock(self):
        watch = handler("trigger watch", "wait 950", "trigger self look", "trigger self watch")
        once = "globalaccum 0 abort_if_not_equal 1", "globalaccum 0 set 2"
        look = handler("trigger look", *once, TO_WIN)
        late = handler("trigger win", "wait 600", "wm_setwinner 1", "wm_endround")
        script = block("game_manager", SPAWN, late)
        script += block("guard", handler("spawn", "trigger self watch"), watch, look)
        script += block("safe", handler("death", "globalaccum 0 set 1"))
        entities = target("safe") + entity("script_mover", scriptname="guard", model="*1")
        found = self.finding(script, "wrong-winner", entities=entities)
        self.assertIn(found["window_ms"], (600, 650))


class LargeScripts(VerifyTest):
    @staticmethod
    def flags(count, needed):
        """Each switch sets a bit, and the win needs the whole number."""
        switches = (
            block(
                f"switch{bit}",
                handler(
                    "activate",
                    f"globalaccum 0 bitset {bit}",
                    f"globalaccum 0 trigger_if_equal {needed} game_manager win",
                ),
            )
            for bit in range(count)
        )
        return MANAGER + "".join(switches), "".join(zone(f"switch{bit}") for bit in range(count))

    def test_flags_that_are_compared_as_a_number(self):
        script, entities = self.flags(12, 4095)
        rules = "always (globalaccum 0 == 4095) == (ended by script)\n"
        self.verified(script, entities=entities, rules=rules)
        script, entities = self.flags(12, 4094)
        self.assertIn("switch0", self.finding(script, "dead-end", entities=entities)["events"])

    def test_a_plain_fault_is_found_although_the_search_cannot_finish(self):
        script = counters(6) + block("hall", handler("activate", CRASH))
        entities = zone("hall") + "".join(zone(f"switch{n}") for n in range(6))
        result = self.verify(script, "--max-memory", "30", entities=entities)
        self.assertEqual(result.record("finding")["code"], "missing-entity")
        self.assertFalse(result.record("verdict")["complete"])


if __name__ == "__main__":
    main()
