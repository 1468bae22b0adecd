"""etscript add: the parts themselves, and how they get into a script."""

import re
import resource
import shutil

from harness import ROOT, CliTest, main, package
from servers import bsp, sha1

PARTS = sorted(path.stem for path in (ROOT / "parts").glob("*.script"))
GAMES_OWN = "stolen|returned|captured|axis_capture|allied_capture"
FOR_BOTH_TEAMS = ("command_post", "door")
OWNED_PARTS = [(part, team) for part in PARTS
               for team in ([None] if part in FOR_BOTH_TEAMS else ["axis", "allies"])]

SCRIPT = b"""\
game_manager
{
\tspawn
\t{
\t\twm_axis_respawntime 30
\t\twm_allied_respawntime 20
\t\twm_set_round_timelimit 15
\t\twm_set_defending_team 0
\t\twm_setwinner 0
\t}
}
"""

ENTITIES = b"""\
{ classname worldspawn spawnflags 8 }
{ classname script_multiplayer scriptname game_manager }
{ classname info_player_intermission }
{ classname team_WOLF_objective description North spawnflags 1 origin "0 2048 64" }
{ classname team_CTF_redspawn spawnflags 3 origin "0 2048 24" }
{ classname team_WOLF_objective description South spawnflags 2 origin "0 -2048 64" }
{ classname team_CTF_bluespawn spawnflags 3 origin "0 -2048 24" }
"""


def with_teams_swapped(text):
    other = {"axis": "allies", "allies": "axis", "Axis": "Allies", "Allies": "Axis"}
    return re.sub(r"\b(axis|allies|Axis|Allies)\b", lambda word: other[word[0]], text)


class AddTest(CliTest):
    def start(self, script=SCRIPT, entities=ENTITIES):
        shutil.rmtree(self.folder)
        self.write("yard.script", script)
        if entities:
            self.write("yard.ent", entities)

    def add(self, part, team=None, name="thing"):
        options = ["--team", team] if team else []
        return self.etscript("add", part, name, "yard.script", "--json", *options).record("added")

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_refused(self, arguments, *facts):
        before = self.files()
        self.assert_unusable(["add", *arguments], *facts)
        self.assertEqual(self.files(), before)

    def assert_draws_nothing(self, script="yard.script"):
        for dialect in ("legacy", "et260"):
            self.assertEqual(self.etscript("check", script, "--dialect", dialect).codes(), [])


