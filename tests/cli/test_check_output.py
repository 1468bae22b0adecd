"""The forms in which `check` reports, what silences it, and the files and folders that it takes."""

import json
import re

from harness import CliTest, main, package, told
from marked import GATE, MarkedTest, block

WORLD = "{ classname worldspawn }\n"
SOUND = block("gate", death="wm_endround")
DOUBTFUL = block("gate", death="wm_setwinner allies\ncvar a set 1\ncvar b set 1\nremove gate")
FATAL = block("gate", death="setstate gate visible")
NEEDS_A_DOOR = block("gate", death="alertentity door")


def numbers_in(text):
    return [int(number) for number in re.findall(r"\d+", text)]


class Forms(CliTest):
    def setUp(self):
        super().setUp()
        self.write("a.script", DOUBTFUL)

    def test_text_groups_repeats_and_ends_in_a_summary(self):
        result = self.etscript("check", "a.script")
        self.assertEqual(result.codes(), ["team-by-name", "cvar-no-effect", "ignored-argument"])
        _, first, *_, summary = result.out.splitlines()
        self.assertTrue(first.startswith("a.script:5:14: warning: "), first)
        self.assertEqual(numbers_in(summary), [2, 1])
        self.assert_pinned(result.out, 7)

    def test_a_sound_script(self):
        self.write("a.script", SOUND)
        self.write("a.ent", WORLD + GATE)
        out = self.etscript("check", "a.script", "--strict").out
        self.assertEqual((len(out.splitlines()), numbers_in(out)), (2, []))
        self.assert_pinned(out, "a.script", "a.ent")

    def test_one_line_each(self):
        lines = self.etscript("check", "a.script", "--format", "line").out.splitlines()
        self.assertEqual(
            [line.split(": ")[:2] for line in lines],
            [["a.script:5:14", "warning"], ["a.script:6:8", "warning"],
             ["a.script:7:8", "warning"], ["a.script:8:8", "note"]],
        )

    def test_json(self):
        result = self.etscript("check", "a.script", "--json")
        team, cvars, _ = result.records("diagnostic")
        self.assertEqual(
            [team[key] for key in ("file", "line", "column", "severity", "code")],
            ["a.script", 5, 14, "warning", "team-by-name"],
        )
        self.assertEqual((team["fix"]["length"], team["fix"]["text"]), (6, "1"))
        self.assertEqual([repeat["line"] for repeat in cvars["repeats"]], [7])
        summary = result.record("summary")
        self.assertEqual([summary[key] for key in ("errors", "warnings", "notes")], [0, 2, 1])
        self.assertEqual(self.etscript("check", "a.script", "--format=json").out, result.out)

    def test_sarif_counts_characters_and_escapes_paths(self):
        self.write("my maps/b.script", block("gate", death='/* é */ setstate gate visible'))
        log = json.loads(self.etscript("check", "my maps", "--format", "sarif", status=1).out)
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        (result,) = run["results"]
        self.assertEqual((result["ruleId"], result["level"]), ("bad-argument", "error"))
        self.assertIn(result["ruleId"], [rule["id"] for rule in run["tool"]["driver"]["rules"]])
        region = {"startLine": 5, "startColumn": 23, "endColumn": 30}
        self.assertEqual(
            result["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "my%20maps/b.script"}, "region": region},
        )
        self.assertEqual(
            result["fixes"][0]["artifactChanges"][0]["replacements"],
            [{"deletedRegion": region, "insertedContent": {"text": "default"}}],
        )

    def test_sarif_as_a_code_host_needs_it(self):
        self.write("b.script", block("gate", death="halt") + "}")
        self.write("b.pk3", package({"maps/c.script": block("gate", death="wm_endrond")}))
        call = "check", "b.script", "b.pk3", "--no-map", "--format=sarif"
        (run,) = json.loads(self.etscript(*call, status=1).out)["runs"]
        brace, packed = run["results"]
        self.assertIn("'}}'", brace["message"]["text"])
        self.assertIn("maps/c.script:5", packed["message"]["text"])
        place = packed["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"], {"uri": "b.pk3"})
        self.assertNotIn("fixes", packed)
        self.assertTrue(all(rule["help"]["text"] for rule in run["tool"]["driver"]["rules"]))

    def test_added_time_is_told_of_once_for_a_whole_repository(self):
        for name in "abc":
            self.write(f"league/{name}.script", block("gate", death="cvar timelimit inc 1\n" * 2))
        self.write("league/d.script", block("gate", death="cvar g_gravity inc 1"))
        lines = self.etscript("check", "league", "--format=line").out.splitlines()
        self.assertEqual([line.split(": ")[1] for line in lines], ["note", "warning"])

    def test_a_scripts_text_stays_text(self):
        self.write("a.script", b'gate {\ndeath {\n"x\x1b[2J\xe9\ny" 1\n}\n}\n')
        for form in ("text", "line", "json", "sarif"):
            out = self.etscript("check", "a.script", "--format", form, status=1).out
            self.assertNotIn("\x1b", out)
        lines = self.etscript("check", "a.script", "--format=line", status=1).out.splitlines()
        self.assertTrue(all(line.startswith("a.script:3:") for line in lines), lines)

    def test_strict_fails_on_warnings_but_not_on_notes(self):
        self.etscript("check", "a.script", "--strict", status=1)
        self.write("a.script", block("gate", death="remove gate"))
        for option, codes in ("--strict", ["ignored-argument"]), ("--no-notes", []):
            with self.subTest(option):
                result = self.etscript("check", "a.script", option)
                self.assertEqual(result.codes(), codes)
                self.assert_pinned(result.out)

    def test_standard_input(self):
        out = self.etscript("check", "-", "--format=line", stdin=FATAL, status=1).out
        self.assertRegex(out, r"^[^:]+:5:15: error: ")
        self.assert_pinned(out)

    def test_an_unusable_call(self):
        for arguments, *facts in [
            ("none.script", "none.script"),
            ("a.script --format xml", "text|line|json|sarif"),
            ("a.script --format sarif --json", "--format", "--json"),
            ("a.script --map none.ent", "none.ent"),
            ("a.script --set sv_fps=0", "sv_fps"),
        ]:
            with self.subTest(arguments):
                self.assert_unusable(["check", *arguments.split()], *facts)


