"""What the studio's page is told: places, states, plays, and edits of the log."""

import random

from harness import ROOT, CliTest, main, package
from sample import ENTITIES, SCRIPT, WIN, line_of, write_map
from studio_client import StudioSession, tga

RED, BLUE = (255, 0, 0), (0, 0, 255)
WITH_CORNERS = ENTITIES.replace(
    '"worldspawn"', '"worldspawn" "mapcoordsmins" "-100 100" "mapcoordsmaxs" "100 -100"')
# For these the question is why the other state does not hold.
LACKS = ("standing", "not built", "at home", "closed", "switched off")
TEMPLATES = ("attack_defend", "capture_the_flag", "dual_objective", "escort", "king_of_the_hill")


def thing(scene, name):
    return next(each for each in scene["things"] if name in (each["name"], each["title"]))


def states(scene, name):
    return [state["text"] for state in thing(scene, name)["states"]]


class StudioTest(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def start(self, *arguments):
        session = StudioSession(self.folder, *(arguments or ["town.script"]))
        self.addCleanup(session.close)
        return session


class Scenes(StudioTest):
    def test_things_change_with_time(self):
        studio = self.start()
        seen = [(states(scene, "gate"), states(scene, "gold"), scene["winningTeam"])
                for scene in (studio.scene(WIN, ms) for ms in (5000, 35000, 45000, 70000))]
        self.assertEqual(seen, [(["standing"], ["hidden"], "axis"),
                                (["destroyed"], ["at home"], "axis"),
                                (["destroyed"], ["carried"], "axis"),
                                (["destroyed"], ["carried", "secured"], "allies")])

    def test_a_play_that_is_not_possible_says_why(self):
        plays = thing(self.start().scene("", 5000), "gold")["plays"]
        steal = next(play for play in plays if play["label"] == "steal")
        self.assert_pinned(steal["refusal"], "gold", line_of("setstate gold default"))

    def test_dynamite_counts_down(self):
        scene = self.start().scene("0:10 allies plant gate\n", 28000)
        charge = thing(scene, "gate")["states"][-1]
        self.assert_pinned(f"{charge['text']}\n{charge['reason']}", 12, "0:10")

    def test_the_leader_is_whoever_wins_if_time_runs_out(self):
        studio = self.start(ROOT / "maps" / "king_of_the_hill.script")
        self.assertIsNone(studio.scene("", 5000)["winningTeam"])
        capture = next(play["step"] for each in studio.scene("", 5000)["things"]
                       for play in each["plays"] if play["team"] == "allies")
        self.assertEqual(studio.scene(f"0:10 {capture}\n", 20000)["winningTeam"], "allies")

    def test_a_vehicle_takes_its_riders_along(self):
        studio = self.start(ROOT / "maps" / "escort.script")
        first = studio.scene("", 5000)
        area = next(each for each in first["things"] if each["role"] == "area")
        later = studio.scene(f"0:05 {area['plays'][0]['step']}\n", 15000)
        truck = next(each for each in later["things"] if each["role"] == "mover")
        self.assertEqual(area["anchor"], truck["anchor"])
        self.assertEqual(thing(later, area["name"])["place"], truck["place"])
        self.assertNotEqual(area["place"], truck["place"])
        self.assertEqual(states(later, truck["name"]), ["moving"])
        self.assertIn("starts to move", truck["states"][0]["reason"])

    def test_a_brush_is_placed_by_its_bounds(self):
        prefab = ROOT / "maps" / "attack_defend_prefab.map"
        scene = self.start(ROOT / "maps" / "attack_defend.script", "--map", prefab).scene("", 5000)
        self.assertTrue(all(each["place"] for each in scene["things"]))

    def test_without_a_map_the_triggers_of_the_map_are_offered(self):
        scene = self.start("town.script", "--no-map").scene("", 5000)
        self.assertEqual([play["step"] for play in thing(scene, "cart")["plays"]],
                         ["cart trigger push"])

    def test_only_repeats_that_are_close_together_are_one_line_of_the_story(self):
        log = "".join(f"{time} allies enter zone\n" for time in ("10s", "11s", "3m"))
        story = self.start().ask("round", events=log, path="a.events")["story"]
        self.assertEqual([(line["ms"], line["count"]) for line in story if line["kind"] == "step"],
                         [(10000, 2), (180000, 1)])

    def test_a_count_that_decides_the_round_is_a_score(self):
        self.write("town.script", SCRIPT.replace(
            "wm_setwinner 1", "accum 3 inc 1\naccum 3 abort_if_less_than 2\nwm_setwinner 1"))
        self.assertEqual([(value["index"], value["value"]) for value in
                          self.start().scene(WIN, 70000)["values"] if value["isScore"]], [(3, 1)])

    def test_a_malformed_log_is_refused_with_its_line(self):
        studio = self.start()
        self.assertIsNone(studio.ask("round", events="\nsoon allies win\n", path="a.events"))
        self.assertEqual(studio.errors[0]["line"], 2)
        self.assertIsNone(studio.ask("scene", ms=0))

    def test_random_clicks_agree_with_test(self):
        """What is offered is not refused, what is refused is, and each value is as it is shown."""
        for seed, name in enumerate(TEMPLATES * 2):
            with self.subTest(name, seed=seed):
                script = ROOT / "maps" / f"{name}.script"
                self.write("clicks.events", click_about(self.start(script), random.Random(seed)))
                self.etscript("test", script, "clicks.events")


def click_about(studio, chance, turns=12):
    events, checked = "", ""
    for ms in range(5000, 5000 + turns * 31000, 31000):
        scene = studio.scene(events, ms)
        plays = [play for each in scene["things"] for play in each["plays"]
                 if play["step"] and not play["lastsMs"]]
        possible = [play for play in plays if not play["refusal"]]
        checked += "".join(f"{ms} expect refused {play['step']}\n"
                           for play in plays if play["refusal"])
        checked += "".join(f"{ms} expect {value['condition']}\n"
                           for value in scene["values"] if value["bit"] < 0)
        checked += "".join(
            f"{ms} expect {'not ' * (state['text'] in LACKS)}({state['condition']})\n"
            for each in scene["things"] for state in each["states"] if state["condition"])
        if not possible:
            break
        step = chance.choice(possible)["step"]
        events = studio.ask("play", ms=ms, step=step)
        checked += f"{ms} {step}\n"
    return checked


class LogEdits(StudioTest):
    def play(self, events, ms, step="axis capture flag"):
        studio = self.start()
        studio.scene(events, 0)
        edited = studio.ask("play", ms=ms, step=step)
        return [line.split(maxsplit=1) for line in edited.splitlines()]

    def test_a_play_in_the_past_leaves_later_ones_at_their_times(self):
        self.assertEqual(self.play("# mine\n" + WIN, 35000), [
            ["#", "mine"], ["0:30", "allies destroy gate"], ["0:35", "axis capture flag"],
            ["0:40", "allies steal gold"], ["+20s", "allies secure gold"]])

    def test_a_play_goes_before_what_is_expected_at_the_end(self):
        self.assertEqual(self.play("end expect winner axis", 5000),
                         [["0:05", "axis capture flag"], ["end", "expect winner axis"]])

    def test_a_wait_goes_on_after_a_play_that_falls_in_it(self):
        log = "0:10 allies plant gate\n+0 wait until gate is destroyed\n"
        self.assertEqual([time for time, _ in self.play(log, 20000)], ["0:10", "0:20", "0:20"])
        self.assertEqual([time for time, _ in self.play(log, 50000)], ["0:10", "+0", "0:50"])

    def test_a_round_is_cut_after_a_time(self):
        studio = self.start()
        studio.scene(WIN, 0)
        self.assertEqual(studio.ask("cut", ms=45000).splitlines(), WIN.splitlines()[:2])

    def test_a_saved_test_passes_until_the_result_changes(self):
        studio = self.start("town.script", "--set", "g_userTimeLimit=3")
        studio.scene("script elsewhere.script\n0:30 allies destroy gate\n", 0)
        path = self.write("tests/a.events", "")
        path.write_text(studio.ask("test", script="town.script", path="tests/a.events"))
        self.etscript("test", "tests")
        self.write("town.script", SCRIPT.replace("wm_setwinner 0", "wm_setwinner 1"))
        self.etscript("test", "tests", status=1)

    def test_a_saved_test_has_the_settings_that_the_round_had(self):
        self.write("league.cfg", "set g_userAxisRespawnTime 7\n")
        self.write("tests/a.events", "")
        studio = self.start("town.script", "--set", "g_userTimeLimit=3")
        studio.ask("round", path="tests/a.events", events="config ../league.cfg\n"
                   "set g_userTimeLimit 9\n0:10 expect respawn axis == 7s\n")
        self.write("b.events", studio.ask("test", script="town.script", path="b.events"))
        self.etscript("test", "b.events")

    def test_each_case_stands_alone_with_what_all_share(self):
        self.write("a.events", "script town.script\nlet won = winner allies\n"
                   "case one\n1:00 axis capture flag\ncase two\nend expect won\n")
        self.assertEqual([case["events"] for case in self.start().ask("cases", path="a.events")], [
            "let won = winner allies\ncase one\n1:00 axis capture flag\n",
            "let won = winner allies\ncase two\nend expect won\n"])


class Files(StudioTest):
    def picture_of(self, files):
        self.write("packed/town.pk3", package({"maps/town.script": SCRIPT,
                                               "maps/town.ent": WITH_CORNERS, **files}))
        studio = self.start("packed/town.pk3")
        studio.ask("round", events="", path="a.events")
        errors = studio.errors
        plan = studio.ask("plan")
        self.assertEqual((plan["topLeft"], plan["bottomRight"]), ([-100, 100], [100, -100]))
        return plan["width"], studio.receive(), errors

    def test_the_command_map_is_read_from_the_top(self):
        for is_packed in (False, True):
            picture = tga([[RED, RED], [BLUE, RED]], is_packed)
            self.assertEqual(self.picture_of({"Levelshots/Town_cc.tga": picture}),
                             (2, bytes([*RED, 255, *RED, 255, *BLUE, 255, *RED, 255]), []))

    def test_a_shader_may_name_another_picture(self):
        shader = "levelshots/town_cc_automap\n{\n nopicmip\n {\n  clampmap art/old.tga\n }\n}\n"
        png = (ROOT / "tests/fuzz/seeds/picture/dot.png").read_bytes()
        self.assertEqual(self.picture_of({"scripts/a.shader": shader, "art/old.png": png}),
                         (0, png, []))

    def test_a_damaged_picture_is_named_and_left_out(self):
        _, picture, (error,) = self.picture_of({"levelshots/town_cc.tga": b"no picture"})
        self.assertEqual((picture, error["file"]), (b"", "packed/town.pk3:levelshots/town_cc.tga"))

    def test_a_text_comes_with_the_encoding_to_write_it_back_in(self):
        studio = self.start(".")
        for raw, text, is_latin1 in ((b"Tr\xc3\xa4ger", "Träger", False),
                                     (b"Tr\xe4ger \xc3\xa4", "Träger Ã¤", True)):
            self.write("a.script", raw)
            self.assertEqual(studio.ask("text", path="a.script"),
                             {"text": text, "isLatin1": is_latin1})

    def test_a_servers_script_gets_the_options_that_play_it_alike(self):
        server = ROOT / "examples" / "server"
        listing = self.start(server).ask("maps")
        self.assertEqual(([each["name"] for each in listing["maps"]], listing["isServer"]),
                         (["depot", "yard_b3"], True))
        script = self.start(server, "--map-name", "depot").ask("script", folder=str(server))
        options = [word for option in script["options"] for word in option]
        self.assertEqual(
            self.etscript("run", script["file"], *options, "--json").record("result"),
            self.etscript("run", server, "--map-name", "depot", "--json").record("result"))


if __name__ == "__main__":
    main()