class Parts(AddTest):
    def each_part(self, check):
        for part, team in OWNED_PARTS:
            with self.subTest(part, team=team):
                self.start()
                self.add(part, team)
                check(part, team)

    def test_all_are_listed(self):
        listed = self.etscript("add", "--json").records("part")
        self.assertEqual(sorted(record["part"] for record in listed), PARTS)
        self.assert_pinned(self.etscript("add").out, *PARTS)

    def test_each_plays_its_rounds(self):
        def check(part, team):
            rounds = (ROOT / "tests" / "parts" / f"{part}.events").read_text()
            self.write("a.events", with_teams_swapped(rounds) if team == "allies" else rounds)
            for dialect in ("legacy", "et260"):
                self.etscript("test", "yard.script", "a.events", "--dialect", dialect)
        self.each_part(check)

    def test_each_is_clean_and_laid_out(self):
        def check(*_):
            self.assert_draws_nothing()
            self.etscript("fmt", "--check", "yard.script")
            self.assertNotRegex(self.read("yard.script"), rb"[<|>]|globalaccum")
        self.each_part(check)

    def test_no_order_of_plays_loses_an_ending_that_is_hooked_in(self):
        def check(*_):
            above, below = self.read("yard.script").decode().split("// WIN LOGIC", 1)
            # Whoever is last announced wins there, and the other team defends.
            number = 0 if re.findall(r'"The (Axis|Allies) ', above)[-1:] == ["Axis"] else 1
            above = re.sub(r"(wm_setwinner|defending_team) 0", rf"\1 {1 - number}", above)
            self.write("yard.script", f"{above}wm_setwinner {number}\nwm_endround //{below}")
            self.write("yard.rules", "possible ended by script\n")
            self.etscript("verify", "yard.script", "yard.rules", "--threads", 1)
        self.each_part(check)

    def test_each_prefab_gives_the_round_that_its_entities_give(self):
        def check(*_):
            prefab = self.read("thing_prefab.map")
            self.assertIn(b"not been compiled or played", prefab.splitlines()[0])
            self.write("built/yard.map", ENTITIES + prefab[prefab.index(b"// entity 1"):])
            self.write("built/yard.script", self.read("yard.script"))
            self.assertIn("yard.map", self.etscript("check", "built/yard.script").out)
            self.etscript("diff", "yard.script", "built/yard.script", "--threads", 1)
        self.each_part(check)

    def test_each_changes_only_its_own_things(self):
        def check(*_):
            self.write("old.script", SCRIPT)
            self.write("old.ent", ENTITIES)
            versions = ["diff", "old.script", "yard.script", "--threads", 1, "--json"]
            self.etscript(*versions, "--map", "old.ent")
            for setup in (["--map", "yard.ent"], ["--no-map"]):
                found = self.etscript(*versions, *setup, status=1).records("difference")
                self.assertTrue(found)
                for difference in found:
                    self.assertIn("thing", difference["message"])
        self.each_part(check)

    def test_all_fit_into_a_template_whose_tests_and_rules_still_hold(self):
        self.etscript("new", "escort", "yard")
        for part in PARTS:
            self.etscript("add", part, f"new_{part}", "yard/yard.script")
        self.assert_draws_nothing("yard/yard.script")
        self.etscript("test", "yard")
        self.etscript("verify", "yard/yard.script", "yard/yard.rules", "--threads", 1)
        brushes = re.findall(rb'"\*\d+"', self.read("yard/yard.ent"))
        self.assertEqual(len(brushes), len(set(brushes)))


