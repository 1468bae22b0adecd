"""`match` with a server's log, and its refusal to name a winner that is in doubt."""

from harness import main, told
from servers import DEPOT, YARD, YARD_ENTITIES, ServerTest

GOLD = 'legacy announce: "^7The gold is on the truck!"'
RED, BLUE = ["ann", "bob", "cy"], ["dee", "eve", "flo"]


def win_at(seconds):
    """The lines of an attack on depot that ends at this time."""
    end = seconds * 1000
    return [(10000, 'legacy popup: ^7allies^7 stole "the Gold"'), (end - 1550, GOLD),
            (end, "Exit: Wolf EndRound.")]


def held_until(seconds):
    return [(seconds * 1000, "Exit: Timelimit hit.")]


class Log:
    """A game log, to which loads are added."""

    def __init__(self, gametype="Stopwatch", stamp="{:8} ".format):
        self.text, self.now, self.gametype, self.stamp = "", 0, gametype, stamp

    def load(self, lines, allies=(), axis=(), name="depot"):
        players = [(player, 2) for player in allies] + [(player, 1) for player in axis]
        opening = [r"InitGame: \c0\0", f"map: {name}", f"gametype: {self.gametype}"] + [
            rf"ClientUserinfoChanged: {slot} n\{player}\t\{team}\c\2"
            for slot, (player, team) in enumerate(players)
        ]
        length = (lines[-1][0] if lines else 0) + 15000
        for ms, text in [(0, text) for text in opening] + lines + [(length, "ShutdownGame:")]:
            self.text += f"{self.stamp(self.now + ms)}{text}\n"
        self.now += length
        return self

    def round(self, lines, allies=(), axis=(), name="depot"):
        return self.load([], allies, axis, name).load(lines, allies, axis, name)

    def pair(self, first, second, attackers=(), defenders=(), name="depot"):
        self.round(first, attackers, defenders, name)
        return self.round(second, defenders, attackers, name)

    def on_console(self):
        self.text = self.text.replace(r"InitGame: \c0\0", "------- Game Initialization -------")
        return self


class MatchTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.write_map()

    def match(self, *arguments, status=0):
        result = self.etscript("match", *arguments, "--json", status=status)
        self.rounds = result.records("result")
        self.messages = told(*result.records("diagnostic"))
        record = result.record("match")
        self.points = [team["points"] for team in record["teams"]]
        self.doubts = [(doubt["file"], doubt["line"]) for doubt in record["doubts"]]
        self.reasons = "\n".join(doubt["message"] for doubt in record["doubts"])
        self.assertEqual(bool(self.doubts), status == 1)
        return record["winner"]

    def winner(self, log, *options, script="depot.script", status=0):
        self.write("games.log", log.text)
        return self.match(script, "games.log", *options, status=status)


