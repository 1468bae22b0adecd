"""What `verify` must not blame, each beside the nearest case that it must."""

from harness import main
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler, target

MANAGER = block("game_manager", SPAWN, WIN)
TO_WIN = "trigger game_manager win"


class LateWinners(VerifyTest):
    def test_a_move_counts_only_if_it_is_short(self):
        drive = handler(
            "trigger drive",
            "accum 0 abort_if_equal 1",
            "accum 0 set 1",
            "gotomarker depot 100 wait",
            TO_WIN,
        )
        script = MANAGER + block("truck", drive)
        script += block("escort", handler("activate", "trigger truck drive"))
        truck = entity("script_mover", scriptname="truck", model="*1")
        truck += entity("trigger_multiple", scriptname="escort")
        near, far = (
            truck + entity("path_corner", targetname="depot", origin=f"{units} 0 0")
            for units in (300, 6000)
        )
        self.finding(script, "wrong-winner", entities=near)
        self.verified(script, entities=far)

    def test_so_does_a_target_delay(self):
        script = MANAGER + block("finale", handler("trigger run", TO_WIN))
        chain = target("dump").replace("{", '{\n"target" "fuse"', 1) + entity(
            "target_script_trigger", scriptname="finale", targetname="end", target="run"
        )
        short, long = (
            chain + entity("target_delay", targetname="fuse", target="end", wait=seconds)
            for seconds in (4, 60)
        )
        found = self.finding(script, "wrong-winner", entities=short)
        self.assert_worded(found, "fuse")
        self.assertEqual(found["line"], self.line_of("wm_setwinner 1"))
        self.assertEqual(self.replay(found)["winner"], "axis")
        self.verified(script, entities=long)
        self.write("mod.actions", "class: mod_delay like target_delay\n")
        of_a_mod = short.replace("target_delay", "mod_delay")
        self.finding(script, "wrong-winner", "--actions", "mod.actions", entities=of_a_mod)


class NoLimit(VerifyTest):
    def test_only_a_map_that_has_an_ending_needs_one(self):
        self.verified(block("game_manager", handler("spawn", "wm_setwinner 0")))
        script = block("game_manager", WIN) + block("gate", handler("death", TO_WIN))
        self.finding(script, "endless-round")


class Rules(VerifyTest):
    SCRIPT = (
        MANAGER
        + block("gate", handler("death", 'wm_announce "Down"'))
        + block("safe", handler("death", TO_WIN))
    )
    ENTITIES = target("gate") + target("safe") + target("safe").replace("{", '{\n"model" "*5"', 1)

    def test_an_assumption_binds_every_entity_of_the_name(self):
        rule = "never winner allies and gate is not destroyed\n"
        self.finding(self.SCRIPT, "broken-rule", entities=self.ENTITIES, rules=rule)
        assumed = "assume allies destroy safe only after gate is destroyed\n" + rule
        self.verified(self.SCRIPT, entities=self.ENTITIES, rules=assumed)
        listed = self.etscript("objectives", "a.script", "--json").records("playable")
        self.assertEqual([each["entity"] for each in listed], ["gate", "safe"])

    def test_an_answer_in_the_same_instant_is_in_time(self):
        rule = 'whenever {} is destroyed then announced "Down" within 1s\n'
        self.verified(self.SCRIPT, entities=self.ENTITIES, rules=rule.format("gate"))
        script = self.SCRIPT.replace(TO_WIN, "wait 50")
        rules = rule.format("safe") + "ignore no-ending\n"
        self.finding(script, "broken-rule", entities=self.ENTITIES, rules=rules)


if __name__ == "__main__":
    main()
