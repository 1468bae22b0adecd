"""Tests what `new --from` writes for tables at the edges of what is allowed."""

from harness import main
from test_table import DEFENDED, FLAG, FLAG_OF_BOTH, GATE, ROUND, TRUCK, WALL, TableTest

ONE_MINUTE = "[round]\nminutes = 1\ndefender = axis\n"


class Edges(TableTest):
    def test_words_of_the_table_are_no_pattern_and_no_format(self):
        words = "<team> 100%s * it's"
        self.generate(f"{DEFENDED}summary = {words}\n{FLAG}"
                      + "".join(f"{key} = {words}\n" for key in ("title", "text", "spawn")))
        for name in "m.script", "m.ent", "m.objdata", "m.arena":
            self.assertIn(words.encode(), self.contents()[name])
        self.assert_sound()

    def test_a_title_may_start_with_the(self):
        self.generate(DEFENDED + GATE + "title = The Old Gate\n" + FLAG.replace("flag", "the_hill"))
        for words in b"destroyed the Old Gate!", b"taken the hill!":
            self.assertIn(words, self.contents()["m.script"])

    def test_the_tests_reach_every_handler(self):
        gold = "[gold]\nverb = secure\nteam = both\n"
        barrier = WALL + "team = axis\noptional = yes\nblocks = truck\n"
        self.generate(ROUND + GATE + gold + TRUCK + FLAG_OF_BOTH + barrier)
        coverage = self.etscript("test", "m", "--json").record("coverage")
        self.assertEqual(coverage["unreached"], [])

    def test_a_flag_that_wins_as_it_opens_ends_the_round_once(self):
        self.generate(DEFENDED + WALL + "team = both\n" + FLAG_OF_BOTH + "after = wall\n"
                      + GATE.replace("allies", "axis"))
        self.write("a.events", "0:05 axis build axis_wall\n0:10 allies capture flag\n"
                               "0:20 allies build allied_wall\n")
        texts = self.etscript("run", "m/m.script", "a.events", "--json").records("announce")
        self.assertEqual(sum("all their" in each["text"] for each in texts), 1)

    def test_no_weight_is_above_zero(self):
        self.generate(ROUND + WALL + "team = both\nweight = 0\n")
        self.assert_sound()

    def test_stray_dynamite_cannot_break_what_must_wait(self):
        self.generate(DEFENDED + FLAG + GATE + "after = flag\n")
        self.write("a.events", "0:10 expect refused allies damage gate 100\n")
        self.etscript("test", "m/m.script", "a.events")
        self.assert_sound()

    def test_eight_escorts_in_a_row_have_time_in_their_tests(self):
        self.generate(ONE_MINUTE + "[e0]\nverb = escort\n" + "".join(
            f"[e{n}]\nverb = escort\nafter = e{n - 1}\n" for n in range(1, 8)))
        self.etscript("test", "m")

    def test_seven_barriers(self):
        barrier = WALL + "team = axis\noptional = yes\nblocks = truck\n"
        self.generate(ONE_MINUTE + TRUCK
                      + "".join(barrier.replace("wall", f"wall{n}") for n in range(7)))
        self.assert_sound()


if __name__ == "__main__":
    main()
