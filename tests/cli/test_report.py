"""The file that --report writes, and `graph`. tests/extra/report looks at the page in a browser."""

import json
import re

from harness import CliTest, main, package
from sample import ENTITIES, SCRIPT, WIN, line_of, write_map

LOST = WIN + "+1s game_manager trigger cheer\n"
START, WAIT, DISCARDED_WAIT = 0, 1, 2


def data_of(page):
    text = page.read_text(encoding="utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])


class Report(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def report(self, log, script="town.script", status=0):
        self.etscript("run", script, "-", "--report", "r.html", stdin=log, status=status)
        return data_of(self.folder / "r.html")

    def test_it_changes_nothing_that_run_prints(self):
        plain = self.etscript("run", "town.script", "-", stdin=LOST)
        self.assertEqual(
            self.etscript("run", "town.script", "-", "--report", "r.html", stdin=LOST), plain
        )

    def test_a_discarded_wait_has_its_times_its_cause_and_its_lost_ending(self):
        data = self.report(LOST)
        (script,), (round_,) = data["scripts"], data["views"]
        lines = [line for _, line, _ in script["statements"]]
        (entry,) = [entry for entry in round_["story"] if entry["kind"] == "discard"]
        self.assertEqual(lines[entry["discard"]["lostEnding"]], line_of("wm_endround"))
        self.assertEqual([lines[i] for i in entry["discard"]["chain"]], [line_of("wait 100")])
        self.assertIn(
            [DISCARDED_WAIT, entry["statement"], 60000, 61000, 1, -1],
            round_["lanes"][entry["lane"]]["marks"],
        )

    def test_coverage_and_accums(self):
        data = self.report(WIN)
        (script,), (round_,) = data["scripts"], data["views"]
        runs = dict(zip((text for _, _, text in script["statements"]), round_["lineRuns"]))
        self.assertEqual((runs["wm_endround"], runs["accum 0 inc 1"]), (1, 0))
        (accum,) = round_["globals"]
        self.assertEqual([change[:2] for change in accum["changes"]], [[60000, 5]])

    def test_each_case_is_a_view_and_a_script_is_there_once(self):
        data = self.report("".join(f"case round{n}\n5s gate death\n" for n in range(103)))
        self.assertEqual([view["title"] for view in data["views"][:2]], ["round0", "round1"])
        self.assertEqual((len(data["scripts"]), len(data["views"]), data["leftOut"]), (1, 100, 3))

    def test_a_long_loop_is_thinned_and_still_counted(self):
        self.write("loop.script", """
            game_manager { spawn {
                wm_set_round_timelimit 600
                trigger self tick
            } trigger tick {
                accum 0 inc 1
                wait 50
                trigger self tick
            } }
            """)
        (round_,) = self.report("", "loop.script")["views"]
        (lane,) = round_["lanes"]
        ticks = round_["handlerRuns"][1]
        self.assertGreater(ticks, 300000)
        self.assertEqual(sum(mark[4] for mark in lane["marks"] if mark[0] != START), ticks)
        self.assertEqual(lane["accums"][0]["changes"][-1][1], ticks)
        self.assertLess((self.folder / "r.html").stat().st_size, 300000)

    def changes(self, lines):
        self.write("a.script",
                   "game_manager { spawn {\nwm_set_round_timelimit 30\n" + lines + "} }")
        data = self.report("", "a.script")
        self.lines = [line for _, line, _ in data["scripts"][0]["statements"]]
        return data["views"][0]["globals"][0]["changes"]

    def test_changes_at_one_instant_each_keep_their_line(self):
        changes = self.changes("".join(f"globalaccum 0 {line}\n" for line in (
            "bitset 0", "bitset 4", "bitreset 4", "bitset 1")))
        self.assertEqual([(value, self.lines[at]) for _, value, at in changes], [(1, 3), (3, 6)])

    def test_a_thinned_accum_is_never_shown_with_a_value_that_it_did_not_hold(self):
        changes = self.changes("""trigger self blink\n} trigger blink {
            globalaccum 0 set 1\nwait 100\nglobalaccum 0 set 0\nwait 400\ntrigger self blink\n""")
        for (ms, value, *_), (next_ms, _, _, *run) in zip(changes[5:], changes[6:]):
            self.assertLessEqual((run[0][0] if run else next_ms) - ms, 150 if value else 450)
        runs = [change[3][1:] for change in changes if len(change) > 3]
        self.assertTrue(runs and all(run == [0, 1, 1] for run in runs))

    def test_a_finding_names_no_folder(self):
        self.write("private/a.rules", "never gold is secured")
        for command in (["verify"], ["simulate", "--rounds", "20"]):
            self.etscript(*command, "town.script", "private/a.rules", "--report=r.html", status=1)
            views = json.dumps(data_of(self.folder / "r.html"))
            self.assertIn("a.rules:1", views)
            self.assertNotIn("private", views)

    def test_a_script_that_does_not_load_has_a_report_too(self):
        self.write("bad.script", "a\n{\nspawn\n{\nwiat 5\n}\n}\n")
        self.assertEqual(self.report("", "bad.script", status=1)["views"][0]["fault"]["line"], 5)

    def test_it_names_no_folder(self):
        self.report(WIN, self.folder / "town.script")
        self.assertNotIn(self.folder.name, (self.folder / "r.html").read_text(encoding="utf-8"))

    def test_a_forgotten_name_does_not_cost_the_log(self):
        log = self.write("round.events", WIN)
        result = self.etscript("run", "town.script", "--report", "round.events", status=2)
        self.assert_pinned(result.err, ".html")
        self.assertEqual(log.read_text(), WIN)

    def test_a_missing_folder_is_told_before_the_round(self):
        result = self.etscript("run", "town.script", "--report", "nowhere/r.html", status=2)
        self.assertEqual(result.out, "")
        self.assert_pinned(result.err, "nowhere")


class Values(CliTest):
    def round_of(self, script, log="", *options):
        self.write("a.script", script)
        self.etscript("run", "a.script", "-", *options, "--report=r.html", stdin=log, status=None)
        return data_of(self.folder / "r.html")["views"][0]

    def test_when_room_runs_out_no_accum_keeps_a_stale_value(self):
        ticker = "{ spawn {\ntrigger self tick\n} trigger tick {\n%swait 50\ntrigger self tick\n} }"
        counts = "".join(f"accum {index} inc 1\n" for index in range(8))
        script = "".join(f"e{n} {ticker % counts}\n" for n in range(7))
        round_ = self.round_of(script, "", "--until=5m")
        result = self.etscript("run", "a.script", "--until=5m", "--json").record("result")
        self.assertEqual(
            [accum["changes"][-1][1] for lane in round_["lanes"] for accum in lane["accums"]],
            [accum["value"] for accum in result["accums"]])

    def test_an_entity_that_gets_another_block_keeps_its_accums(self):
        self.write("a.ent", '{ "classname" "worldspawn" }\n'
                   '{ "classname" "func_static" "scriptname" "old" "model" "*1" }\n')
        round_ = self.round_of("""
            old { spawn {
                accum 0 set 5
                set { scriptname new classname info_notnull }
            } }
            new { trigger go {
                accum 0 inc 1
            } }
            """, "9s new trigger go\n", "--until=10s")
        self.assertEqual([[change[:2] for change in accum["changes"]]
                          for lane in round_["lanes"] for accum in lane["accums"]],
                         [[[0, 5], [9000, 6]]])

    def test_starts_that_share_a_mark_name_no_line_unless_it_is_the_same(self):
        round_ = self.round_of("a { death {\ntrigger b go\ntrigger b go\n} }\n"
                               "b { trigger go {\n} }", "5s a death")
        (lane,) = [lane for lane in round_["lanes"] if lane["name"] == "b"]
        self.assertEqual([mark[4:] for mark in lane["marks"]], [[2, -1]])

    TIMED = """
        game_manager { spawn {
            wm_set_round_timelimit %s
            wm_setwinner 0
        } trigger lead {
            accum 0 set 1
            wait 3000
            wm_setwinner 1
        } trigger tie {
            wm_setwinner -1
        } trigger toss {
            accum 1 set 1
            wm_setwinner 0
        } trigger timelimit_hit {
            accum 1 trigger_if_equal 1 game_manager draw_lots
            accum 0 abort_if_equal 1
            wm_setwinner -1
        } trigger draw_lots {
            accum 2 random 2
        } }
        """

    def test_who_is_set_to_win_is_what_a_time_limit_there_brings(self):
        log = "5s game_manager trigger lead\n10s game_manager trigger tie\n"
        standings = self.round_of(self.TIMED % 1, log)["standings"]
        self.assertEqual([outcome for ms, outcome, _ in standings if ms > 1000],
                         ["axis", "allies", "endless"])
        changes = [ms for ms, _, _ in standings if ms > 1000]
        for ms in [2000, *changes, *(each - 50 for each in changes)]:
            self.write("b.script", self.TIMED % ((ms - 25) / 60000))
            result = self.etscript("run", "b.script", "-", "--json", stdin=log).record("result")
            ended = (result["reason"], result["ms"]) == ("timelimit", ms)
            self.assertEqual([outcome for since, outcome, _ in standings if since <= ms][-1],
                             result["winner"] if ended else "endless", ms)

    def test_a_winner_that_is_drawn_by_lot_is_not_named(self):
        round_ = self.round_of(self.TIMED % 1, "5s game_manager trigger toss")
        self.assertEqual(round_["standings"][-1], [5050, "chance", -1])

    def test_in_last_man_standing_the_survivors_are_set_to_win(self):
        round_ = self.round_of(self.TIMED % 1, "5s survivors axis 1 allies 2", "--set=g_gametype=5")
        self.assertEqual([each[:2] for each in round_["standings"]][-1], [5050, "allies"])


class SavedLog(CliTest):
    """Every file lies in private/, and the log is saved there."""

    def setUp(self):
        super().setUp()
        self.script = SCRIPT.replace("wm_setwinner 1", "wait 3000\nwm_setwinner 1")
        self.write("private/town.script", self.script)
        self.write("private/town.ent", ENTITIES)

    def check(self, *command, replay=()):
        """Each log of the page must play the page's round. Returns the first."""
        self.etscript(*command, "--report=r.html", status=1)
        data = data_of(self.folder / "r.html")
        self.assertNotIn("private", json.dumps(data))
        findings = [view for view in data["views"] if "finding" in view]
        for view in findings:
            self.write("private/saved.events", view["finding"]["events"])
            self.etscript("run", *replay, "private/saved.events", "--report=again.html")
            (again,) = data_of(self.folder / "again.html")["views"]
            for key in ("ms", "winner", "story", "lanes", "standings"):
                self.assertEqual(again[key], view[key], key)
        return findings[0]["finding"]["events"]

    def test_it_has_the_options(self):
        self.write("private/server.cfg", "set g_userTimeLimit 3\nset rconpassword hush\n")
        self.write("private/other.ent", ENTITIES.replace("the Gold", "the Silver"))
        self.write("private/mod.actions", "")
        for option, line in (("--set=g_userTimeLimit=2", "set g_userTimeLimit 2"),
                             ("--config=private/server.cfg", "set g_userTimeLimit 3"),
                             ("--dialect=etpro", "dialect etpro"),
                             ("--random=min", "random min"), ("--random=7", "random 7"),
                             ("--map=private/other.ent", "map other.ent"), ("--no-map", "no-map"),
                             ("--actions=private/mod.actions", "actions mod.actions")):
            with self.subTest(option):
                log = self.check("verify", "private/town.script", option)
                self.assertIn(line, log.split("\n"))
                self.assertNotIn("hush", log)

    def test_it_has_the_header_of_the_rules(self):
        self.write("private/a.rules", "set g_userTimeLimit 2\nnever gold is secured")
        self.check("verify", "private/town.script", "private/a.rules")

    def test_it_names_the_map_of_a_package_or_a_server(self):
        maps = package({"maps/town.script": self.script, "maps/town.ent": ENTITIES,
                        "maps/other.script": "", "maps/other.ent": ENTITIES})
        self.write("private/two.pk3", maps)
        self.check("verify", "private/two.pk3", "--map-name=town")
        self.write("private/server/etmain/two.pk3", maps)
        self.write("private/league.cfg", "set g_userTimeLimit 4\n")
        self.check("verify", "private/server", "--map-name=town", "--config=private/league.cfg",
                   replay=["private/server"])

    def test_it_has_the_value_and_the_seed_of_a_sweep(self):
        self.write("private/a.rules", "never gold is secured")
        log = self.check("simulate", "private/town.script", "private/a.rules", "--rounds=20",
                         "--sweep=timelimit=7,8", "--random=3")
        self.assertEqual((log.count("\nset g_userTimeLimit 7"), log.count("\nrandom ")), (1, 1))

    def test_each_version_of_a_difference_has_its_own(self):
        self.write("private/old.script", SCRIPT)
        self.check("diff", "private/old.script", "private/town.script", "--set=g_userTimeLimit=2")


class Graph(CliTest):
    def links(self, script, *options):
        dot = self.etscript("graph", script, *options).out
        names = dict(re.findall(r'(h\d+) \[label="(.*)\\n', dot))
        return {
            (names[start], names[end], style)
            for start, end, style in re.findall(r"(h\d+) -> (h\d+)(?: \[(.*)\])?;", dot)
        }

    def test_what_shows_an_objective_leads_to_the_end(self):
        write_map(self)
        trigger = ("gold trigger captured", "game_manager trigger finish", "")
        self.assertEqual(self.links("town.script"), {trigger})
        self.assertEqual(
            self.links("town.script", "--ending"),
            {trigger, ("gate death", "gold trigger captured", "style=dashed")},
        )

    def test_only_the_tested_bit_leads_to_the_end(self):
        self.write("a.script", """
            a { trigger one {
                globalaccum 1 bitset 1
            } trigger two {
                globalaccum 1 bitset 2
            } trigger other {
                trigger global one
                trigger self two
            } trigger win {
                globalaccum 1 abort_if_not_bitset 1
                wm_endround
            } }
            """)
        self.assertEqual(
            self.links("a.script", "--ending"),
            {("a trigger one", "a trigger win", "style=dashed"),
             ("a trigger other", "a trigger one", "")},
        )

    def test_a_use_is_followed_through_relays_that_loop(self):
        self.write("a.script", "a { death {\nalertentity relay\n} trigger go {\nwm_endround\n} }\n")
        self.write("a.ent", """
            { "classname" "worldspawn" }
            { "classname" "target_relay" "targetname" "relay" "target" "next" }
            { "classname" "target_delay" "targetname" "next" "target" "relay" }
            { "classname" "target_script_trigger" "scriptname" "a" "targetname" "next"
              "target" "go" }
            """)
        self.assertEqual(self.links("a.script"), {("a death", "a trigger go", "arrowhead=empty")})

    def test_names_stay_text(self):
        self.write("a.script", b'"\\N&lt;\xe9" { spawn {\nwm_endround\n} }\n')
        self.assertIn(r'label="\\N&amp;lt;é spawn\n', self.etscript("graph", "a.script").out)


if __name__ == "__main__":
    main()
