"""`import`: a server's log becomes an event log."""

import random
import re

from harness import main, package
from servers import DEPOT, DEPOT_ENTITIES, YARD, YARD_ENTITIES, ServerTest

ALLIES_CAPTURE, AXIS_CAPTURE, GATE, GOLD = (
    f'legacy announce: "^7{text}"' for text in re.findall('wm_announce "(.*)"', DEPOT)
)
PLAYERS = [
    (500, r"ClientUserinfoChanged: 0 n\^1Sn^7eaky\t\2\c\2"),
    (500, r"ClientUserinfoChanged: 1 n\Camper\t\1\c\2"),
]


def popup(team, verb, thing):
    return f'legacy popup: ^7{team}^7 {verb} "{thing}"'


ROUND = [
    (10000, ALLIES_CAPTURE),
    (20000, popup("allies", "planted", "the Gate")),
    (20000, "Dynamite_Plant: 0 the Gate"),
    (25000, "Dynamite_Diffuse: 1 the Gate"),
    (25000, popup("axis", "defused", "the Gate")),
    (30000, popup("allies", "planted", "the Gate")),
    (30000, "Dynamite_Plant: 0 the Gate"),
    (60000, "Objective_Destroyed: 0 the Gate"),
    (60000, GATE),
    (70000, "Item: 0 team_CTF_redflag"),
    (70000, popup("allies", "stole", "the Gold")),
    (90000, GOLD),
    (91550, "Exit: Wolf EndRound."),
]
PLAYS = [
    "0:10 allies capture bunker",
    "0:20 allies plant gate",
    "0:25 axis defuse gate",
    "0:30 allies plant gate",
    "1:10 allies steal gold",
    "1:30 allies secure gold truck",
]


def load(lines, start=754300, name="depot", gametype="Objective", stamp="{:8} ".format):
    opening = [(0, r"InitGame: \c0\0"), (0, f"map: {name}"), (0, f"gametype: {gametype}")]
    return "".join(f"{stamp(start + ms)}{text}\n" for ms, text in opening + PLAYERS + lines)


def after_warm_up(lines, **options):
    return load([(3000, "ShutdownGame:")], start=751300, **options) + load(lines, **options)


class ImportTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_map()

    def steps(self, log, *options, status=0, script="depot.script"):
        self.write("server.log", log.encode() if isinstance(log, str) else log)
        result = self.etscript("import", "server.log", "--script", script, *options, status=status)
        self.events, self.err, self.codes = result.out, result.err, result.codes()
        return [step for step, _ in self.lines()]

    def lines(self):
        """The steps of the event log, each with its comment."""
        lines = (line.partition("#") for line in self.events.splitlines())
        return [(" ".join(step.split()), note) for step, _, note in lines if step[:1].isdigit()]

    def assert_marked(self, *plays):
        """Just these plays have a comment, as those do that are not plain from the log."""
        self.assertEqual([step.split(" ", 1)[1] for step, note in self.lines() if note], [*plays])
        self.assert_pinned(self.events)

    def comparison(self):
        """The record of how the replay compares with the last log."""
        arguments = "import", "server.log", "--script", "depot.script", "--json"
        return self.etscript(*arguments).record("import")

    def replay(self, *options):
        return self.etscript("run", self.write("out.events", self.events), "--json", *options)


