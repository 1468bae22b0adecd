"""`verify`: the rules about who can win, and where each team spawns."""

from harness import main
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler, target

AXIS_ONLY, ALLIES_ONLY = 1, 2
SAFE = block("safe", handler("death", "trigger game_manager win"))


class Winners(VerifyTest):
    def test_the_wrong_number_leaves_a_team_no_win(self):
        slip = handler("trigger win", "wm_setwinner 0", "wm_endround")
        found = self.finding(
            block("game_manager", SPAWN, slip) + SAFE, "cannot-win", entities=target("safe")
        )
        self.assert_worded(found, "Allies")
        self.assertEqual(self.replay(found)["winner"], "axis")
        self.verified(block("game_manager", SPAWN, WIN) + SAFE, entities=target("safe"))

    def test_a_win_must_not_need_the_enemy(self):
        script = block("game_manager", SPAWN, WIN)
        script += block("zone", handler("activate", "trigger game_manager win"))

        def zone(team):
            return entity("trigger_multiple", scriptname="zone", spawnflags=team)

        found = self.finding(script, "needs-enemy", entities=zone(AXIS_ONLY))
        self.assert_worded(found, "Allies", "zone")
        self.verified(script, entities=zone(ALLIES_ONLY))

    def test_defenders_end_the_round_on_purpose_only_if_they_set_the_winner(self):
        entities = target("safe") + entity(
            "trigger_multiple", scriptname="zone", spawnflags=AXIS_ONLY
        )

        def script(*lines):
            zone = block("zone", handler("activate", *lines))
            return block("game_manager", SPAWN, WIN) + SAFE + zone

        found = self.finding(script("wm_endround"), "stray-ending", entities=entities)
        self.assert_worded(found, "Axis")
        self.verified(script("wm_setwinner 0", "wm_endround"), entities=entities)


class Spawns(VerifyTest):
    ACTIVE = 2
    MAP = (
        target("safe")
        + target("gate")
        + entity("team_CTF_redspawn", targetname="keep", origin="0 0 0", spawnflags=ACTIVE)
        + entity("team_CTF_bluespawn", origin="5000 0 0", spawnflags=ACTIVE)
        + entity("team_WOLF_objective", description="Keep", origin="0 0 50", spawnflags=1)
        + entity("team_WOLF_objective", description="Camp", origin="5000 0 50", spawnflags=2)
    )

    def after_gate(self, *lines):
        return block("game_manager", SPAWN, WIN) + SAFE + block("gate", handler("death", *lines))

    def test_a_team_is_left_without_a_pad(self):
        script = self.after_gate("alertentity keep")
        self.assert_worded(self.finding(script, "no-spawn", entities=self.MAP), "Axis")

    def test_a_gap_that_closes_is_no_fault(self):
        blink = handler("trigger blink", "alertentity keep", "wait 500", "alertentity keep")
        gate = block("gate", handler("death", "trigger game_manager blink"))
        self.verified(block("game_manager", SPAWN, WIN, blink) + SAFE + gate, entities=self.MAP)

    def test_default_spawns_are_swapped(self):
        script = self.after_gate('setautospawn "Camp" 0', 'setautospawn "Keep" 1')
        found = self.verify(script, entities=self.MAP).records("finding")
        self.assertEqual({each["code"] for each in found}, {"wrong-spawn"})
        self.assert_worded(found[0], "Camp")
        script = self.after_gate('setautospawn "Keep" 0', 'setautospawn "Camp" 1')
        self.verified(script, entities=self.MAP)


if __name__ == "__main__":
    main()
