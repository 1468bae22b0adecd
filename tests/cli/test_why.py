"""`etscript why`, and its short answer to a failed expectation or a refused play."""

import sample
from harness import CliTest, main
from road import SCRIPT, STUCK, WON, line_of, write_road

CRATES = """
game_manager
{
    spawn
    {
        wm_set_round_timelimit 5
        accum 0 set 0
    }
    trigger count
    {
        accum 0 inc 1
        accum 0 abort_if_less_than 3
        wm_setwinner 1
        wm_endround
    }
}
crate
{
    trigger taken
    {
        trigger game_manager count
    }
}
"""


class WhyTest(CliTest):
    def why(self, script, condition, *options, holds):
        """The text of the answer, and the lines of script and log that it names."""
        arguments = ["why", script, script.replace("script", "events"), condition, *options]
        result = self.etscript(*arguments, "--json")
        self.answer = result.records()[-1]
        self.assertEqual((self.answer["type"], self.answer["holds"]), ("answer", holds))
        causes = result.records("cause")
        self.assertEqual([each["ms"] for each in causes], sorted(each["ms"] for each in causes))
        self.lines = {each["line"] for each in causes if "line" in each}
        self.log_lines = {each["log_line"] for each in causes if "log_line" in each}
        text = self.etscript(*arguments).out
        self.assertLessEqual(text.count("\n"), 15)
        return text

    def on_road(self, events, condition, *options, holds):
        write_road(self, events)
        return self.why("road.script", condition, *options, holds=holds)


class ItHolds(WhyTest):
    def test_the_chain_goes_back_to_the_play(self):
        self.assert_pinned(self.on_road(WON, "ended by script", holds=True), "allies destroy safe")
        chain = {line_of("trigger game_manager win"), line_of("wait 1500"), line_of("wm_endround")}
        self.assertEqual((self.lines, self.log_lines), (chain, {2}))

    def test_a_loop_is_told_once(self):
        self.assert_pinned(self.on_road(WON, "safe_zone is visible", "--at", "15s", holds=True))
        self.assertIn(line_of("setstate safe_zone default"), self.lines)
        self.assertEqual(self.log_lines, {1})

    def test_an_object_that_is_hidden_before_it_appears(self):
        sample.write_map(self)
        self.write("town.events", "")
        self.why("town.script", "gold is invisible", "--at", "5s", holds=True)
        self.assertIn(sample.line_of("setstate gold invisible"), self.lines)

    def test_a_bit(self):
        self.on_road(STUCK, "accum truck 1 bit 0", holds=True)
        self.assertIn(line_of("accum 1 bitset 0"), self.lines)
        self.assertEqual(self.log_lines, {1})

    def test_dynamite_leads_back_to_whoever_planted_it(self):
        text = self.on_road(WON.replace("destroy", "plant"), "winner allies", holds=True)
        self.assert_pinned(text, "allies plant safe", "0:50.000")

    def test_each_play_that_a_counter_needed(self):
        self.write("a.script", CRATES)
        self.write("a.events", "+5s crate trigger taken\n" * 3)
        self.why("a.script", "winner allies", holds=True)
        self.assertEqual(self.log_lines, {1, 2, 3})

    def test_something_that_has_not_happened(self):
        self.on_road(STUCK, "not ran truck trigger home", holds=True)
        self.assertIn(line_of("accum 1 abort_if_bitset 1"), self.lines)


class ItDoesNot(WhyTest):
    def test_a_stuck_truck_is_followed_to_its_barrier(self):
        text = self.on_road(STUCK, "ran truck trigger leg2", holds=False)
        self.assert_pinned(text, "axis build barrier", "barrier stands", "destroy barrier")
        named = "accum 1 abort_if_bitset 1", "accum 1 abort_if_not_bitset 0", "accum 1 bitset 0"
        self.assertLessEqual({line_of(each) for each in named}, self.lines)

    def test_the_further_plays_do_make_it_hold(self):
        self.on_road(STUCK, "winner allies", holds=False)
        plays = [line.split(None, 1)[1] for line in self.answer["events"].splitlines()]
        self.assertEqual(plays[:-1], ["allies destroy barrier", "allies enter pusher"])
        self.on_road(STUCK + self.answer["events"], "winner allies", holds=True)

    def test_a_discarded_handler_and_what_discarded_it(self):
        events = WON + "0:20 axis build barrier\n0:21 allies destroy barrier\n"
        text = self.on_road(events, "ended by script", holds=False)
        self.assert_pinned(text, "game_manager trigger news", "no plays")
        self.assertLessEqual({line_of("wait 1500"), line_of("wait 100")}, self.lines)
        self.assertEqual(self.log_lines, {2, 4})

    def test_a_counter_has_every_write_with_its_play(self):
        self.write("a.script", CRATES)
        self.write("a.events", "+5s crate trigger taken\n" * 2)
        self.assert_pinned(self.why("a.script", "ended by script", holds=False), "accum 0 is 2")
        self.assertEqual(self.log_lines, {1, 2})
        self.assertLessEqual({6, 10, 11}, self.lines)

    def test_a_long_count_is_folded(self):
        self.write("a.script", CRATES.replace("less_than 3", "less_than 300"))
        self.write("a.events", "+1s crate trigger taken\n" * 200)
        self.assert_pinned(self.why("a.script", "winner allies", holds=False), "100 times")

    def test_a_hidden_entity(self):
        text = self.on_road(STUCK + "0:30 allies destroy safe\n", "safe is destroyed", holds=False)
        self.assert_pinned(text, "refused", "setstate safe_zone invisible")
        self.assertIn(line_of("accum 1 abort_if_bitset 1"), self.lines)

    def test_a_line_that_cannot_show_a_thing_is_not_named(self):
        self.write("a.script", "gate { death { setstate gold default\n} }")
        self.write(
            "a.ent",
            """
            { classname worldspawn }
            { classname script_mover scriptname gate model *1 }
            { classname team_CTF_redflag targetname gold }
            """,
        )
        self.write("a.events", "0:10 gate death\n")
        text = self.why("a.script", "gold is visible", "--at", "1:00", holds=False)
        self.assert_pinned(text, "alertentity gold")
        self.assertEqual(self.lines, set())

    def test_time_runs_out_during_a_wait(self):
        events = WON.replace("0:20", "9:59")
        self.assert_pinned(self.on_road(events, "ended by script", holds=False), "wait 1500")

    def test_a_slip_in_a_name(self):
        write_road(self, WON)
        self.write("road.script", SCRIPT.replace("game_manager win", "game_manager wim").encode())
        self.assert_pinned(self.why("road.script", "winner allies", holds=False), "wim", "win")

    def test_an_earlier_time(self):
        text = self.on_road(WON, "ended", "--at", "0:21", holds=False)
        self.assert_pinned(text, "still waiting", "0:21.550")

    def test_the_logs_own_definitions(self):
        self.on_road("let there = accum truck 3 == 3\n" + STUCK, "there", holds=False)
        self.assertIn("destroy barrier", self.answer["events"])

    def test_a_server_that_stops(self):
        self.write("a.script", "gate { death { trigger nobody\n} }")
        self.write("a.events", "0:10 gate death\n")
        self.assert_pinned(self.why("a.script", "winner allies", holds=False), "server stops")