class Adding(AddTest):
    def test_what_it_says(self):
        self.start()
        said = self.etscript("add", "Two-Stage", "foot_bridge", "yard.script").out
        self.assert_pinned(said, "yard.script", 13, "yard.ent", "foot_bridge_prefab.map")
        self.assertIn(b"the foot bridge!", self.read("yard.script"))

    def test_bytes_and_line_ends_are_kept(self):
        script = b"// caf\xe9\r\n" + SCRIPT.replace(b"\n", b"\r\n") + b"// no line end"
        self.start(script, ENTITIES + b"\0")
        self.assertTrue(self.add("gate")["same_on_old_map"])
        self.assertTrue(self.read("yard.script").startswith(script + b"\r\n\r\n//"))
        self.assertNotRegex(self.read("yard.script"), rb"[^\r]\n")
        self.assertNotIn(b"\r", self.read("yard.ent"))
        self.assert_draws_nothing()

    def test_without_a_map_only_the_prefab_has_the_entities(self):
        self.start(entities=None)
        self.assertIsNone(self.add("door")["entities"])
        self.assertEqual({path.name for path in self.files()}, {"yard.script", "thing_prefab.map"})

    def test_a_real_map_is_left_alone(self):
        self.start(entities=None)
        self.write("yard.map", ENTITIES)
        self.assert_pinned(self.etscript("add", "gate", "thing", "yard.script").out, "check")
        self.assertEqual(self.read("yard.map"), ENTITIES)

    def test_entities_beside_a_compiled_map_are_left_alone(self):
        self.start()
        self.write("yard.bsp", bsp(ENTITIES.decode()))
        self.assertIsNone(self.add("gate")["entities"])
        self.assertEqual(self.read("yard.ent"), ENTITIES)

    def test_spawn_pads_stand_inside_the_map(self):
        bounds = b'mapcoordsmins "8000 4000" mapcoordsmaxs "16000 -4000" spawnflags 8'
        self.start(entities=ENTITIES.replace(b"spawnflags 8", bounds).replace(b'"0 ', b'"9000 '))
        self.add("forward_spawn")
        self.assert_draws_nothing()

    def test_inner_names_that_are_taken_give_way(self):
        for part in PARTS:
            with self.subTest(part):
                self.start()
                self.add(part)
                inner = set(re.findall(rb'"(thing_\w+)', self.read("yard.ent")))
                calls = set(re.findall(rb"(?:trigger|equal \d) thing\w* (\w+)",
                                       self.read("yard.script")))
                lines = b"".join(b"trigger global %s\n" % each for each in calls)
                others = b"".join(b"{ classname info_notnull targetname %s }\n" % each
                                  for each in inner)
                self.start(SCRIPT.replace(b"\t}", lines + b"}"), ENTITIES + others)
                self.add(part, None if part in FOR_BOTH_TEAMS else "axis")
                words = re.sub(rb"//.*", b"", self.read("yard.script")[len(SCRIPT + lines):]
                               + self.read("yard.ent")[len(ENTITIES + others):])
                self.assertFalse(set(re.findall(rb"thing_\w+", words)) & inner)
                self.assertFalse(set(re.findall(rb"trigger (\w+)\n", words)) & calls)
                rounds = (ROOT / "tests" / "parts" / f"{part}.events").read_text()
                self.write("a.events", re.sub(rf"\bthing_\w+|(?<=trigger )(?!{GAMES_OWN})\w+",
                                              r"\g<0>_2", rounds))
                self.etscript("test", "yard.script", "a.events")

    def test_a_spawn_point_and_a_prefab_get_free_names_too(self):
        self.start()
        self.write("north_prefab.map", "mine")
        self.assertEqual(self.add("forward_spawn", name="north")["prefab"], "north_2_prefab.map")
        self.assertIn(b'"description" "north 2"', self.read("yard.ent"))
        self.assertEqual(self.read("north_prefab.map"), b"mine")
        self.assert_draws_nothing()

    def test_each_part_is_shown_to_keep_to_itself(self):
        for part in PARTS:
            for entities in ENTITIES, None:
                with self.subTest(part, has_map=bool(entities)):
                    self.start(entities=entities)
                    added = self.add(part)
                    self.assertTrue(added["starts_no_old_line"])
                    self.assertEqual(added["same_on_old_map"], bool(entities))
        self.assert_pinned(self.etscript("add", "gate", "wall", "yard.script").out, "map")

    def test_what_is_not_shown_is_not_claimed(self):
        self.start(SCRIPT.replace(b"wm_setwinner 0", b"wm_setwinner 5"), entities=None)
        self.assertFalse(self.add("gate")["starts_no_old_line"])
        self.assert_pinned(self.etscript("add", "door", "hatch", "yard.script").out)

    def test_a_pinned_script_draws_a_warning(self):
        self.start()
        digest = sha1(SCRIPT.decode())
        self.write("cup.config", f'configname "cup"\nmap yard\n{{\nmapscripthash {digest}\n}}\n')
        self.assert_pinned(self.etscript("add", "gate", "thing", "yard.script").err, "cup.config")


