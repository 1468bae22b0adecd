"""Tests `new --from`: wrong tables, writing a map again, and the rounds that come of it."""

import random
import re
import shutil
from collections import Counter

from expected import UPDATING
from harness import ROOT, CliTest, main, run, told
from table_model import random_round, random_table

MAPS = ROOT / "maps"
EVERY_KEY = ROOT / "tests/fuzz/seeds/table/every_key.ini"

ROUND = "[round]\nminutes = 10\n"
DEFENDED = ROUND + "defender = axis\n"
GATE = "[gate]\nverb = destroy\nteam = allies\n"
FLAG = "[flag]\nverb = capture\nteam = allies\n"
FLAG_OF_BOTH = FLAG.replace("allies", "both")
TRUCK = "[truck]\nverb = escort\nteam = allies\n"
WALL = "[wall]\nverb = build\n"
STAMPED = ["m.script", "m.ent", "m.objdata", "m.arena", "m.rules", "m_prefab.map", "tests/m.events"]

# The title, the table, and the facts that the message must name. `>` marks the line at fault.
WRONG_TABLES = [
    ("empty", ">", "[round]"),
    ("no round", ">" + GATE, "[round]"),
    ("round misspelt", GATE + ">[rounds]\nminutes = 10", "rounds", "[round]"),
    ("no section", ">minutes = 10\n" + GATE),
    ("no minutes", ">[round]\n" + GATE, "minutes"),
    ("no objective", ">" + ROUND),
    ("open heading", ROUND + ">[gate\nverb = destroy", "]"),
    ("key on the heading's line", ROUND + ">[gate] verb = destroy", "]"),
    ("second line of a text", ROUND + GATE + "text = Blow up\n>  the gate"),
    ("comment as in scripts", ROUND + ">// the gate\n" + GATE, ";"),
    ("comment after #", ROUND + GATE + ">weight = 2 # heavy", ";"),
    ("long line", ROUND + GATE + ">text = " + "x" * 191, 198, 197),
    ("unknown key", ROUND + GATE + ">wieght = 2", "wieght", "weight"),
    ("key of the round", ROUND + GATE + ">defender = axis", "defender", "[round]"),
    ("key of an objective", ROUND + ">verb = destroy", "verb"),
    ("repeated key", ROUND + GATE + ">Team = axis", "team", 5),
    ("both spellings", ROUND + "allied_respawn = 5\n>allies_respawn = 5\n" + GATE, 3),
    ("repeated section", ROUND + GATE + ">" + GATE, "gate", 3),
    ("empty section", ROUND + ">[door]\n" + GATE, "door"),
    ("empty value", ROUND + GATE + ">text =", "text"),
    ("no verb", ROUND + ">[gate]\nteam = axis", "verb"),
    ("no team", ROUND + ">[gate]\nverb = destroy", "team"),
    ("unknown verb", ROUND + "[gate]\n>verb = destory", "destory", "destroy"),
    ("unknown team", ROUND + WALL + ">team = allied", "allied", "allies"),
    ("both defend", ROUND + ">defender = both\n" + GATE, "both"),
    ("unknown defender", ROUND + ">defender = germans\n" + GATE, "axis"),
    ("unknown answer", ROUND + GATE + ">optional = true", "yes"),
    ("no-break space", ROUND + WALL + ">team =\u00a0axis"),
    ("no minutes at all", "[round]\n>minutes = 0\n" + GATE, 1, 600),
    ("too many minutes", "[round]\n>minutes = 601\n" + GATE, 601, 600),
    ("half a minute", "[round]\n>minutes = 7,5\n" + GATE, "7,5"),
    ("negative weight", ROUND + GATE + ">weight = -1", 0, 1000),
    ("huge weight", ROUND + GATE + ">weight = 18446744073709551617", 1000),
    ("no respawn time", ROUND + ">axis_respawn = 0\n" + GATE, "axis_respawn"),
    ("nine", ROUND + "".join(GATE.replace("gate", f"g{n}") for n in range(8)) + ">" + GATE, 8),
    ("blank in a name", ROUND + ">" + GATE.replace("gate", "main gate"), "main gate"),
    ("digit first", ROUND + ">" + GATE.replace("gate", "1st"), "1st"),
    ("long name", ROUND + ">" + GATE.replace("gate", "g" * 25), 24),
    ("longer name", ROUND + ">" + GATE.replace("gate", "g" * 80), 24),
    *((name, ROUND + ">" + GATE.replace("gate", name), name)
      for name in ("game_manager", "self", "allies", "objective", "not", "wait")),
    ("clash", ROUND + GATE + ">" + GATE.replace("gate", "gate_effects"), "gate_effects"),
    ("quote", ROUND + GATE + '>text = "Blow it up"', '"'),
    ("tab", ROUND + GATE + ">text = Blow\tit up", "text"),
    ("long text", ROUND + GATE + ">text = " + "x" * 181, 181, 180),
    ("long title", ROUND + GATE + ">title = " + "x" * 49, 49, 48),
    ("semicolon in a title", ROUND + GATE + ">title = gate;door", ";"),
    ("spawn of a gate", ROUND + GATE + ">spawn = Yard", "capture"),
    ("spawn not in English", ROUND + FLAG + ">spawn = Br\u00fccke"),
    ("spawn at the base", ROUND + FLAG + ">spawn = axis base", "axis base"),
    ("one spawn twice",
     ROUND + FLAG + "spawn = Yard\n" + FLAG.replace("flag", "hill") + ">spawn = Yard", "Yard"),
    ("after nothing", ROUND + GATE + TRUCK + ">after = gaet", "gaet", "gate"),
    ("after or", ROUND + GATE + FLAG + TRUCK + ">after = gate or flag", "or"),
    ("after itself", ROUND + GATE + ">after = gate", "gate"),
    ("cycle", ROUND + GATE + ">after = truck\n" + TRUCK + "after = wall\n" + WALL
     + "team = allies\nafter = gate", "gate", "truck"),
    ("after the enemy's", ROUND + GATE + FLAG_OF_BOTH + ">after = gate", "Axis", "gate"),
    ("post after",
     ROUND + FLAG_OF_BOTH + WALL + "team = both\ncommand_post = yes\n>after = flag"),
    ("blocks no escort", ROUND + GATE + WALL + "team = axis\n>blocks = gate", "gate"),
    ("blocks its own", ROUND + TRUCK + WALL + "team = allies\n>blocks = truck", "truck", "Axis"),
    ("both block", ROUND + TRUCK + WALL + "team = both\n>blocks = truck", "team"),
    ("barrier counts", ROUND + TRUCK + WALL + "team = axis\n>blocks = truck", "optional"),
    ("after a barrier", ROUND + TRUCK + WALL + "team = axis\noptional = yes\nblocks = truck\n"
     + GATE.replace("allies", "axis") + ">after = wall", "gate", "wall", "truck"),
    ("nothing counts", ROUND + GATE + ">optional = yes", "optional"),
    ("nothing for the Axis", ">" + ROUND + GATE, "Axis", "defender"),
    ("nothing to attack", ROUND + ">defender = allies\n" + GATE, "Axis"),
    ("won at the start", DEFENDED + GATE + ">" + FLAG_OF_BOTH, "Axis", "flag"),
]


