"""Pauses in the story, the report, `import` and `match`. What the game does in one is recorded in
tests/conformance/pause.cases."""

from harness import main
from servers import ServerTest
from test_report import data_of
from verifying import block, entity, handler

SPAWN = handler("spawn", "wm_set_round_timelimit 10", "wm_set_defending_team 0", "wm_setwinner 0")
WIN = ("wm_setwinner 1", "wm_endround")
ENTITIES = (
    entity("worldspawn")
    + entity("script_multiplayer")
    + entity("func_explosive", targetname="gate", constructible_class=3)
    + entity("trigger_objective_info", scriptname="site", target="gate", track="g", spawnflags=1)
    + entity("team_WOLF_checkpoint", scriptname="flag")
)
TAKEN = 'legacy announce: "^7Taken"'


class PauseTest(ServerTest):
    def save(self, *on_capture, more=""):
        flag = block("flag", handler("trigger allied_capture", *on_capture))
        self.write_map("m", block("game_manager", SPAWN) + flag + more, ENTITIES)

    def replay(self, log, *options, status=0):
        return self.etscript("run", "m.script", "-", *options, stdin=log.encode(), status=status)


class Story(PauseTest):
    LOG = "1:00 pause\n2:50 unpause\n5:00 allies capture flag\n"

    def test_it_shows_both_clocks(self):
        self.save(*WIN)
        self.assert_pinned(self.replay(self.LOG).out, "5:00")
        result = self.replay(self.LOG, "--json").record("result")
        self.assertEqual(result["ms"] - result["clock_ms"], 120050)

    def test_a_log_without_a_pause_has_one_clock(self):
        self.save(*WIN)
        result = self.replay("5:00 allies capture flag\n", "--json").record("result")
        self.assertEqual(result.get("clock_ms", result["ms"]), result["ms"])

    def test_the_report_has_the_pause(self):
        self.save(*WIN)
        self.replay(self.LOG, "--report", "r.html")
        (pause,) = data_of(self.folder / "r.html")["views"][0]["pauses"]
        self.assertEqual(pause, {"ms": 60000, "end": 180050})

    def test_a_refusal_can_be_expected(self):
        self.save(*WIN)
        self.write("a.events", "script m.script\n5s expect refused unpause\n")
        self.etscript("test", "a.events")
        self.write("a.events", "script m.script\n5s expect refused pause\n")
        self.etscript("test", "a.events", status=1)

    def test_slips_are_explained(self):
        self.save(*WIN)
        for log, status in (
            ("1:00 axis pause", 2),
            ("1:00 unpause", 0),
            ("1:00 pause\n1:05 pause", 0),
            ("1:00 pause\n1:05 allies capture flag", 0),
        ):
            with self.subTest(log):
                result = self.replay(log + "\n", status=status)
                self.assert_pinned(result.out + result.err)


class WaitAhead(PauseTest):
    PAUSED = "1:00 allies capture flag\n1:05 pause\n2:00 unpause\n"

    def warnings(self, log):
        found = self.replay(log, "--json").records("diagnostic")
        return [each["message"] for each in found if each["code"] == "wait-ahead"]

    def test_a_wait_that_ends_the_round_early(self):
        self.save("wait 90000", *WIN)
        (message,) = self.warnings(self.PAUSED)
        self.assert_pinned(message, "clock")
        self.assert_pinned(self.replay(self.PAUSED).out, "wait-ahead")

    def test_a_wait_that_stands_for_a_fuse(self):
        gate = block("site", handler("dynamited", "wait 30000", "globalaccum 1 set 1"))
        self.save("wait 50", more=gate)
        (message,) = self.warnings("1:00 allies plant gate\n1:05 pause\n2:00 unpause\n")
        self.assert_pinned(message, "dynamite", "gate")

    def test_a_wait_that_opens_the_way_to_a_win(self):
        lines = ("wait 90000", "globalaccum 1 set 1")
        guard = "globalaccum 1 abort_if_equal 0"
        for then, count in ((WIN, 1), (["playsound bell"], 0)):
            self.save(*lines, more=block("site", handler("dynamited", guard, *then)))
            self.assertEqual(len(self.warnings(self.PAUSED)), count)

    def test_none_if_the_pause_spans_no_wait_or_only_words_follow(self):
        for lines in (("wait 1000", *WIN), ("wait 90000", 'wm_announce "Still here"')):
            self.save(*lines)
            self.assertEqual(self.warnings(self.PAUSED), [])


class Stopwatch(PauseTest):
    def half(self, lines, start):
        opening = [(0, "------- Game Initialization -------"), (0, "map: m")]
        opening += [(0, "gametype: Stopwatch")]
        warm_up = [*opening, (5000, "ShutdownGame:")]
        played = [(5000 + ms, text) for ms, text in opening + lines]
        return "".join(f"{start + ms:8} {text}\n" for ms, text in warm_up + played)

    def test_the_clock_decides_a_match_and_not_the_server_s_time(self):
        self.save('wm_announce "Taken"', *WIN)
        pause = [
            (60000, 'broadcast: print "^3Referee ^1PAUSED^3 the match^3!\\n"'),
            (170000, 'broadcast: print "^3Match is ^5UNPAUSED^3 ... resuming in 10 seconds!\\n"'),
            (180050, 'broadcast: print "^1FIGHT!\\n"'),
        ]
        first = self.half([(300000, TAKEN), (300050, "Exit: Wolf EndRound.")], 0)
        second = self.half([*pause, (360000, TAKEN), (360050, "Exit: Wolf EndRound.")], 400000)
        self.write("console.log", first + second)
        for number in "12":
            options = ("--script", "m.script", "--round", number, "--output", f"{number}.events")
            self.etscript("import", "console.log", *options)
        self.assert_pinned((self.folder / "2.events").read_text(), "pause", "unpause")
        result = self.etscript("match", "1.events", "2.events", "--teams", "Red,Blue")
        self.assert_pinned(result.out, "goes to Blue")

    def test_the_end_of_a_pause_is_enough(self):
        self.save('wm_announce "Taken"', *WIN)
        for words in ("\\n^3Match is ^5UNPAUSED^3 ... resuming in 10 seconds!", "Get ready"):
            lines = [
                (60000, 'broadcast: print "^3Referee ^1PAUSED^3 the match^3!\\n"'),
                (170000, f'broadcast: print "{words}\\n"'),
                (180050, 'broadcast: print "^1FIGHT!\\n"'),
                (360000, TAKEN),
                (360050, "Exit: Wolf EndRound."),
            ]
            self.write("console.log", self.half(lines, 0))
            events = self.etscript("import", "console.log", "--script", "m.script").out
            self.assertRegex(events, r"2:50 +unpause")


if __name__ == "__main__":
    main()