class Refusals(AddTest):
    def test_calls(self):
        self.start()
        for arguments, *facts in (
            (["vehical"], "vehicle"),
            (["tank", "tiger", "yard.script"], "vehicle"),
            (["submarine"], "submarine"),
            (["gate", "yard.script"], "gate"),
            (["gate", "a b", "yard.script"], "a b"),
            (["gate", "a" * 33, "yard.script"], 32),
            (["gate", "self", "yard.script"], "self"),
            (["gate", "thing", "yard.script", "--team", "red"], "red"),
            (["door", "thing", "yard.script", "--team", "axis"], "door"),
            (["gate", "thing", "lost.script"], "lost.script"),
        ):
            with self.subTest(" ".join(arguments)):
                self.assert_refused(arguments, *facts)

    def test_a_package(self):
        self.write("yard.pk3", package({"maps/yard.script": SCRIPT}))
        self.assert_refused(["gate", "thing", "yard.pk3"], "yard.pk3")

    def test_a_name_that_is_taken_gets_a_free_one_offered(self):
        self.start(SCRIPT + b"lamp\n{\nspawn\n{\nsetstate Lamp_2 invisible\n}\n}\n",
                   ENTITIES + b"{ classname info_notnull targetname Well }\n")
        self.assert_refused(["door", "lamp", "yard.script"], 12, "lamp_3")
        self.assert_refused(["gate", "well", "yard.script"], "yard.ent", 8, "well_2")
        refusal = self.etscript("add", "door", "lamp", "yard.script", "--json", status=2)
        self.assertEqual([(each["file"], each["line"]) for each in refusal.records("diagnostic")],
                         [("yard.script", 12)])
        self.add("door", name="lamp_3")

    def test_ends_that_would_hide_the_part(self):
        for title, script, entities in (
            ("open block", SCRIPT + b"lamp\n{\nspawn\n{\n", ENTITIES),
            ("open comment", SCRIPT + b"/* old", ENTITIES),
            ("stray word", SCRIPT + b"lamp", ENTITIES),
            ("broken script", SCRIPT.replace(b"wm_setwinner", b"wm_setwiner"), ENTITIES),
            ("UTF-16", SCRIPT.decode().encode("utf-16"), ENTITIES),
            ("open comment in the map", SCRIPT, ENTITIES + b"/* old"),
        ):
            with self.subTest(title):
                self.start(script, entities)
                self.assert_refused(["gate", "thing", "yard.script"])

    def test_a_second_command_post(self):
        self.start()
        self.add("command_post")
        self.assert_refused(["command_post", "other", "yard.script"], "sethqstatus")

    def test_a_second_object_of_one_team(self):
        self.start()
        self.add("carried")
        self.assert_refused(["carried", "other", "yard.script"], "Axis")
        self.assert_refused(["carried", "other", "yard.script", "--no-map"], "--map")
        self.add("carried", "allies", "other")

    def test_lines_that_the_part_would_share(self):
        self.start(SCRIPT[:-2] + b"trigger axis_object_stolen\n{\ntrigger global stolen\n}\n}\n")
        self.assert_refused(["carried", "thing", "yard.script", "--team", "allies"], "stolen", 13)
        self.start(SCRIPT[:-2] + b"trigger axis_object_stolen\n{\nhalt\n}\n}\n")
        self.assert_refused(["carried", "thing", "yard.script"], "axis_object_stolen", 11)

    def test_one_objective_too_many(self):
        objective = b"{ classname trigger_objective_info track site model *1 }\n"
        self.start(entities=ENTITIES + 18 * objective)
        self.assert_refused(["gate", "thing", "yard.script"], 18)

    def test_links_stay_links(self):
        self.start()
        (self.folder / "real").mkdir()
        for name in ("yard.script", "yard.ent"):
            (self.folder / name).rename(self.folder / "real" / name)
            (self.folder / name).symlink_to(f"real/{name}")
        self.add("door")
        for name in ("yard.script", "yard.ent"):
            self.assertTrue((self.folder / name).is_symlink())
            self.assertIn(b"thing", self.read(f"real/{name}"))

    def test_a_failed_write_undoes_the_others(self):
        def leave_no_room_for_the_script():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

        self.start(SCRIPT + b"// long\n" * 2000)
        before = self.files()
        result = self.etscript("add", "gate", "thing", "yard.script", status=2,
                               prepare=leave_no_room_for_the_script)
        self.assert_names(result.err, "yard.script")
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    main()
