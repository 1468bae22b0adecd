"""The language server's "Format Document", and its hover over accums."""

import hashlib

from harness import main
from lsp_client import EditorTest

UNTIDY = 'gate {\n  death { wm_announce   "Tür 😀" // ü\n\n\n} }'


class Formatting(EditorTest):
    def edits(self):
        return self.ask("formatting", options={"tabSize": 2, "insertSpaces": True})

    def test_it_does_what_fmt_does(self):
        for line_end in ("\n", "\r\n"):
            with self.subTest(line_end):
                self.open(UNTIDY, line_end=line_end)
                path = self.write("other.script", self.text.encode())
                self.etscript("fmt", path)
                edits = self.edits()
                self.assertTrue(all(not self.text_in(edit["range"]).strip() for edit in edits))
                self.apply(edits)
                self.assertEqual(self.text, path.read_bytes().decode())
                self.assertEqual(self.edits(), [])

    def test_a_script_that_does_not_load_is_left(self):
        self.open(UNTIDY.replace("wm_announce", "explode"))
        self.assertIsNone(self.edits())
        (shown,) = self.told("window/showMessage")
        self.assert_pinned(shown["message"], "explode", 2)

    def test_it_warns_of_a_pinned_hash(self):
        digest = hashlib.sha1(UNTIDY.encode()).hexdigest()
        self.write("cup.config", f"map yard {{ mapscripthash {digest} }}")
        self.open(UNTIDY)
        self.assertTrue(self.edits())
        (shown,) = self.told("window/showMessage")
        self.assert_names(shown["message"], "cup.config", "yard.script")


TANK = """
    // accum 1
    //  - bit 0: barrier state    ( 0 = not built, 1 = built )
    //  - bit 2: blank
    // accum 3, track position
    // globalaccum 5 = the direction
    tank
    {
        spawn
        {
            accum 4 set 0 // reset stop counter
            accum 5 set 0 // closed
            // accum 6 set 1
        }
        trigger move
        {
            accum 1 abort_if_bitset 0
            accum 1 bitset 2 // on its way
            accum 3 inc 1
            accum 5 set 1 // open
            accum 6 set 1 // one thing
            globalaccum 5 abort_if_equal 1
            followspline accum 3 road 50
        }
        death
        {
            accum 1 bitreset 0
            accum 1 set 0
            accum 6 set 2 // another
        }
    }
    flag
    {
        spawn
        {
            accum 3 set 7
            globalaccum 5 set 1
        }
    }
"""


class Accums(EditorTest):
    def shown(self, words):
        self.point_at(words)
        return self.ask("hover")["contents"]["value"]

    def test_writers_and_testers_of_each_bit(self):
        self.open(TANK)
        self.assert_pinned(self.shown("1 bitset"), "barrier state", "on its way", 16, 17, 26, 27)

    def test_another_block_s_accum_is_another_accum(self):
        self.open(TANK)
        self.assert_pinned(self.shown("3 inc"), "track position", 18, 22)
        self.assertEqual(self.shown("3 inc"), self.shown("accum 3 road"))
        self.assertNotIn("track", self.shown("3 set 7"))

    def test_a_global_accum_names_the_blocks(self):
        self.open(TANK)
        self.assert_pinned(self.shown("5 abort"), "the direction", "flag spawn", 21, 36)

    def test_the_word_also_has_the_action_s_help(self):
        self.open(TANK)
        uses, both = self.shown("3 inc"), self.shown("accum 3 inc")
        self.assertEqual(both, uses + self.shown("inc 1"))

    def test_names_from_the_lines_that_set_it(self):
        self.open(TANK)
        for words, name in (("4 set", "stop counter"), ("5 set 0", "0 = closed"), ("6 set 2", "")):
            with self.subTest(words):
                self.assertEqual(self.shown(words).split("\n")[1].partition(": ")[2], name)

    def test_a_long_list_is_cut_short(self):
        legs = "".join(f"trigger leg_{n}\n{{\naccum 0 set {n}\n}}\n" for n in range(90))
        ladder = "".join(f"accum 0 trigger_if_equal {n} tank leg_{n}\n" for n in range(90))
        self.open(f"tank\n{{\nspawn\n{{\n{ladder}}}\n{legs}}}\n")
        self.assert_pinned(self.shown("0 set"), 82, 5, 94)


if __name__ == "__main__":
    main()
