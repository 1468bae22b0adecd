"""`etscript dap`, the debugger."""

from dap_client import DebugSession
from harness import CliTest, main, package
from road import ENTITIES, SCRIPT, STUCK, WON, line_of, write_road

PUSH = line_of("trigger truck push")
DRIVE = line_of("trigger self drive")
COUNT = line_of("accum 3 inc 1")


class DapTest(CliTest):
    def open(self, **abilities):
        self.debug = DebugSession(self.folder, **abilities)
        self.addCleanup(lambda session: self.assertEqual(session.close(), 0), self.debug)

    def break_at(self, *points):
        points = [each if isinstance(each, dict) else {"line": each} for each in points]
        source = {"path": str(self.folder / "road.script")}
        return self.debug.ask("setBreakpoints", source=source, breakpoints=points)["breakpoints"]

    def start(self, events, *points, filters=("fatal",), **options):
        write_road(self, events)
        self.open()
        self.debug.ask("launch", script="road.script", events="road.events", **options)
        self.break_at(*points)
        self.debug.ask("setExceptionBreakpoints", filters=filters)
        return self.debug.go("configurationDone")

    def assert_moves(self, *moves):
        for command, line in moves:
            self.debug.go(command)
            self.assertEqual(self.debug.lines()[0], line, command)


class Breakpoints(DapTest):
    def test_without_any_the_round_runs_to_its_end(self):
        self.assertEqual(self.start(WON), "terminated")
        output = [each["body"]["output"] for each in self.debug.events if each["event"] == "output"]
        self.assert_pinned("".join(output), "allies destroy safe", "Allies win")

    def test_the_chain_of_triggers_is_the_call_stack(self):
        self.assertEqual(self.start(WON, line_of("accum 1 bitset 2")), "breakpoint")
        self.assertEqual(self.debug.lines(), [line_of("accum 1 bitset 2"), DRIVE, PUSH])
        names = [frame["name"] for frame in self.debug.frames()]
        self.assertEqual(names, ["truck trigger drive", "truck trigger push", "pusher activate"])

    def test_one_on_a_header_goes_to_its_first_line_also_before_the_launch(self):
        write_road(self, WON)
        self.open()
        points = self.break_at(line_of("trigger arrived"), line_of("pusher"))
        self.assertEqual([each["verified"] for each in points], [True, False])
        self.debug.ask("configurationDone")
        self.debug.ask("launch", events="road.events")
        self.assertEqual(self.debug.lines()[0], line_of("accum 1 bitreset 2"))

    def test_a_condition(self):
        for condition in "accum truck 3 == 2", "accum 3 == 2", "ran truck trigger leg2":
            with self.subTest(condition):
                self.start(WON, {"line": COUNT, "condition": condition})
                self.assertEqual(self.debug.value("time"), "0:13")
                self.assertEqual(self.debug.go("continue"), "terminated")
        (point,) = self.break_at({"line": COUNT, "condition": "accum trukc 3"})
        self.assertFalse(point["verified"])
        self.assert_pinned(point["message"], "truck")

    def test_a_change_of_an_accum(self):
        self.start(WON, DRIVE)
        data = self.debug.ask(
            "dataBreakpointInfo", variablesReference=self.debug.scope(), name="accum 3"
        )
        self.debug.ask("setDataBreakpoints", breakpoints=[{"dataId": data["dataId"]}])
        for command, value in ("continue", "1"), ("continue", "2"), ("reverseContinue", "1"):
            self.assertEqual(self.debug.go(command), "data breakpoint")
            self.assertEqual((self.debug.lines()[0], self.debug.value("accum 3")), (COUNT, value))

    def test_a_discard(self):
        events = WON + "0:20 axis build barrier\n0:21 allies destroy barrier\n"
        self.assertEqual(self.start(events, filters=["discard"]), "exception")
        self.assert_pinned(self.debug.stop["text"], "game_manager trigger win", "discarded")
        self.assertEqual(self.debug.lines()[0], line_of("wait 100"))

    def test_a_fatal_error(self):
        self.write("a.script", "gate {\ndeath {\ntrigger self x\n}\ntrigger x {\nwait\n} }")
        self.write("a.events", "5s gate death")
        self.open()
        self.debug.ask("launch", script="a.script", events="a.events")
        self.assertEqual(self.debug.go("configurationDone"), "exception")
        self.assertEqual(self.debug.lines(), [6, 3])
        self.assert_pinned(self.debug.ask("exceptionInfo", threadId=1)["description"], "wait")
        self.assertEqual(self.debug.go("continue"), "terminated")

    def test_a_failed_expectation_stops_in_the_log(self):
        self.start(STUCK + "0:30 expect winner allies\n", filters=["expectation"])
        (frame,) = self.debug.frames()
        self.assertEqual((frame["source"]["name"], frame["line"]), ("road.events", 4))


