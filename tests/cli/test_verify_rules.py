"""Rules files: each form of rule and assumption, and what a malformed one is told."""

from harness import main, told
from verifying import SPAWN, WIN, VerifyTest, block, entity, handler, target

SCRIPT = (
    block("game_manager", SPAWN, WIN)
    + block("gate", handler("death", "globalaccum 0 set 1", "trigger bell ring"))
    + block("bell", handler("trigger ring", "wait 2000", 'wm_announce "The gate is down!"'))
    + block("gold", handler("trigger captured", "trigger game_manager win"))
)
ENTITIES = (
    target("gate")
    + entity("info_notnull", scriptname="bell")
    + entity("team_CTF_redflag", scriptname="gold")
    + entity("trigger_flagonly_multiple", scriptname="truck", spawnflags=1)
)


class Rules(VerifyTest):
    def broken(self, rules):
        found = self.finding(SCRIPT, "broken-rule", entities=ENTITIES, rules=rules)
        self.assert_worded(found, f"a.rules:{found['rule_line']}")
        return found

    def holds(self, rules):
        self.verified(SCRIPT, entities=ENTITIES, rules=rules)

    def test_never_blames_the_line_that_makes_it_true(self):
        found = self.broken("# gold first\nnever globalaccum 0 == 1 and played allies steal gold\n")
        self.assertEqual((found["rule_line"], len(found["events"].splitlines())), (2, 2))
        self.assertEqual(
            self.broken("never globalaccum 0 == 1\n")["line"], self.line_of("globalaccum 0 set 1")
        )
        self.holds("never globalaccum 0 == 2\n")

    def test_a_counter_that_a_rule_compares_may_rise_for_ever(self):
        script = block("game_manager", SPAWN) + block("lever", handler("activate", "accum 0 inc 2"))
        self.verified(script, rules="never accum lever 0 == 7\n")
        self.verified(script, rules="never accum lever 0 bit 0\n")
        self.finding(script, "broken-rule", rules="never accum lever 0 == 8\n")

    def test_always(self):
        self.holds("let open = globalaccum 0 == 1\nalways open == (gate is destroyed)\n")
        self.broken("always winner axis\n")

    def test_never_while(self):
        self.broken("never played allies steal gold while gate is not destroyed\n")
        self.holds('never announced "The gate*" while gate is not destroyed\n')

    def test_at_the_end_includes_the_time_limit(self):
        self.holds("at end (winner allies) == (gold is secured)\n")
        found = self.broken("at the end winner allies or gate is not destroyed\n")
        self.assertEqual(self.replay(found)["reason"], "timelimit")

    def test_possible(self):
        self.holds("possible winner allies and gate is not destroyed\n")
        self.assertEqual(self.broken("possible winner draw\n")["events"], "")

    def test_whenever_is_exact_to_the_frame(self):
        self.holds('whenever ran gate death then announced "The gate*" within 2050\n')
        self.broken('whenever ran gate death then announced "The gate*" within 2000\n')
        self.holds("whenever gate is destroyed then gate is removed within 100\n")
        self.broken("whenever gate is destroyed then gate is removed within 50\n")

    def test_an_assumption_rules_an_order_out(self):
        rule = "never gold is carried and gate is not destroyed\n"
        self.broken(rule)
        self.holds("assume allies steal gold only after gate is destroyed\n" + rule)

    def test_a_barred_play_takes_its_like_with_it(self):
        self.holds("assume never allies destroy gate\nnever played allies plant gate\n")

    def test_a_goal_takes_several_deliveries(self):
        script = (
            block("game_manager", SPAWN)
            + block("gold", handler("trigger stolen"))
            + block(
                "truck",
                handler("death", "globalaccum 0 bitset 0", "trigger self second"),
                handler("trigger second", "accum 0 trigger_if_equal 1 truck full", "accum 0 set 1"),
                handler("trigger full", "globalaccum 0 bitset 1"),
            )
        )
        rule = "never globalaccum 0 bit 1\n"
        self.verified(script, rules=rule)
        found = self.finding(
            script, "broken-rule", rules="assume truck takes two deliveries\n" + rule
        )
        self.assertEqual(self.replay(found)["globalaccums"][0], 3)

    def test_the_header_names_the_script_and_its_settings(self):
        self.write("maps/a.script", block("game_manager", WIN))
        self.write("maps/a.rules", "script a.script\nset timelimit 10\nat end winner axis\n")
        self.etscript("verify", "maps/a.rules")

    def test_files_as_people_save_them(self):
        plain = "let open = globalaccum 0 == 1\nnever open and gold is carried\n"
        expected = self.broken(plain)["events"]
        for saved in (
            b"\xef\xbb\xbf" + plain.replace("\n", "\r\n").encode(),
            plain.upper().replace(" ", "\t").encode(),
            b"\n# caf\xe9\n\n" + plain.strip().encode(),
        ):
            self.assertEqual(self.broken(saved)["events"], expected)

    def test_malformed_rules(self):
        for line, *facts in [
            ("nevr winner axis", "never"),
            ("1:00 allies destroy gate",),
            ("never time > 5:00", "whenever"),
            ("never winner axis while running", "while"),
            ("whenever winner axis then running", "within"),
            ("whenever winner axis then running within soon", "90s"),
            ("assume allies steal gold", "only after"),
            ("assume allies rob gold only if running", "rob"),
            ("assume allies steal gold every 0", 0),
            ("assume truck takes 99 deliveries", 1, 30),
            ("assume gate death", "may happen"),
            ("ignore everything", "lost-ending"),
            ("never gaet is destroyed", "gate"),
            ("assume allies steal glod only if running", "gold"),
            ("assume bell trigger rign may happen", "ring"),
        ]:
            with self.subTest(line):
                result = self.verify(SCRIPT, entities=ENTITIES, rules=f"# one\n{line}\n", status=2)
                problem = result.record("diagnostic")
                self.assertEqual((problem["file"], problem["line"]), ("a.rules", 2))
                self.assert_names(problem["message"], *facts)
                self.assert_pinned(told(problem))

    def test_too_many_rules(self):
        result = self.verify(SCRIPT, rules="always running\n" * 1001, status=2)
        self.assert_pinned(told(result.record("diagnostic")), 1000)


if __name__ == "__main__":
    main()
