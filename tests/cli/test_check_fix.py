"""`check --fix`: what it changes, and above all what it leaves."""

import os
import random
import unittest

from harness import CliTest, main, package
from mill import PATHS, mill_files


def gate(*lines):
    return "gate\n{\n\tdeath\n\t{\n" + "".join(f"\t\t{line}\n" for line in lines) + "\t}\n}\n"


class Fix(CliTest):
    def fixed(self, text, *options, status=0):
        path = self.write("a.script", text.encode("latin-1"))
        self.result = self.etscript("check", "a.script", "--fix", *options, status=status)
        return path.read_bytes().decode("latin-1")

    def test_what_follows_a_nul_is_kept(self):
        self.assertEqual(self.fixed(gate("wiat 50") + "\0notes"), gate("wait 50") + "\0notes")

    def test_slips_that_have_one_meaning(self):
        for wrong, right in (
            ("wm_endrond", "wm_endround"),
            ("wiat 50", "wait 50"),
            ("wm_setwinner allies", "wm_setwinner 1"),
            ("setstate door invisble", "setstate door invisible"),
            ("accum 0 abort_if_equl 1", "accum 0 abort_if_equal 1"),
            ("alertentity door// open it", "alertentity door // open it"),
        ):
            with self.subTest(wrong):
                self.assertEqual(self.fixed(gate(wrong)), gate(right))

    def test_it_says_what_it_did_and_what_is_left(self):
        self.fixed(gate("wm_setwiner allies", "explode"), status=1)
        self.assert_pinned(self.result.out, "wm_setwinner", "allies", "explode")
        self.fixed(gate("wm_endrond"), "--json")
        self.assertEqual(self.result.record("fixed")["fix"]["text"], "wm_endround")
        self.assertEqual(self.result.record("summary")["fixed"], 1)

    def test_a_slip_with_two_meanings_is_left(self):
        self.write("a.ent", "{ classname worldspawn }\n{ classname target_relay targetname bell }\n"
                            "{ classname script_mover scriptname gate health 9 model *1 }")
        for line in ("accum 0 bitrset 1", "setstate bell visible", "alertentity bel", "halt\n}"):
            with self.subTest(line):
                self.assertEqual(self.fixed(gate(line), "--strict", status=1), gate(line))

    def test_a_fix_never_turns_the_meaning_round_or_wakes_a_comment(self):
        for line in (
            "accum 0 abort_if_unequal 1",
            "accum 0 abort_if_nequal 1",
            "accum 0 abort_if_!equal 1",
            "accum 0 abort_if_bitreset 1",
            "#wm_endround",
            "/wm_setwinner 1",
            "Removes the flag",
            "remote control",
            "kills guard",
            "setautospawn Forward Allied Spawn 1",
        ):
            with self.subTest(line):
                self.assertEqual(self.fixed(gate(line), "--strict", status=1), gate(line))

    def test_nor_does_the_advice(self):
        self.fixed(gate("accum 0 abort_if_unequal 1", "#wm_endround"), "--json", status=1)
        test, remark = self.result.records("diagnostic")
        self.assertEqual(test["fix"]["text"], "abort_if_not_equal")
        self.assertNotIn("fix", remark)
        self.assertIn("//", remark["message"])

    def test_a_trigger_becomes_an_event_only_if_no_line_may_send_it(self):
        self.write("a.ent", "{ classname worldspawn }\n"
                            "{ classname script_mover scriptname gate health 9 model *1 }")
        script = 'gate\n{\npain 5\n{\n%s\n}\n%s\n{\nwm_announce "Down"\n}\n}\n'
        self.assertEqual(self.fixed(script % ("halt", "trigger death")), script % ("halt", "death"))
        self.assertEqual(self.fixed(script % ("triger self death", "trigger death")),
                         script % ("trigger self death", "trigger death"))

    def test_no_word_is_changed_while_the_braces_are_wrong(self):
        text = gate("wait 50")[:-2] + "spawns\n{\n\tspawn\n\t{\n\t}\n}\n"
        self.assertEqual(self.fixed(text, status=None), text)
        self.assertIn("unclosed-brace", self.result.codes())

    def test_line_ends_and_other_bytes_stay(self):
        right = gate('wm_announce "T\xfcr"', "wm_endround").replace("\n", "\r\n")
        wrong = right.replace("endround", "endrond").replace("\r\n\t{", "{")
        self.assertEqual(self.fixed(wrong), right)

    def test_a_package_is_never_changed(self):
        packed = package({"maps/a.script": gate("wm_endrond")})
        path = self.write("a.pk3", packed)
        self.assertIn("unknown-action", self.etscript("check", "a.pk3", "--fix", status=1).codes())
        self.assertEqual(path.read_bytes(), packed)

    def test_a_server_has_its_overrides_fixed(self):
        self.write("etmain/a.pk3", package({"maps/a.ent": "{ classname worldspawn }"}))
        path = self.write("legacy/mapscripts/a.script", gate("wm_endrond"))
        self.etscript("check", ".", "--fix")
        self.assertEqual(path.read_text(), gate("wm_endround"))

    @unittest.skipIf(os.name != "posix" or os.geteuid() == 0, "needs a file that cannot be written")
    def test_a_file_that_cannot_be_written_is_named(self):
        self.write("locked/a.script", gate("wm_endrond")).chmod(0o444)
        (self.folder / "locked").chmod(0o555)
        self.addCleanup((self.folder / "locked").chmod, 0o755)
        self.assertIn("a.script", self.etscript("check", "locked", "--fix", status=2).err)

    def test_a_mistyped_action_is_put_back_or_left_but_never_made_another(self):
        sound = mill_files()[PATHS["script"]]
        lines = sound.split("\n")
        actions = [n for n, line in enumerate(lines) if line.startswith(" " * 8)]
        dice, mended = random.Random(1), 0
        for _ in range(100):
            number = dice.choice(actions)
            line = lines[number]
            at = 8 + dice.randrange(len(line.split()[0]) - 1)
            slip = dice.choice([line[at] * 2 + line[at + 1], line[at], line[at + 1] + line[at]])
            typed = line[:at] + slip + line[at + 2:]
            text = "\n".join([*lines[:number], typed, *lines[number + 1:]])
            after = self.fixed(text, status=None)
            self.assertIn(after, (sound, text))
            mended += after == sound
        self.assertGreater(mended, 90)


if __name__ == "__main__":
    main()