class TableTest(CliTest):
    def generate(self, table, *options, status=0):
        self.write("t.ini", table.encode() if isinstance(table, str) else table)
        return self.etscript("new", "m", "--from", "t.ini", *options, status=status)

    def contents(self):
        files = (path for path in (self.folder / "m").rglob("*") if path.is_file())
        return {path.relative_to(self.folder / "m").as_posix(): path.read_bytes() for path in files}

    def assert_clean(self):
        for dialect in "legacy", "et260":
            checked = self.etscript("check", "m/m.script", "--dialect", dialect, "--json")
            self.assertEqual(checked.records("diagnostic"), [])
        self.etscript("fmt", "m/m.script", "--check")
        self.assertEqual(self.etscript("test", "m", "--json").records("diagnostic"), [])

    def assert_sound(self):
        self.assert_clean()
        self.assert_verified()

    def assert_verified(self):
        verified = self.etscript("verify", "m/m.script", "m/m.rules", "--json")
        self.assertEqual(verified.records("finding") + verified.records("diagnostic"), [])
        self.assertEqual(verified.record("verdict")["verdict"], "verified")


class Reading(TableTest):
    def test_a_fault_is_told_with_its_line(self):
        for title, marked, *facts in WRONG_TABLES:
            with self.subTest(title):
                line = marked[:marked.index(">")].count("\n") + 1
                result = self.generate(marked.replace(">", ""), status=2)
                self.assert_pinned(result.err, f"t.ini:{line}", *facts)
                self.assertFalse((self.folder / "m").exists())

    def test_a_program_gets_the_fault_or_the_files_as_records(self):
        fault = self.generate(DEFENDED + GATE + "wieght = 2", "--json", status=2)
        self.assertEqual([(each["file"], each["line"]) for each in fault.records("diagnostic")],
                         [("t.ini", 7)])
        self.assertIn(fault.record("diagnostic")["message"], fault.err)
        self.assert_pinned(told(fault.record("diagnostic")), "[not-written]")
        made = self.generate(DEFENDED + GATE, "--json")
        files = {each["path"][len("m/"):]: each["text"].encode() for each in made.records("file")}
        self.assertEqual(files, self.contents())
        self.assertEqual(made.record("made")["written"], len(files))
        self.assertEqual(self.generate(DEFENDED + GATE, "--json").record("made")["written"], 0)
        listed = self.etscript("new", "--json").records("template")
        self.assertIn("escort", [each["name"] for each in listed])

    def test_the_way_of_saving_makes_no_difference(self):
        text = EVERY_KEY.read_text()
        ways = {
            "CRLF": text.replace("\n", "\r\n"),
            "CR": text.replace("\n", "\r"),
            "BOM": text.encode("utf-8-sig"),
            "UTF-16": text.replace("\n", "\r\n").encode("utf-16"),
            "no last line end": text.rstrip(),
            "indented": text.replace("\n", " \n\t "),
            "capitals": re.sub(r"(?m)^\[?\w+|= (axis|both|yes|gate)", lambda m: m[0].upper(), text),
            "blanks in headings": text.replace("[", "[ ").replace("]", " ]"),
            "long comments": text.replace("\n", f" ;{'x' * 300}\n#{'y = 1' * 99}\n"),
            "round last": text[text.index("[gate]"):] + text[:text.index("[gate]")],
            "other spelling": text.replace("allied_respawn", "allies_respawn"),
        }
        self.generate(text)
        plain = self.contents()
        for way, table in ways.items():
            with self.subTest(way):
                shutil.rmtree(self.folder / "m")
                self.generate(table)
                self.assertEqual({**self.contents(), "m.ini": plain["m.ini"]}, plain)

    def test_the_size_has_a_limit(self):
        self.generate((DEFENDED + GATE).ljust(1024 * 1024, ";"))
        result = self.generate((DEFENDED + GATE).ljust(1024 * 1024 + 1, ";"), status=2)
        self.assert_pinned(result.err, "t.ini")

    def test_a_table_that_notepad_has_renamed_is_found(self):
        self.write("t.ini.txt", DEFENDED + GATE)
        self.assert_unusable(["new", "m", "--from", "t.ini"], "t.ini.txt")

    def test_standard_input_is_read_and_copied(self):
        self.etscript("new", "m", "--from", "-", stdin=DEFENDED + GATE)
        self.assertTrue(self.contents()["m.ini"].startswith((DEFENDED + GATE).encode()))

    def test_a_wrong_call_is_put_right(self):
        self.write("t.ini", DEFENDED + GATE)
        for call, fact in [("--from t.ini", "--from"), ("escort m --from t.ini", "--from"),
                           ("m t.ini", "--from"), ("m --from", "FILE"), ("m --from u.ini", "u.ini"),
                           ("m.1 --from t.ini", "m.1"), ("escort m --force", "--from")]:
            with self.subTest(call):
                self.assert_unusable(["new", *call.split()], fact)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["t.ini"])