class Steps(DapTest):
    def test_in_over_and_out(self):
        self.start(WON, PUSH)
        self.assert_moves(
            ("stepIn", DRIVE - 1),
            ("next", DRIVE),
            ("stepIn", line_of("trigger self look_ahead")),
            ("stepIn", line_of("accum 1 bitreset 1")),
            ("stepOut", line_of("accum 1 abort_if_bitset 1")),
            ("stepBack", line_of("trigger self look_ahead")),
            ("next", line_of("accum 1 abort_if_bitset 1")),
        )

    def test_over_a_wait_and_back(self):
        self.start(WON, line_of("wait 1500"))
        self.assert_moves(("next", line_of("wm_endround")))
        self.assertEqual(self.debug.value("time"), "0:21.550")
        self.assert_moves(("stepBack", line_of("wait 1500")), ("stepBack", line_of("winner 1")))
        self.assertEqual(self.debug.value("winner allies"), "false")

    def test_backwards_from_the_end_to_a_breakpoint_and_to_the_start(self):
        self.assertEqual(self.start(WON, stopAtEnd=True), "pause")
        self.assert_moves(("stepBack", line_of("wm_endround")))
        self.break_at(PUSH)
        self.assertEqual(self.debug.go("reverseContinue"), "breakpoint")
        self.assertEqual(self.debug.value("accum truck 3"), "0")
        self.assertEqual(self.debug.go("reverseContinue"), "entry")
        self.assertEqual(self.debug.lines(), [line_of("wm_set_round_timelimit")])

    def test_a_waiting_handler_is_a_thread(self):
        self.start("0:10 allies enter pusher\n+500 axis build barrier\n", line_of("truck block"))
        _, truck = self.debug.ask("threads")["threads"]
        self.assert_pinned(truck["name"], "truck trigger leg0")
        self.assertEqual(self.debug.lines(truck["id"]), [line_of("gotomarker stop0")])
        self.debug.go("next", truck["id"])
        self.assertEqual(self.debug.lines(), [line_of("trigger self arrived")])


class Views(DapTest):
    def test_accums_have_their_names_and_bits(self):
        self.start(STUCK, {"line": line_of("accum 1 abort_if_bitset 1"), "condition": "time > 15s"})
        accums = self.debug.variables(self.debug.scope())
        self.assertEqual([each["name"][:7] for each in accums], [f"accum {n}" for n in range(10)])
        self.assertEqual([each["value"].split()[0] for each in accums[:4]], ["0", "3", "0", "2"])
        shown = [*accums[1:4], *self.debug.variables(accums[1]["variablesReference"])]
        shown += [each for n in (2, 3) for each in self.debug.variables(self.debug.scope(n))]
        text = "\n".join(f"{each['name']}: {each['value']}" for each in shown)
        self.assert_pinned(text, "place on the road", "the barrier stands", "0:20.000")

    def test_a_play_in_the_console_changes_what_follows(self):
        self.start(STUCK + "+5s expect time == 25s\n", {"line": PUSH, "condition": "time > 15s"})
        self.assert_pinned(self.debug.value("allies destroy barrier", "repl"), "0:20.000")
        self.debug.value("+1s allies enter pusher", "repl")
        self.break_at(line_of("setstate safe_zone default"))
        self.assertEqual(self.debug.go("continue"), "breakpoint")
        self.assertEqual(self.debug.value("time"), "0:22")
        self.debug.go("continue")
        self.assertIn({"exitCode": 0}, [each.get("body") for each in self.debug.events])

    def test_what_the_console_cannot_do_changes_nothing(self):
        self.start(STUCK, PUSH)
        for typed in "allies destroy safe", "1s axis build barrier", "trukc is visible", "hello":
            with self.subTest(typed):
                response = self.debug.respond("evaluate", expression=typed, context="repl")
                self.assertFalse(response["success"])
                self.assert_pinned(response["message"])
        self.assertEqual(self.debug.go("continue"), "breakpoint")
        self.assert_pinned(self.debug.value("why accum truck 1 bit 0", "repl"), "build barrier")

    def test_why_answers_as_of_the_line_that_is_to_run(self):
        self.start(WON, line_of("wm_setwinner 1"))
        answer = self.debug.value("why winner allies", "repl")
        self.assert_pinned(answer, "does not hold", "has not yet run")
        self.debug.go("next")
        self.assertIn("It holds", self.debug.value("why winner allies", "repl"))
        self.assertIn("It holds", self.debug.value("why accum 9 == 0", "repl"))

    def test_a_script_in_a_package_and_lines_from_0(self):
        self.write("road.pk3", package({"maps/road.script": SCRIPT, "maps/road.ent": ENTITIES}))
        self.open(linesStartAt1=False)
        self.debug.ask("launch", script="road.pk3", stopOnEntry=True)
        self.assertEqual(self.debug.go("configurationDone"), "entry")
        (frame,) = self.debug.frames()
        self.assertEqual(frame["line"], line_of("wm_set_round_timelimit") - 1)
        self.assertEqual(self.debug.ask("source", **frame["source"])["content"], SCRIPT)

    def test_requests_that_cannot_be_served(self):
        self.open()
        for command, arguments in [
            ("stackTrace", {}),
            ("launch", {}),
            ("launch", {"script": "none.script"}),
            ("goto", {}),
        ]:
            with self.subTest(f"{command} {arguments}"):
                response = self.debug.respond(command, **arguments)
                self.assertFalse(response["success"])
                self.assert_pinned(response["message"])


if __name__ == "__main__":
    main()
