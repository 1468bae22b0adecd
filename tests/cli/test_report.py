"""The file that --report writes, and `graph`. tests/extra/report looks at the page in a browser."""

import json
import re

from harness import CliTest, main
from sample import WIN, line_of, write_map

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
        self.write("a.script", "game_manager { spawn {\nwm_set_round_timelimit 5\n" + lines + "} }")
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