class OrdinaryLogs(ImportTest):
    def test_plays_are_worked_out_and_replay(self):
        self.assertEqual(self.steps(after_warm_up(ROUND)), PLAYS)
        self.assertTrue(self.comparison()["agrees"])
        self.assert_pinned(self.events + self.err)
        result = self.replay().record("result")
        self.assertEqual((result["winner"], result["ms"]), ("allies", 91550))

    def test_every_form_of_time(self):
        whole = [(ms // 1000 * 1000, text) for ms, text in ROUND]
        for stamp in [
            lambda ms: f"{ms // 60000:3}:{ms // 1000 % 60:02} ",
            lambda ms: f"{ms // 60000 + 1000}:{ms // 1000 % 60:02}",
            lambda ms: "{:02}:{:02}.{:02} ".format(
                (23 + (ms // 60000 + 47) // 60) % 24, (ms // 60000 + 47) % 60, ms // 1000 % 60
            ),
        ]:
            self.assertEqual(self.steps(load(whole, start=754000, stamp=stamp)), PLAYS)
        self.steps(load(ROUND, stamp=lambda ms: ""), status=2)
        self.assert_pinned(self.err, "g_logTimestamp")

    def test_as_people_save_it(self):
        log = after_warm_up(ROUND)
        for data in [
            log.replace("\n", "\r\n").encode("utf-8-sig"),
            log.replace("\n", "\r").encode(),
            log.replace("\n", "\n\n").replace("Camper", "Cam\xe9").encode("latin-1"),
            log.replace("^7", "\x1b[0m").encode(),
        ]:
            self.assertEqual(self.steps(data), PLAYS)

    def test_a_log_of_et_260(self):
        log = r"""
             12:00 InitGame: \g_gametype\2\mapname\depot\version\ET 2.60b\gamename\etmain
             12:01 ClientUserinfoChanged: 0 n\Sneaky\t\2\c\2
             12:20 Dynamite_Plant: 0
             13:10 Item: 0 team_CTF_redflag
             13:31 Exit: Wolf EndRound.
        """
        *known, last = self.steps(log.rstrip(" "))
        self.assertEqual(known, ["0:20 allies plant gate", "1:10 allies steal gold"])
        self.assert_marked("allies secure gold truck")
        self.assertIn("dialect et260", self.events)

    def test_a_carrier_who_dies_drops_the_object(self):
        lines = ROUND[9:11] + [
            (75000, "Kill: 1 0 8: Camper killed Sneaky by MOD_MP40"),
            (80000, "Item: 1 team_CTF_redflag"),
            (80000, popup("axis", "returned", "the Gold")),
        ]
        self.assertEqual(
            self.steps(load(lines))[1:], ["1:15 allies drop gold", "1:20 axis return gold"]
        )

    def test_a_charge_that_never_goes_off_is_a_marked_guess(self):
        self.steps(after_warm_up(ROUND[1:3] + [(99000, ALLIES_CAPTURE)]))
        self.assert_marked("allies defuse gate")

    def test_two_plays_that_fit_are_a_marked_guess(self):
        self.write("depot.script", DEPOT.replace("The Axis have", "The Allies have"))
        self.steps(after_warm_up(ROUND[:1]))
        self.assert_names(self.events, "allies capture bunker", "axis capture bunker")
        self.assert_marked("axis capture bunker")

    def test_plays_that_leave_no_line_are_marked_guesses(self):
        third = "accum 0 inc 1\naccum 0 abort_if_less_than 3\nwm_announce"
        script = DEPOT.replace('wm_announce "The gold', third + ' "The gold')
        entities = DEPOT_ENTITIES.replace("flagonly", "flagonly_multiple")
        self.write_map(
            script=script, entities=entities.replace('"message"', '"count" "3" "message"')
        )
        steals = [(ms, popup("allies", "stole", "the Gold")) for ms in (10000, 30000, 50000)]
        self.assertEqual(self.steps(load(steals + ROUND[-2:]))[3:], PLAYS[-1:] * 3)
        self.assert_marked("allies secure gold truck", "allies secure gold truck")

    def test_the_frame_rate_is_found(self):
        self.assertEqual(
            self.steps(after_warm_up([(10025, AXIS_CAPTURE)])), ["0:10.025 axis capture bunker"]
        )
        self.assertIn("set sv_fps 40", self.events)

    def test_a_time_limit_that_is_not_the_scripts_is_assumed_aloud(self):
        log = load([(720000, "Exit: Timelimit hit.")])
        self.steps(log)
        self.assertEqual(self.codes, ["log-time-limit"])
        self.assert_pinned(self.err, "g_userTimeLimit 12")
        self.assertEqual(self.replay().record("result")["ms"], 720000)
        self.write("cup.config", "init { set g_userTimeLimit 12 }")
        self.steps(log, "--config", "cup.config")
        self.assertEqual(self.codes, [])
        self.assertEqual(self.replay().record("result")["ms"], 720000)

    def test_the_second_round_of_stopwatch_under_a_config(self):
        log = load([(271550, "Exit: Timelimit hit.")], gametype="Stopwatch")
        self.steps(log, "--set", "g_userTimeLimit=12")
        self.assertEqual(self.replay().record("result")["ms"], 271550)

    def test_last_man_standing(self):
        self.write("depot_lms.script", YARD)
        log = load([(63000, "Exit: Axis team eliminated.")], gametype="Last Man Standing")
        self.assertEqual(self.steps(log), ["1:00 axis wiped out"])
        self.assertEqual(self.replay().record("result")["winner"], "allies")

    def test_another_version_of_the_script(self):
        self.write("depot.script", DEPOT.replace("The gate has fallen!", "No more gate!"))
        self.steps(load(ROUND), status=1)
        self.assertRegex(self.err, r"server.log:14: error: .*\[log-disagrees\]")
        self.assert_pinned(self.err, "1:00", "No more gate!", "depot.script:35")
        self.assertRegex(self.events, "# 1:00 .*The gate has fallen!")
        self.assert_pinned(self.events)

    def test_without_the_map(self):
        self.steps(load(ROUND), "--no-map")
        self.assertRegex(self.events, "# 0:20 .*the Gate")
        self.assert_pinned(self.events)
        self.assertEqual(self.replay().record("result")["ms"], 91550)


class Rounds(ImportTest):
    LOG = (
        after_warm_up(ROUND + [(99000, "ShutdownGame:")])
        + load([(9000, AXIS_CAPTURE), (20000, "ShutdownGame:")], start=900000)
        + load([(5000, AXIS_CAPTURE), (1200000, "Exit: Timelimit hit.")], start=920000)
        + load([(9000, ALLIES_CAPTURE)], start=3000000)
    )

    def test_the_list(self):
        loads = self.etscript("import", "-", "--json", stdin=self.LOG).records("load")
        self.assertEqual([entry["round"] for entry in loads], [None, 1, None, 2, None])
        self.assertTrue(loads[1]["finished"])
        out = self.etscript("import", "-", stdin=self.LOG).out
        self.assertRegex(out, r" 1 .* 7 +1:31 +depot, Objective")
        self.assert_pinned(out)

    def test_a_map_that_is_loaded_afresh_has_warm_up_again(self):
        first, play = load([(9000, "ShutdownGame:")]), [(9000, AXIS_CAPTURE)]
        for rest, kind in [
            (load(play, start=763300), "round"),
            (load(play, start=0), "warmup"),
            ("  763300 Server: depot\n" + load(play, start=763300), "warmup"),
        ]:
            loads = self.etscript("import", "-", "--json", stdin=first + rest).records("load")
            self.assertEqual(loads[1]["kind"], kind)

    def test_the_last_real_round_unless_told(self):
        self.assertEqual(self.steps(self.LOG), ["0:05 axis capture bunker"])
        self.assertEqual(self.steps(self.LOG, "--round", "1"), PLAYS)
        self.assertEqual(self.steps(self.LOG, "--line", "28"), ["0:09 axis capture bunker"])
        self.steps(self.LOG, "--round", "3", status=2)
        self.assert_pinned(self.err)

    def test_the_scripts_map_is_preferred_and_a_server_follows_the_log(self):
        log = load(ROUND) + load([(600000, "Exit: Timelimit hit.")], start=900000, name="yard")
        self.assertEqual(self.steps(log), PLAYS)
        self.install()
        self.install("yard", YARD, YARD_ENTITIES)
        self.assertEqual(self.steps(log, script="et"), [])
        self.assertEqual(self.replay().record("result")["ms"], 600000)
        self.assertEqual(self.steps(log, "--round", "1", script="et"), PLAYS)

    def test_a_log_without_play_on_the_map_says_so(self):
        log = after_warm_up([]) + load(ROUND, start=900000, name="quay")
        self.assertEqual(self.steps(log), [])
        self.assertEqual((self.codes, self.comparison()["compared"]), (["log-incomplete"], 0))
        self.assert_pinned(self.events + self.err)
        self.install()
        self.steps(log, script="et", status=2)
        self.assert_pinned(self.err, "quay", "--round", "--map-name")

    def test_a_round_on_another_map_is_pointed_out(self):
        self.steps(load(ROUND, name="quay"))
        self.assertEqual(self.codes, ["log-other-map"])
        self.assert_pinned(self.err, "quay", "depot")

    def test_output_has_paths_that_lead_back(self):
        self.write("rounds/keep", "")
        self.steps(load(ROUND), "--output", "rounds/1.events")
        result = self.etscript("run", "rounds/1.events", "--json").record("result")
        self.assertEqual((result["winner"], result["ms"]), ("allies", 91550))
        self.steps(load(ROUND), "--output", "server.log", status=2)


class Players(ImportTest):
    def test_chat_cannot_pass_for_a_game_line(self):
        forged = [
            (5000, f"say: Sneaky: {AXIS_CAPTURE}"),
            (5000, "sayteam: Sneaky: Exit: Wolf EndRound."),
            (5000, "say: Sneaky: \r  759300 InitGame: "),
            (5000, "say: Sneaky: hi\nExit: Wolf EndRound."),
            (5000, "say: 5000 : (gate) GScript event: death "),
            (5000, "say: Sneaky: " + " " * 600000 + "759300 Exit: Wolf EndRound."),
            (5000, r"ClientUserinfoChanged: 2 n\Exit: Wolf EndRound.\t\1"),
        ]
        self.assertEqual(self.steps(load(forged + ROUND)), PLAYS)

    def test_nothing_of_a_player_reaches_the_output(self):
        guid = "0123456789ABCDEF0123456789ABCDEF"
        lines = [
            (600, rf"Userinfo: \name\Sneaky\ip\203.0.113.9:27960\cl_guid\{guid}"),
            (700, "Kill: 5 1 8: ^7Stranger^7 killed ^7Camper^7 by MOD_MP40"),
            (5000, f'legacy announce: "^1Sn^7eaky from 203.0.113.9 is {guid}, says camper"'),
            (6000, 'legacy announce: "Stranger joins from [2001:db8::1]:27960"'),
        ]
        for options in ([], ["--json"]):
            self.steps(load(lines + ROUND), *options, status=1)
            for secret in ("eaky", "amper", "203.0", guid[:8], "Stranger", "db8"):
                self.assertNotIn(secret, self.events + self.err)


class WithoutMap(ImportTest):
    def test_a_delivery_at_another_goal_than_was_guessed(self):
        self.write("bays.script", """
            game_manager { trigger check {
                globalaccum 1 abort_if_less_than 1
                globalaccum 2 abort_if_less_than 1
                wm_endround
            } }
            """ + "".join(f"""
            gold{n} {{ trigger captured {{
                wm_announce "Crate {n}"
            }} }}
            bay{n}_trigger {{ death {{
                globalaccum {n} set 1
                trigger game_manager check
            }} }}
            """ for n in (1, 2)))
        lines = [(60000, 'legacy announce: "Crate 1"'), (90000, "Exit: Wolf EndRound."),
                 (90000, 'legacy announce: "Crate 2"')]
        steps = self.steps(load(lines, name="bays"), script="bays.script")
        self.assertEqual(steps[-1], "1:30 allies secure gold2 bay2_trigger")


class BrokenLogs(ImportTest):
    def test_a_file_that_is_no_log(self):
        for data, fact in [
            (DEPOT, "server.log:1"),
            ("", "InitGame"),
            (package({"a": "b"}), "InitGame"),
            (load(ROUND).encode("utf-16-le"), "UTF-16"),
        ]:
            self.steps(data, status=2)
            self.assert_pinned(self.err, fact)

    def test_a_log_that_is_cut_off_anywhere_gives_what_came_before(self):
        log = after_warm_up(ROUND)
        for length in range(log.index("Dynamite_Plant"), len(log) - 1, 23):
            steps = self.steps(log[:length])
            self.assertEqual(steps, PLAYS[: max(len(steps), 2)])
            if log[length - 1] != "\n" and log[length] != "\n":
                last = log[:length].count("\n") + 1
                self.assertRegex(self.err, rf"server.log:{last}: .*\[log-incomplete\]")
        self.steps(log[:-5])
        self.assert_pinned(self.err)

    def test_a_log_that_begins_in_mid_round(self):
        self.steps("".join(load(ROUND).splitlines(keepends=True)[5:]))
        self.assertRegex(self.err, r"server.log:1: .*\[log-incomplete\]")
        self.assert_pinned(self.err)


RELAY = """\
game_manager
{
    spawn
    {
        wm_set_round_timelimit 3
        wm_setwinner 0
    }
    trigger score
    {
        accum 0 inc 1
        accum 0 abort_if_less_than 6
        wm_setwinner 1
        wm_endround
    }
}
bunker
{
    trigger allied_capture
    {
        wm_announce "Allies"
        trigger game_manager score
    }
    trigger axis_capture
    {
        wm_announce "Axis"
    }
}
gate
{
    death
    {
        wait 2000
        wm_announce "Gate"
        trigger game_manager score
    }
}
"""


def debug_log(script, trace, form):
    """What a server with g_scriptDebug would have printed for a traced run."""
    lines = ["------- Game Initialization -------"]
    for record in trace:
        if record["type"] == "handler":
            words = f"{record['event']} {record['params']}"
        elif record["type"] == "action":
            words = script.splitlines()[record["line"] - 1].strip()
        else:
            continue
        lines.append(form[record["type"]].format(record["ms"] + 81000, record["entity"], words))
    lines.append(
        {"script": "Exit: Wolf EndRound.", "timelimit": "Exit: Timelimit hit."}[trace[-1]["reason"]]
    )
    return "".join(line + "\n" for line in lines)


LEGACY = {
    "handler": "^7{} : (^5{}^7) ^9GScript Event: ^5{}",
    "action": "^7{} : (^5{}^7) ^9GScript Action: ^d{}",
}
ET260 = {"handler": "{} : ({}) GScript event: {}", "action": "{} : ({}) GScript command: {}"}


class RoundTrips(ImportTest):
    def trace(self, events, *options):
        self.write("in.events", events)
        return self.etscript(
            "run", "depot.script", "in.events", "--trace", "--json", *options
        ).records()

    @staticmethod
    def outline(records):
        kinds = ("handler", "announce", "result")
        return [(r["ms"], r.get("line"), r.get("winner")) for r in records if r["type"] in kinds]

    def test_random_rounds_come_back(self):
        script = RELAY.replace(
            "    trigger score", "    trigger timelimit_hit\n    {\n    }\n    trigger score"
        )
        self.write_map(script=script, entities=DEPOT_ENTITIES)
        dice = random.Random(6)
        plays = (
            ["allies capture bunker"] * 3 + ["axis capture bunker"] * 3 + ["allies destroy gate"]
        )
        for _ in range(8):
            times = sorted(dice.sample(range(1000, 170000, 50), 20))
            trace = self.trace("".join(f"{ms} {dice.choice(plays)}\n" for ms in times))
            announced = [
                (r["ms"], f'legacy announce: "{r["text"]}"')
                for r in trace
                if r["type"] == "announce"
            ]
            ending = (trace[-1]["ms"], debug_log(script, trace, LEGACY).splitlines()[-1])
            for log, options in [
                (debug_log(script, trace, LEGACY), []),
                (debug_log(script, trace, LEGACY), ["--no-map"]),
                (debug_log(script, trace, ET260), []),
                (load(announced + [ending]), []),
            ]:
                self.steps(log, *options)
                self.assertNotIn("game_manager", self.events)
                self.assertEqual(
                    self.outline(self.replay("--trace").records()), self.outline(trace)
                )

    def test_a_random_draw_is_read_from_what_follows(self):
        script = RELAY.replace("accum 0 inc 1", "accum 0 random 9")
        self.write("depot.script", script)
        trace = self.trace("0:05 draw 7\n0:05 allies capture bunker")
        steps = self.steps(debug_log(script, trace, LEGACY))
        self.assertRegex(steps[0], "0:05 draw [678]")
        self.assertEqual(self.replay().record("result")["ms"], 5000)

    def test_an_escort_comes_back_as_one_line(self):
        script = RELAY + "cart\n{\n    trigger push\n    {\n        accum 0 inc 1\n    }\n}\n"
        zone = """
            { classname trigger_multiple targetname zone target go spawnflags 2 model *9 }
            { classname target_script_trigger scriptname cart targetname go target push }
        """
        self.write_map(script=script, entities=DEPOT_ENTITIES + zone)
        trace = self.trace("0:05 allies escort zone for 20s\n0:10 axis capture bunker")
        escort, capture = self.steps(debug_log(script, trace, LEGACY))
        self.assertRegex(escort, "0:05 allies escort zone for 0:(19|20)")
        self.assertEqual(self.replay().record("result")["accums"], trace[-1]["accums"])

    def test_a_debug_log_of_another_version(self):
        trace = self.trace("0:05 allies steal gold\n0:09 allies secure gold")
        log = debug_log(DEPOT, trace, LEGACY)
        self.write("depot.script", DEPOT.replace("wait 1500", "wait 3000"))
        self.steps(log, status=1)
        self.assertEqual(self.codes, ["log-disagrees"])
        self.assert_pinned(self.err, "0:09", "wait 1500", "gold")


if __name__ == "__main__":
    main()