class ServerLogs(MatchTest):
    def test_the_faster_attack_wins(self):
        self.assertEqual(self.winner(Log().pair(win_at(300), win_at(240))), "second")
        self.assertEqual(self.winner(Log().pair(win_at(300), held_until(300))), "first")
        self.assertEqual(self.winner(Log().pair(held_until(1200), held_until(1200))), "draw")

    def test_warm_up_restarts_and_other_maps_are_left_out(self):
        log = Log().round(held_until(600), name="yard").round(win_at(300)[:1]).load(win_at(300))
        self.assertEqual(self.winner(log.round(win_at(240))), "second")
        out = self.etscript("match", "depot.script", "games.log", "--teams", "Red,Blue").out
        self.assert_pinned(out, "yard", "5:00", "4:00", "Blue")

    def test_a_server_has_the_script_of_each_map(self):
        self.install()
        self.install("yard", YARD, YARD_ENTITIES)
        log = Log().pair(win_at(300), win_at(240))
        log.pair(held_until(600), held_until(600), name="yard")
        self.assertEqual((self.winner(log, script="et"), len(self.rounds)), ("second", 4))
        self.assertEqual(self.winner(log, "--map-name", "yard", script="et"), "draw")
        self.write_map("yard", YARD, YARD_ENTITIES)
        self.assertEqual((self.winner(log, "yard.script"), len(self.rounds)), ("second", 4))

    def test_the_players_show_which_team_attacks_first_on_a_later_map(self):
        for attackers, defenders, winner in [(RED, BLUE, "first"), (BLUE, RED, "draw")]:
            log = Log().pair(win_at(300), held_until(300), RED, BLUE)
            log.pair(win_at(200), held_until(200), attackers, defenders[:2] + ["substitute"])
            self.assertEqual(self.winner(log), winner)

    def test_two_matches_in_one_log_are_not_added_up(self):
        log = Log().pair(win_at(300), held_until(300), RED, BLUE)
        log.pair(win_at(300), win_at(240), RED, ["gus", "hal", "ivy"])
        self.assertIsNone(self.winner(log, status=1))
        self.assert_pinned(self.reasons, "--round")
        self.assertEqual(self.winner(log, "--round", "1,2"), "first")
        self.assertEqual(self.winner(log, "--round", "3-4"), "second")

    def test_a_first_round_that_is_played_again_is_no_second_round(self):
        log = Log().round(win_at(300), RED, BLUE).pair(win_at(280), held_until(280), RED, BLUE)
        self.assertIsNone(self.winner(log, status=1))
        self.assert_pinned(self.reasons, "--round")
        self.assertEqual(self.winner(log, "--round", "2-3"), "first")

    def test_the_second_round_must_keep_to_the_time_to_beat(self):
        for second in (held_until(240), win_at(360)):
            self.assertIsNone(self.winner(Log().pair(win_at(300), second), status=1))

    def test_the_second_half_of_one_match_and_the_first_of_the_next_are_no_pair(self):
        log = Log().pair(held_until(270), win_at(200), RED, BLUE)
        self.assertIsNone(self.winner(log, status=1))
        self.assert_pinned(self.reasons, "--round")

    def test_a_pause_is_named_where_a_game_log_gives_it_away(self):
        blast = [(20000, 'legacy popup: ^7allies^7 planted "the Gate"'),
                 (110000, "Objective_Destroyed: 0 the Gate"),
                 (110000, 'legacy announce: "^7The gate has fallen!"')]
        for log in [
            Log().pair(win_at(330), held_until(270)),
            Log().pair(win_at(270), held_until(330)),
            Log().pair(win_at(270), win_at(330)),
            Log().round(held_until(1245)),
            Log("Objective").round(held_until(1245)),
            Log().round(blast + held_until(1200)),
        ]:
            self.assertIsNone(self.winner(log, status=1))
            self.assert_pinned(self.reasons, "pause", "console log")

    def test_no_pause_is_blamed_in_a_console_log(self):
        log = Log().pair(win_at(330), held_until(270)).on_console()
        self.assertIsNone(self.winner(log, status=1))
        self.assertNotIn("pause", self.reasons)

    def test_a_time_that_nothing_confirms_may_hide_a_pause(self):
        for log, warnings in [
            (Log().round(win_at(300)), 1),
            (Log().pair(win_at(300), win_at(240)), 1),
            (Log().pair(held_until(1200), win_at(240)), 1),
            (Log().pair(win_at(300), held_until(300)), 0),
            (Log().pair(held_until(1200), held_until(1200)), 0),
            (Log().pair(win_at(300), win_at(240)).on_console(), 0),
        ]:
            self.write("games.log", log.text)
            out = self.etscript("match", "depot.script", "games.log").out
            self.assertEqual(out.count("pause"), warnings, out)

    def test_times_in_whole_seconds(self):
        def clock(ms):
            return f"{9 + ms // 3600000:2}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02} "

        for seconds in (299, 300, 301):
            log = Log(stamp=clock).pair(win_at(300), held_until(seconds))
            self.assertEqual(self.winner(log), "first")

    def test_a_surrender_is_for_the_league_to_judge(self):
        log = Log().pair(win_at(300), [(60000, "Exit: Allies Surrender")])
        self.assertIsNone(self.winner(log, status=1))
        self.assert_pinned(self.reasons, "surrender")

    def test_a_log_that_stops_in_the_second_round_decides_nothing(self):
        self.assertIsNone(self.winner(Log().pair(win_at(300), win_at(240)[:1])))

    def test_the_last_round_says_which_game_type_counts(self):
        log = Log("Objective").round(win_at(100))
        log.gametype = "Stopwatch"
        self.assertEqual(self.winner(log.pair(win_at(300), win_at(240))), "second")

    def test_the_winner_that_the_server_names(self):
        def rated(winner):
            line = f"SkillRating: Map: depot, Winner: {winner}, Time: 300000, Timelimit: 1200000"
            chat = "say: ann: SkillRating: Map: depot, Winner: 1, Time: 0"
            return Log("Objective").round([*win_at(300), (300000, line), (301000, chat)])

        self.assertEqual(self.winner(rated(2)), "allies")
        self.assertIsNone(self.winner(rated(-1), status=1))
        self.assertIsNone(self.winner(rated(1), status=1))
        self.assertEqual(self.doubts, [("games.log", 11)])
        self.assert_pinned(self.messages, "Axis", "Allies", "[log-disagrees]")
        self.etscript("import", "games.log", "--script", "depot.script", status=1)

    def test_a_log_is_known_by_its_lines_and_not_by_its_name(self):
        self.write("match.txt", Log().pair(win_at(300), win_at(240)).text.encode("utf-16"))
        self.assertEqual(self.match("depot.script", "match.txt"), "second")
        self.write("round.log", "1:00 allies capture bunker\n")
        self.assertEqual(self.match("depot.script", "round.log", "round.log"), "draw")

    def test_a_log_that_is_copied_from_a_web_page(self):
        log = Log().pair(win_at(300), win_at(240), RED, BLUE)
        log.text = log.text.replace(" ", "\xa0")
        self.assertEqual(self.winner(log), "second")

    def test_unusable_calls(self):
        self.install()
        self.write_map("yard", YARD, YARD_ENTITIES)
        self.write("a.events", "")
        self.write("empty.log", "")
        self.write("games.log", Log().round(win_at(300)).round(win_at(9), name="radar").text)
        self.write("open.log", Log().round(win_at(300)[:1]).text)
        for call, *facts in [
            ("games.log", "games.log"),
            ("depot.script games.log a.events", "games.log"),
            ("depot.script open.log", "open.log"),
            ("depot.script empty.log", "empty.log"),
            ("yard.script games.log", "--round"),
            ("et games.log", "radar", "--round"),
            ("depot.script games.log --round 7", 7),
            ("depot.script games.log --round 2-1", "2-1"),
            ("depot.script games.log --round 1-999", "1-999"),
            ("depot.script a.events --round 1", "--round"),
        ]:
            with self.subTest(call):
                self.assert_unusable(["match", *call.split()], *facts)


