"""`etscript run`: the timeline, the result, and every kind of line in an event log."""

import re

from harness import CliTest, main, told
from sample import WIN, line_of, write_map


def block(name, **handlers):
    """A block whose handlers are given as trigger_go="wait 50; wm_endround"."""
    text = f"{name}\n{{\n"
    for header, lines in handlers.items():
        text += header.replace("_", " ", 1) + "\n{\n" + lines.replace("; ", "\n") + "\n}\n"
    return text + "}\n"


class RunTest(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def play(self, log, *options, status=0):
        return self.etscript("run", "town.script", "-", *options, stdin=log, status=status)

    def result(self, log, *options):
        return self.play(log, "--json", *options).record("result")

    def accums(self, log, *options):
        return {a["entity"]: a["value"] for a in self.result(log, *options)["accums"]}

    def alerts(self, log):
        """The lines of the story that are marked with `!`."""
        return re.findall(r"^ *[\d:.]+ ! (.*)", self.play(log).out, re.MULTILINE)

    def use_script(self, text):
        self.write("town.script", text)
        (self.folder / "town.ent").unlink(missing_ok=True)


class Story(RunTest):
    def test_it_says_who_won_when_and_by_which_lines(self):
        text = self.play(WIN).out
        self.assertIn(' 0:30.000   "The gate has fallen!"\n', text)
        outcome, winner, ending = text.splitlines()[-3:]
        self.assert_names(outcome, "Allies", "1:01.550")
        self.assert_names(winner, line_of("wm_setwinner 1"), "game_manager trigger finish")
        self.assert_names(ending, line_of("wm_endround"))
        self.assert_pinned(text)

    def test_a_log_alone_is_about_the_script_beside_it(self):
        self.write("town.events", WIN)
        result = self.etscript("run", "town.events", "--json").record("result")
        self.assertEqual(result["winner"], "allies")
        answer = self.etscript("why", "town.events", "winner allies", "--json").record("answer")
        self.assertTrue(answer["holds"])

    def test_the_result_record(self):
        *_, result = self.play(WIN, "--json").records()
        self.assertEqual((result["reason"], result["winner"]), ("script", "allies"))
        self.assertEqual(result["globalaccums"], [5] + [0] * 9)
        self.assertIn({"number": 1, "team": "allies", "status": 1}, result["objectives"])
        self.assertEqual(result["respawn_ms"], {"axis": 20000, "allies": 30000})

    def test_a_lost_ending_is_told_with_its_line_and_cause(self):
        log = WIN + "+1s game_manager trigger cheer"
        (alert,) = self.alerts(log)
        lost = "game_manager trigger finish", line_of("wait 1500"), "wm_endround"
        self.assert_pinned(alert, *lost, "game_manager trigger cheer", line_of("trigger cheer"))
        result = self.result(log)
        self.assertEqual((result["ms"], result["reason"]), (600000, "timelimit"))
        self.assert_pinned(self.play(log).out.split("\n\n")[-1], "10:00")

    def test_a_loop_of_sounds_is_no_news(self):
        self.use_script(
            block("game_manager", spawn="wm_set_round_timelimit 5")
            + block(
                "rain",
                spawn="trigger self drip",
                trigger_drip="playsound drip.wav; wait 500; trigger self drip",
                trigger_stop="wait 50",
            )
        )
        log = "1:00.100 rain trigger stop"
        self.assertEqual(self.alerts(log), [])
        self.assertLess(len(self.play(log).out.splitlines()), 10)

    def test_repeated_lines_are_counted(self):
        self.assert_pinned(self.play("+1s cart trigger push\n" * 100).out, 99, "1:40")

    def test_a_trace_has_lines_and_accum_changes(self):
        text = self.play(WIN, "--trace").out
        self.assertRegex(text, rf" {line_of('inc 5')}: globalaccum 0 inc 5\n.*0: 0 -> 5\n")

    def test_a_refusal_names_the_line_that_would_lift_it(self):
        (alert,) = self.alerts("10s allies steal gold")
        self.assert_pinned(alert, line_of("setstate gold default"), "gate death")

    def test_guessed_classes_are_printed_and_can_be_corrected(self):
        self.assertIn("class gate explosive", self.play("5s allies destroy gate", "--no-map").out)
        log = "class gate constructible axis\n5s allies destroy gate\n+5s axis build gate"
        result = self.play(log, "--no-map", "--json")
        self.assertEqual(result.records("refused"), [])
        self.assertIn("constructible", [guess["class"] for guess in result.records("guess")])

    def test_a_round_without_a_time_limit_is_told_as_far_as_anything_is_new(self):
        self.use_script(
            block(
                "a",
                spawn="trigger self tick",
                trigger_tick='wm_announce "tick"; wait 950; trigger self tick',
            )
            + block("b", spawn='wait 60000; wm_announce "late"')
        )
        text = self.play("").out
        self.assert_pinned(text, '"late"', "wm_set_round_timelimit")
        self.assert_names(text.splitlines()[-1], "1:00.050")

    def test_a_late_ending_is_found_without_a_time_limit(self):
        self.use_script(block("game_manager", spawn="wait 3000000; wm_endround"))
        self.assertEqual(self.result("")["ms"], 3000050)

    def test_a_draw_suspends_the_time_limit(self):
        self.use_script(block("game_manager", spawn="wm_set_round_timelimit 1; wm_setwinner -1"))
        result = self.result("")
        self.assertEqual((result["reason"], result["winner"]), ("running", "draw"))
        self.assert_pinned(self.play("").out.split("\n\n")[-1], 6)

    def test_a_fatal_error_shows_the_chain_of_triggers(self):
        caller = block("a", death="trigger b go")
        self.use_script(caller + block("b", trigger_go="accum 0 random 0"))
        text = self.play("5s a death", status=1).out
        self.assertRegex(text, r"town.script:12:\d+: error: ")
        self.assertRegex(text, r"\b5\b.* a death: trigger b go")
        self.assert_names(text.splitlines()[-1], "0:05")
        self.assert_pinned(text)

    def test_a_script_that_does_not_load_shows_all_its_errors(self):
        self.use_script(block("a", spawn="wiat 5") + block("b", spwan="wait 5"))
        run = self.play("", "--json", status=1)
        self.assertEqual([error["line"] for error in run.records("diagnostic")], [5, 10])
        self.assertEqual((run.records()[-1]["ms"], run.records()[-1]["reason"]), (0, "error"))

    def test_a_winner_that_came_too_late_is_named(self):
        start = "wm_set_round_timelimit 1; wm_setwinner 0"
        self.use_script(block("game_manager", spawn=start, death="wait 3000; wm_setwinner 1"))
        (alert,) = self.alerts("58s game_manager death")
        self.assert_pinned(alert, "game_manager death", 10, "wm_setwinner 1")
        self.assertEqual(self.alerts("50s game_manager death"), [])

    def test_an_ending_is_lost_only_if_no_test_would_have_stopped_it(self):
        self.use_script(block("a", death="wait 3000; accum 0 abort_if_equal 0; wm_endround",
                              trigger_arm="accum 0 set 1", trigger_other="wait 100"))
        log = "5s a death\n6s a trigger other"
        (harmless,), (grave,) = self.alerts(log), self.alerts("1s a trigger arm\n" + log)
        self.assertNotIn("wm_endround", harmless)
        self.assert_pinned(harmless, "a death", "a trigger other")
        self.assert_pinned(grave, "wm_endround")

    def test_of_a_ladder_of_calls_only_one_that_is_due_can_be_lost(self):
        ladder = "wait 3000; accum 0 trigger_if_equal 2 b win; trigger b win"
        for lines, armed, is_lost in ((2, "1", False), (2, "2", True), (3, "1", True)):
            death = "; ".join(ladder.split("; ")[:lines])
            self.use_script(block("a", spawn=f"accum 0 set {armed}", death=death, pain="wait 100")
                            + block("b", trigger_win="wm_endround"))
            text = "\n".join(self.alerts("5s a death\n6s a pain"))
            self.assertEqual("wm_endround" in text, is_lost, text)

    def test_the_other_branches_of_a_choice_are_no_loss(self):
        choice = "accum 0 trigger_if_equal 0 a leg; accum 0 trigger_if_equal 1 a win"
        self.use_script(block("a", death=choice, trigger_leg="wait 99", trigger_win="wm_endround"))
        self.assertEqual(self.alerts("5s a death"), [])

    def test_a_countdown_that_is_called_off_is_no_lost_ending(self):
        self.use_script(block("a", death="wait 60000; wm_endround", trigger_stop="wait 100"))
        (alert,) = self.alerts("5s a death\n6s a trigger stop")
        self.assertNotIn("wm_endround", alert)
        self.assert_pinned(alert, "a death", "a trigger stop")

    def test_a_discard_that_loses_no_line_is_no_news(self):
        self.use_script(block("a", trigger_one="wait 5000", trigger_two="wait 5000"))
        self.assertEqual(self.alerts("1s a trigger one\n2s a trigger two"), [])

    def test_a_loop_that_stops_itself_is_no_news_but_a_lost_call_is(self):
        handlers = dict(trigger_stop="wait 500", trigger_leg="wait 100; trigger self next")
        lost = "trigger self stop; trigger self leg"
        self.use_script(block("a", **handlers, trigger_next=lost))
        self.assertEqual(self.alerts("1s a trigger leg"), [])
        self.use_script(block("a", **handlers, trigger_next="print done", death=lost))
        (alert,) = self.alerts("1s a death")
        self.assert_pinned(alert, "a death")

    def test_a_newcomer_is_told_what_would_work(self):
        for log, advice in {
            "5s allies escort cart for 1m": "zone",
            "5s allies steal documents": "gold",
            "5s allies build bridge": "etscript objectives",
            "5s allies explode gate": "plant, defuse, destroy",
            "30 allies destroy gate": "30s",
            "set g_userTimeLimt 5": "g_userTimeLimit",
        }.items():
            with self.subTest(log):
                result = self.play(log)
                lines = (result.out + result.err).splitlines()
                self.assert_pinned("\n".join(line for line in lines if advice in line), advice)

    def test_control_bytes_do_not_reach_the_terminal(self):
        self.use_script(block('"\x1b[2J"', spawn='wm_announce "\x1b[2J"'))
        text = self.play("1s \x1b[1J death", "--trace").out
        self.assertNotIn("\x1b", text)
        self.assertIn("\\x1b[2J spawn", text)
        self.assertIn("1s \\x1b[1J death", text)


class Lines(RunTest):
    def test_forms_of_time(self):
        for time in ("90250", "1:30.25", "90.25s", "90250ms", "+90.25S"):
            with self.subTest(time):
                run = self.play(f"{time} gate death", "--json")
                self.assertEqual(run.record("announce")["ms"], 90250)

    def test_a_log_as_windows_saves_it(self):
        log = b"\xef\xbb\xbf# caf\xe9\r\n\r\n" + WIN.upper().replace(" ", "\t").encode()
        self.assertEqual(self.result(log.replace(b"\n", b" // note\r\n")), self.result(WIN))

    def test_utf16_without_its_byte_order_mark_is_named(self):
        self.assert_pinned(self.play(WIN.encode("utf-16-le"), status=2).err, "UTF-16")

    def test_the_command_line_outranks_the_header(self):
        self.write("logs/a.events", "script ..\\town.script\nset g_userTimeLimit 2\n")
        for options, minutes in [([], 2), (["--set", "G_USERTIMELIMIT=3"], 3)]:
            run = self.etscript("run", "logs/a.events", "--json", *options)
            self.assertEqual(run.record("result")["timelimit"], minutes)

    def test_each_case_starts_afresh_with_its_own_header(self):
        log = "case one\nset g_userTimeLimit 2\n1s cart trigger push\ncase two\n"
        results = self.play(log, "--json").records("result")
        self.assertEqual([(r["timelimit"], len(r["accums"])) for r in results], [(2, 1), (10, 0)])

    def test_until_stops_delivery(self):
        self.assertEqual(self.accums("+1s cart trigger push\n" * 9, "--until", "3s"), {"cart": 3})

    def test_the_seed_is_1_and_a_draw_line_outranks_it(self):
        capture = "5s allies capture flag\n"
        self.assertEqual(self.accums(capture), self.accums("random 1\n" + capture))
        self.assertNotEqual(self.accums(capture), self.accums("random 2\n" + capture))
        self.assertEqual(self.accums("1s draw 1123\n" + capture), {"flag": 123})
        self.assertEqual(self.accums(capture + "5s draw 7"), self.accums(capture))

    def test_a_draw_reaches_spawning_and_the_frame_at_its_time(self):
        self.use_script(
            block("a", spawn="accum 0 random 100")
            + block("b", spawn="wait 950; accum 0 random 100")
        )
        self.assertEqual(self.accums("0 draw 11\n1000 draw 22", "--random=min"), {"a": 11, "b": 22})

    def test_an_escort_is_a_touch_after_every_frame(self):
        touches = "".join(f"{ms} allies enter zone\n" for ms in range(5000, 15000, 50))
        self.assertEqual(self.accums(touches), {"cart": 20})
        self.assertEqual(self.accums("5s allies escort zone for 10s"), {"cart": 20})

    def test_a_relative_time_follows_an_escort_and_an_absolute_one_falls_within_it(self):
        for log, ms in [
            ("5s allies escort zone for 10s\n+1s gate death", 16000),
            ("5s allies escort zone for 10s\n6s gate death", 6000),
            ("5s allies escort zone until accum cart 0 == 3\n+1s gate death", 7000),
            ("5s wait until time >= 8s\n+0 gate death", 8000),
        ]:
            with self.subTest(log):
                self.assertEqual(self.play(log, "--json").record("announce")["ms"], ms)

    def test_an_escort_that_gets_nowhere_says_so(self):
        (alert,) = self.alerts("5s axis escort zone for 1m")
        self.assert_pinned(alert, "zone")
        run = self.play("5s allies escort zone until gate is destroyed", "--json")
        warning = told(run.record("diagnostic"))
        self.assert_pinned(warning, "10:00", "gate is destroyed", "[missed-time]")

    def test_last_man_standing(self):
        self.use_script(block("game_manager", spawn="wm_set_round_timelimit 3"))
        for log, outcome in [
            ("5s axis wiped out", ("allies", "wipeout")),
            ("5s axis first blood", ("axis", "timelimit")),
            ("5s axis first blood\n6s survivors allies 3 axis 2", ("allies", "timelimit")),
            ("", ("draw", "running")),
        ]:
            with self.subTest(log):
                result = self.result("set g_gametype 5\n" + log)
                self.assertEqual((result["winner"], result["reason"]), outcome)

    def test_typos_are_warnings_with_the_nearest_name(self):
        for line, advice in [
            ("gaet death", "gate"),
            ("gate deth", "death"),
            ("cart trigger psuh", "trigger push"),
            ("go trigger push", "cart"),
            ("cart push", "cart trigger push"),
            ("destroy allies gate", "allies destroy gate"),
            ("allies gate destroy", "allies destroy gate"),
            ("destroy gate", "allies destroy gate"),
            ("allies destory gate", "destroy"),
            ("allied destroy gate", "allies"),
            ("allies destroy gat", "gate"),
            ("allies build flag", "capture"),
            ("allies secure gold truk", "truck"),
            ("expcet winner axis", "expect"),
        ]:
            with self.subTest(line):
                warning = self.play(f"\n5s {line}", "--json").record("diagnostic")
                self.assertEqual((warning["line"], warning["severity"]), (2, "warning"))
                self.assert_pinned(told(warning), advice)

    def test_a_malformed_log_gets_its_line_and_the_cause(self):
        for line, *facts in [
            ("gate death", "gate"),
            ("1:75 gate death", "1:75"),
            ("99999999999 gate death", "99999999999"),
            ("30 gate death", "0:00.030"),
            ("9s",),
            ("9s gate",),
            ("9s allies steal",),
            ("9s allies steal gold now", "now"),
            ("9s allies damage gate 0", 1, 1000000),
            ("9s allies escort zone", "until"),
            ("9s draw -1", -1),
            ('9s gate trigger "x',),
            ("end gate death", "end"),
            ("set sv_fps 40", "set", 1),
            ("+ 5s gate death", "+5s"),
            ("scirpt a.script", "script"),
            ("case late", "case", 1),
        ]:
            with self.subTest(line):
                run = self.play(f"5s gate death\n{line}\n", status=2)
                self.assertRegex(run.err, r"^[^:]+:2:\d+: error: ")
                self.assertEqual(run.codes(), ["malformed-log"])
                self.assert_names(run.err.splitlines()[0].split(": error: ")[1], *facts)
                self.assert_pinned(run.err)
                self.assertEqual(run.out, "")

    def test_a_failed_expectation_is_the_scripts_fault(self):
        error = self.play("end expect winner allies", "--json", status=1).record("diagnostic")
        self.assert_pinned(told(error), "axis", "[failed-expectation]")


if __name__ == "__main__":
    main()