class Silencing(MarkedTest):
    def test_a_comment_silences_its_own_line_or_the_next(self):
        self.verify_lines("""
            cvar a set 1    // etscript: ignore cvar-no-effect - the mod stores it
            cvar b set 1    //! warning cvar-no-effect
            // etscript: ignore bit-out-of-range, cvar-no-effect

            cvar c bitset 40
            cvar d set 1    /* etscript: ignore no-match */ //! warning cvar-no-effect
            wm_announce "// etscript: ignore-file cvar-no-effect"
            """)

    def test_a_comment_silences_a_file(self):
        codes = "cvar-no-effect team-by-name ignored-argument"
        self.verify(f"{DOUBTFUL}// etscript: ignore-file {codes}")
        self.assert_pinned(self.etscript("check", "yard.script").out, 4)

    def test_a_comment_that_silences_nothing_is_reported(self):
        self.verify_lines("""
            /* etscript: ignore no-mach */      //! warning bad-directive 'no-match'
            /* etscript: disable no-match */    //! warning bad-directive
            """)


class AsPeopleSaveThem(CliTest):
    def findings(self, content, status=0):
        self.write("a.script", content)
        records = self.etscript("check", "a.script", "--json", status=status).records("diagnostic")
        self.messages = told(*records)
        return [(record["line"], record["code"]) for record in records]

    def test_harmless_differences_change_nothing(self):
        text = "// Tür\n" + DOUBTFUL
        expected = self.findings(text.encode())
        self.assertEqual(len(expected), 3)
        for variant in (
            text.replace("\n", "\r\n").encode(),
            text.encode("utf-8-sig"),
            text.encode("latin-1"),
            text.replace(" ", "\t").rstrip().encode(),
        ):
            self.assertEqual(self.findings(variant), expected)

    def test_what_the_game_cannot_read_is_named_and_nothing_else(self):
        self.assertEqual(self.findings(DOUBTFUL.encode("utf-16"), None), [(1, "utf-16")])
        self.assert_pinned(self.messages)
        self.assertEqual(self.findings(b""), [(1, "no-blocks")])
        self.assert_pinned(self.messages)
        old_mac = DOUBTFUL.replace("\n", "\r").encode()
        self.assertEqual(self.findings(old_mac, 1), [(1, "lone-carriage-return")])
        self.assert_pinned(self.messages)


class Folders(CliTest):
    def pack(self, name, files):
        self.write(name, package(files))

    def test_scripts_are_paired_with_their_maps_by_name(self):
        self.pack("in/pack.pk3", {
            "maps/dock.script": SOUND,
            "maps/dock_lms.script": FATAL,
            "maps/dock.ent": WORLD + GATE,
            "maps/mill.script": SOUND,
            "maps/mill.ent": WORLD + GATE,
        })
        self.pack("in/skins.pk3", {"models/a.skin": ""})
        self.write("in/overrides/Mill.SCRIPT", NEEDS_A_DOOR)
        self.write("in/alone.script", NEEDS_A_DOOR)
        self.write("in/yard.script", SOUND)
        self.write("in/yard.ent", WORLD + GATE)
        result = self.etscript("check", "in", "--json", status=1)
        self.assertEqual(
            {r["script"]: r["map"] for r in result.records("subject")},
            {
                "in/alone.script": None,
                "in/overrides/Mill.SCRIPT": "in/pack.pk3:maps/mill.ent",
                "in/pack.pk3:maps/dock.script": "in/pack.pk3:maps/dock.ent",
                "in/pack.pk3:maps/dock_lms.script": "in/pack.pk3:maps/dock.ent",
                "in/pack.pk3:maps/mill.script": "in/pack.pk3:maps/mill.ent",
                "in/yard.script": "in/yard.ent",
            },
        )
        self.assertEqual(
            [(r["file"], r["code"]) for r in result.records("diagnostic")],
            [("in/overrides/Mill.SCRIPT", "missing-entity"),
             ("in/pack.pk3:maps/dock_lms.script", "bad-argument")],
        )
        summary = self.etscript("check", "in", status=1).out.splitlines()[-1]
        self.assertEqual(numbers_in(summary)[:3], [6, 5, 2])
        self.assert_pinned(summary)

    def test_it_goes_on_past_a_bad_file(self):
        self.write("in/a.pk3", b"no zip")
        self.write("in/b.script", FATAL)
        self.write("in/b.bsp", b"no map")
        self.write("in/c.script", DOUBTFUL)
        result = self.etscript("check", "in", status=2)
        self.assertRegex(result.err, r"(?s)in/a\.pk3: .*in/b\.bsp: ")
        self.assertIn("in/b.script:5:15: error", result.out)
        summary = result.out.splitlines()[-1]
        self.assertEqual(numbers_in(summary)[-5:], [1, 2, 1, 1, 2])
        self.assert_pinned(summary)

    def test_a_folder_without_scripts_is_no_success(self):
        self.write("in/readme.txt", "")
        self.assert_unusable(["check", "in"], "in")


if __name__ == "__main__":
    main()