class WritingAgain(TableTest):
    def setUp(self):
        super().setUp()
        self.first = self.generate(DEFENDED + GATE)

    def change(self, name, how):
        return self.write(f"m/{name}", how(self.contents()[name])).read_bytes()

    def test_the_first_time_names_each_file(self):
        self.assertCountEqual(self.contents(), [*STAMPED, "m.ini"])
        self.assert_pinned(self.first.out, *STAMPED)

    def test_the_same_table_changes_nothing(self):
        before = self.contents()
        self.assert_pinned(self.generate(DEFENDED + GATE).out)
        self.assertEqual(self.contents(), before)

    def test_a_changed_table_gives_what_it_would_give_afresh(self):
        self.generate(DEFENDED + GATE + FLAG)
        again = self.contents()
        shutil.rmtree(self.folder / "m")
        self.generate(DEFENDED + GATE + FLAG)
        self.assertEqual(again, self.contents())

    def test_from_inside_the_folder_the_table_is_left_alone(self):
        table = self.change("m.ini", lambda text: text + FLAG.encode())
        self.assertEqual(run("new", ".", "--from", "m.ini", cwd=self.folder / "m").status, 0)
        self.assertEqual(self.contents()["m.ini"], table)
        self.assertIn(b"flag_effects", self.contents()["m.script"])
        self.assert_sound()

    def test_own_parts_are_kept_byte_for_byte(self):
        own = {name: (b"#" if name.endswith(("rules", "events")) else b"//") + b" t\xfcr \t\r\n\n"
               for name in STAMPED}
        for name in STAMPED:
            self.change(name, lambda text: text + own[name])
        self.generate(DEFENDED.replace("10", "12") + GATE + "title = door")
        for name in STAMPED:
            self.assertTrue(self.contents()[name].endswith(own[name]), name)
        self.assertIn(b"wm_set_round_timelimit 12", self.contents()["m.script"])

    def test_an_own_effect_still_runs_and_a_new_objective_gets_its_block(self):
        def add_effect(text):
            start = text.index(b"{", text.rindex(b"trigger done")) + 1
            return text[:start] + b'\nwm_announce   "Boom"' + text[start:].rstrip() + b" // last"
        self.change("m.script", add_effect)
        self.generate(DEFENDED + GATE + FLAG)
        self.etscript("fmt", "m/m.script")
        self.generate(DEFENDED + GATE + FLAG + TRUCK)
        blocks = re.findall(rb"(?m)^(\w+)_effects", self.contents()["m.script"])
        self.assertEqual(blocks, [b"gate", b"flag", b"truck"])
        self.write("a.events", '1:00 allies destroy gate\n+1s expect announced "Boom"')
        self.etscript("test", "m/m.script", "a.events")

    def test_an_own_effect_that_is_left_behind_is_named(self):
        self.change("m.script", lambda text: text.replace(b"\t{\n\t}", b"\t{\nwait 50\n}"))
        self.assertEqual(self.generate(DEFENDED + GATE + FLAG, "--json").records("idle"), [])
        said = self.generate(DEFENDED + GATE.replace("gate", "door")).out
        self.assert_pinned(said, "gate_effects")
        self.assertNotIn("flag_effects", said)

    def test_windows_line_ends_and_a_byte_order_mark_are_no_edit(self):
        for name in [*STAMPED, "m.ini"]:
            self.change(name, lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
        self.generate(DEFENDED + GATE + FLAG)
        for name in STAMPED:
            self.assertNotRegex(self.contents()[name], rb"[^\r]\n", name)
        self.assert_sound()

    def test_an_edit_stops_everything_and_force_keeps_it(self):
        edits = {"above": lambda text: text.replace(b"\n", b"\n;\n", 1), "whole": lambda _: b"mine"}
        for name in [*STAMPED, "m.ini"]:
            for number, (kind, edit) in enumerate(edits.items(), 1):
                with self.subTest(name=name, kind=kind):
                    table = DEFENDED.replace("10", str(10 + number)) + GATE
                    edited = self.change(name, edit)
                    before = self.contents()
                    self.assert_pinned(self.generate(table, status=2).err, name, "--force")
                    self.assertEqual(self.contents(), before)
                    backup = name + (".bak" if number == 1 else ".2.bak")
                    self.assert_names(self.generate(table, "--force").out, backup)
                    kept = {old: text for old, text in before.items() if old.endswith(".bak")}
                    now = {new: text for new, text in self.contents().items() if ".bak" in new}
                    self.assertEqual(now, {**kept, backup: edited})
        self.assert_sound()

    def test_words_on_the_stamp_are_an_edit_and_force_keeps_the_own_part(self):
        self.change("m.rules", lambda text: text.rstrip() + b" mine\npossible winner allies\n")
        self.generate(DEFENDED + GATE, status=2)
        self.generate(DEFENDED + GATE, "--force")
        self.assertTrue(self.contents()["m.rules"].endswith(b".\npossible winner allies\n"))

    def test_a_broken_own_part_gets_nothing_added(self):
        for name in "m.script", "m.ent":
            with self.subTest(name):
                good = self.contents()[name]
                self.change(name, lambda text: text + b"{ /* never closed\n")
                before = self.contents()
                self.assert_pinned(self.generate(DEFENDED + GATE + FLAG, status=2).err, name)
                self.assertEqual(self.contents(), before)
                self.write(f"m/{name}", good)

    def test_a_file_that_cannot_be_written_stops_the_others(self):
        shutil.rmtree(self.folder / "m/tests")
        self.write("m/tests", "a file")
        before = self.contents()
        self.assert_names(self.generate(DEFENDED + FLAG, status=2).err, "tests")
        self.assertEqual(self.contents(), before)


class Rounds(TableTest):
    def test_every_key_gives_a_sound_round(self):
        self.generate(EVERY_KEY.read_text())
        self.assert_sound()

    def test_the_prefab_is_the_same_round(self):
        self.generate(EVERY_KEY.read_text())
        log = "m/tests/m.events"
        with_entities = self.etscript("run", log, "--json")
        with_prefab = self.etscript("run", log, "--map", "m/m_prefab.map", "--json")
        self.assertTrue(with_entities.records("result"))
        self.assertEqual(with_prefab.records("result"), with_entities.records("result"))
        self.etscript("test", log, "--map", "m/m_prefab.map")
        self.etscript("verify", "m/m.script", "m/m.rules", "--map", "m/m_prefab.map")

    def test_the_tie_break_follows_a_changed_weight(self):
        self.write("a.events", """
            1:00 axis destroy allied_radio
            2:00 allies destroy axis_radio
            3:00 allies build allied_tower
            4:00 axis build axis_tower
        """)
        for weight, winner in (1, "allies"), (5, "axis"):
            table = (MAPS / "dual_objective.ini").read_text()
            self.generate(table.replace("weight = 1", f"weight = {weight}"))
            result = self.etscript("run", "m/m.script", "a.events", "--json").record("result")
            self.assertEqual(result["winner"], winner)
            self.assert_sound()

    def test_random_tables_are_sound_and_score_by_the_rule(self):
        decisions, keys = Counter(), set()
        for seed in range(40):
            dice = random.Random(seed)
            table = random_table(dice)
            keys.update(re.findall(r"(\w+) =", table.text()))
            with self.subTest(seed=seed, table=table.text()):
                shutil.rmtree(self.folder / "m", ignore_errors=True)
                self.generate(table.text())
                rounds = [random_round(table, dice) for _ in range(40)]
                decisions.update(each.decision for each in rounds)
                log = "".join(f'case "{n}"\n{each.log}' for n, each in enumerate(rounds))
                self.write("random.events", log)
                self.etscript("test", "m/m.script", "random.events")
                self.assert_clean()
                # With more, the search can take too long for a test.
                if len(table.objectives) <= 3:
                    self.assert_verified()
        self.assertCountEqual(decisions, ["outright", "defender", "sum", "first", "draw"])
        self.assertLessEqual({"after", "blocks", "spawn", "command_post"}, keys)


class ShippedTables(CliTest):
    def test_their_files_are_current(self):
        for table in sorted(MAPS.glob("*.ini")):
            with self.subTest(table.name):
                copy = self.folder / table.stem
                shutil.copytree(MAPS, copy)
                self.etscript("new", copy, "--from", copy / table.name)
                # In a folder called maps the game would not find it, and `check` would say so.
                (copy / f"{table.stem}.arena").unlink()
                for path in sorted(path for path in copy.rglob("*") if path.is_file()):
                    shipped = MAPS / path.relative_to(copy)
                    if UPDATING:
                        shipped.write_bytes(path.read_bytes())
                    self.assertEqual(path.read_bytes(), shipped.read_bytes(), shipped)

    def test_a_template_is_its_table(self):
        for table in sorted(MAPS.glob("*.ini")):
            with self.subTest(table.name):
                self.etscript("new", table.stem, f"a/{table.stem}_b1")
                self.etscript("new", f"b/{table.stem}_b1", "--from", table)
        first, second = ({path.relative_to(self.folder / side): path.read_bytes()
                          for path in (self.folder / side).rglob("*.*")} for side in "ab")
        self.assertEqual(len(first), 3 * (len(STAMPED) + 1))
        self.assertEqual(first, second)


if __name__ == "__main__":
    main()