WORKS = """
game_manager { spawn {
    wm_set_round_timelimit 5
    wm_setwinner 0
} }
wall {
    pain { wm_announce "ouch"
    }
    death { globalaccum 1 set 1
    }
}
dice { death {
    globalaccum 1 set 1 // once more
    accum 0 random 1000
    accum 0 abort_if_not_equal 777
    wm_announce "lucky"
} }
safe { death {
    accum 0 inc 1
    accum 0 abort_if_less_than 2
    wm_announce "twice"
}
    trigger shut {
        accum 0 set 0
    }
    trigger open {
        wm_setwinner 1
    }
}
post {
    built final { }
    decayed final { wm_announce "decayed"
    }
}
"""


class OnlyWhatIsSo(WhyTest):
    def on_works(self, events, condition, *options, holds=False):
        self.write("a.script", WORKS)
        self.write("a.events", events)
        return self.why("a.script", condition, *options, holds=holds)

    def test_a_winner_that_is_set_anew(self):
        self.assert_pinned(self.on_works("0:10 safe trigger open\n", "winner axis"), "undoes")

    def test_a_write_that_changes_nothing_is_no_cause(self):
        events = "0:10 allies destroy wall\n0:20 allies destroy dice\n"
        self.on_works(events, "globalaccum 1 == 1", holds=True)
        self.assertEqual(self.log_lines, {1})

    def test_the_part_that_no_line_helps_is_named(self):
        text = self.on_works("", "globalaccum 1 + globalaccum 2 == 1")
        self.assert_pinned(text, "help with `globalaccum 2`")

    def test_a_write_after_the_miss(self):
        events = "0:10 safe death\n0:20 safe trigger shut\n"
        self.assert_pinned(self.on_works(events, 'announced "twice"'), "then makes it 0")

    def test_the_play_that_a_handler_is_for(self):
        self.assert_pinned(self.on_works("", 'announced "ouch"'), "needs `allies damage wall 1`")
        self.assertIn("damage wall 100", self.answer["outlook"])
        self.assertIn("needs `allies start post`", self.on_works("", 'announced "decayed"'))

    def test_a_way_that_needs_luck(self):
        self.assert_pinned(self.on_works("", 'announced "lucky"'), "draw 777")

    def test_nothing_is_destroyed_after_its_death(self):
        self.assert_pinned(self.on_works("0:10 safe death\n", 'announced "twice"'), "ask again")
        self.assertFalse(self.answer.get("events"))

    def test_what_no_line_is_needed_for(self):
        text = self.on_works("", "ended by timelimit", "--at", "1:00")
        self.assert_pinned(text, "still running")
        write_road(self, WON)
        text = self.why("road.script", "played allies build barrier", holds=False)
        self.assert_pinned(text, "never")


class Calls(WhyTest):
    def test_a_condition_that_cannot_be_used(self):
        write_road(self, WON)
        for condition, fact in ("winner alies", "alies"), ("trukc is visible", "truck"):
            with self.subTest(condition):
                self.assert_unusable(["why", "road.script", "road.events", condition], fact)
        self.assert_unusable(["why", "road.script", "road.events", "winner", "allies"], "quotes")

    def test_each_case_has_its_answer(self):
        write_road(self, f'script road.script\ncase "a"\n{WON}case "b"\n{STUCK}')
        answers = self.etscript("why", "road.events", "winner allies", "--json").records("answer")
        self.assertEqual([each["holds"] for each in answers], [True, False])

    def test_a_failed_expectation_says_why(self):
        write_road(self, STUCK + "0:30 expect accum truck 3 == 3\n")
        self.assert_pinned(self.etscript("test", "road.events", status=1).out, "the barrier stands")
        causes = self.etscript("test", "road.events", "--json", status=1).records("cause")
        self.assertIn(len(causes), range(1, 6))

    def test_a_refused_play_says_why(self):
        write_road(self, STUCK + "0:30 allies destroy safe\n")
        self.assert_pinned(self.etscript("run", "road.script", "road.events").out, "stuck")


if __name__ == "__main__":
    main()
