"""`verify`: which plays it tries, and what it says of those that it does not."""

from harness import main
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler, target

GATE = block("gate", handler("death", "trigger game_manager win"))
MANAGER = block("game_manager", SPAWN, WIN)
TANK = entity("script_mover", scriptname="tank", health=1000, spawnflags=14, model="*4")
BUTTON = entity("func_invisible_user", scriptname="bell", model="*2")


class Damage(VerifyTest):
    SCRIPT = MANAGER + GATE + block("tank", handler("death", 'wm_announce "Wrecked"'))

    def judge(self, rules, status):
        return self.verify(self.SCRIPT, entities=target("gate") + TANK, rules=rules, status=status)

    def test_a_rule_about_health_gets_the_hits_that_decide_it(self):
        between = "health tank < 500 and health tank > 100\n"
        found = self.judge(f"never {between}", 1).record("finding")
        self.assertIn("damage tank", found["events"])
        self.judge(f"possible {between}", 0)
        self.judge("never health tank > 1000\n", 0)

    def test_a_rule_about_the_play_itself(self):
        found = self.judge("never played axis damage tank\n", 1).record("finding")
        self.assertIn("axis damage tank", found["events"])

    def test_a_negated_health_is_not_called_verified(self):
        self.judge("never -health tank == -401\n", 3)

    def test_a_sum_with_a_health_is_not_called_verified(self):
        result = self.judge("never health tank + 1 == 402\n", 3)
        self.assertIn("not every amount of damage was tried", result.out)

    def test_a_satchel_charge_that_sends_no_death(self):
        entities = target("gate").replace('"constructible_class" "3"', '"constructible_class" "2"')
        found = self.finding(MANAGER + GATE, "dead-end", entities=entities)
        self.assertIn("damage gate", found["events"])


class TheLastFrame(VerifyTest):
    """What has its turn after `wm_endround`, in the same frame, still runs."""

    RULES = "ignore wrong-winner\nnever accum game_manager 2 == 1\n"
    MANAGER = block(
        "game_manager",
        SPAWN,
        handler("trigger win", "wait 1000", "globalaccum 1 set 1", "wm_setwinner 1", "wm_endround"),
        handler("trigger late", "globalaccum 1 abort_if_equal 0", "accum 2 set 1"),
    )

    def test_a_charge_that_goes_off_after_the_end(self):
        script = self.MANAGER + GATE + block("wall", handler("death", "trigger game_manager late"))
        entities = target("gate") + target("wall")
        found = self.finding(script, "broken-rule", entities=entities, rules=self.RULES)
        self.assertIn("plant wall", found["events"])

    def test_waits_run_out_only_in_their_turn(self):
        arm = ["globalaccum 1 abort_if_equal 0", "globalaccum 0 set 1"]
        check = ["globalaccum 0 abort_if_equal 0", "trigger game_manager late"]
        script = (
            self.MANAGER
            + GATE
            + block("wall", handler("death", "trigger hut go", "trigger shed go"))
            + block("shed", handler("trigger go", "wait 500", *arm))
            + block("hut", handler("trigger go", "wait 500", *check))
        )
        targets = target("gate") + target("wall")
        hut, shed = (entity("target_script_trigger", scriptname=name) for name in ("hut", "shed"))
        self.finding(script, "broken-rule", entities=targets + shed + hut, rules=self.RULES)
        self.verified(script, entities=targets + hut + shed, rules=self.RULES)


class Wipeouts(VerifyTest):
    def test_a_rule_about_the_end_of_last_man_standing_is_not_called_verified(self):
        arguments = (MANAGER + GATE, "--set", "g_gametype=5")
        self.verified(*arguments, entities=target("gate"))
        result = self.verify(*arguments, rules="never ended by wipeout\n", status=3)
        self.assertIn("wiping a team out was not tried", result.out)


class LostWinners(VerifyTest):
    def test_a_winner_that_is_set_only_on_the_way_to_another_is_not_left_open(self):
        def side(name, points):
            counter = block(
                f"{name}_count",
                handler("trigger score", "wait 5000", f"trigger game_manager {points}"),
            )
            return counter + block(name, handler("death", f"trigger {name}_count score"))

        ladder = ["wm_setwinner 1", "accum 0 abort_if_greater_than 0", "wm_setwinner 0"]
        manager = block(
            "game_manager",
            SPAWN,
            handler("trigger up", "accum 0 inc 1", *ladder),
            handler("trigger down", "accum 0 inc -1", *ladder),
        )
        again = block("alarm", handler("death", "trigger gate_count score"))
        entities = target("gate") + target("radio") + target("alarm")
        entities += entity("info_notnull", scriptname="gate_count")
        entities += entity("info_notnull", scriptname="radio_count")
        script = manager + side("gate", "up") + side("radio", "down") + again
        self.verified(script, entities=entities, rules="ignore wrong-winner\n")


class Advice(VerifyTest):
    def test_rules_beside_the_script_that_were_not_named(self):
        self.write("a.rules", "never winner allies\n")
        self.verified(MANAGER + GATE, entities=target("gate"))
        self.assertIn("a.rules was not used", self.etscript("verify", "a.script").out)

    def test_an_ending_that_no_round_is_long_enough_for(self):
        hiding = handler(
            "spawn", "setstate gate_zone invisible", "wait 400000", "setstate gate_zone default"
        )
        entities = target("gate") + entity("info_notnull", scriptname="fog")
        found = self.finding(MANAGER + GATE + block("fog", hiding), "no-ending", entities=entities)
        self.assertIn("never in time", found["cure"])

    def test_a_saved_test_expects_nothing_that_an_earlier_time_would_meet(self):
        script = (
            MANAGER
            + GATE
            + block("bell", handler("activate", 'wm_announce "Ring"', "accum 0 inc 1"))
        )
        rules = 'never announced "Ring" while accum bell 0 == 1\n'
        self.verify(script, "--save", "found.events", entities=target("gate") + BUTTON, rules=rules)
        self.assertIn("No `expect` can tell", (self.folder / "found.events").read_text())


if __name__ == "__main__":
    main()