class EventLogsInDoubt(MatchTest):
    FIRST = "2:00 allies steal gold\n5:00 allies secure gold\n"

    def winner(self, first, second, status=0):
        self.write("1.events", first)
        self.write("2.events", second)
        return self.match("depot.script", "1.events", "2.events", status=status)

    def imported(self, log, number):
        self.write("games.log", log.text)
        arguments = ("games.log", "--script", "depot.script", "--round", number)
        return self.etscript("import", *arguments, status=None).out

    def test_a_line_that_comes_to_nothing(self):
        for second, line in [
            ("2:00 allies steal glod\n4:00 allies secure gold", 1),
            ("4:00 allies secure gold", 1),
            ("2:00 allies steal gold\n40:00 allies secure gold", 2),
            ("1:00 allies steal gold\n2:00 allies secure gold\n3:00 allies capture bunker", 3),
            ("1:00 expect gold is carried", 1),
        ]:
            with self.subTest(second):
                self.assertIsNone(self.winner(self.FIRST, second, status=1))
                self.assertEqual((self.doubts, self.points), ([("2.events", line)], [0, 0]))

    def test_a_line_after_the_first_round_s_end(self):
        self.assertIsNone(self.winner(self.FIRST.replace("5:00", "50:00"), "", status=1))
        out = self.etscript("match", "depot.script", "1.events", "2.events", status=1).out
        self.assert_pinned(out)
        self.assert_names(out.splitlines()[-1], "1.events:2")

    def test_an_attack_that_is_too_slow_is_no_slip(self):
        slow = "0:10 expect refused allies secure gold\n" + self.FIRST.replace("5:00", "6:00")
        self.assertEqual(self.winner(self.FIRST, slow), "first")

    def test_an_import_that_disagreed_with_the_server(self):
        self.write("depot.script", DEPOT.replace("wm_endround", ""))
        events = self.imported(Log().round(win_at(300)), 1)
        self.assertIsNone(self.winner(events, "", status=1))
        self.assert_pinned(self.reasons, "5:00")

    def test_an_import_that_lacks_its_end(self):
        events = self.imported(Log().round(win_at(300)[:1]), 1)
        self.assertIsNone(self.winner(events, "", status=1))
        self.assertEqual(self.winner(events.replace("# no result", "# seen"), ""), "draw")


if __name__ == "__main__":
    main()
