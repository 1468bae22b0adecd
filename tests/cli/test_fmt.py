"""`fmt`: the one style, and above all what it must not change."""

import hashlib
import random
import re
import textwrap

from harness import ROOT, CliTest, main, package

UNTIDY = b"gate {\n  death { wait   50\n}\n}\n"
TIDY = b"gate\n{\n\tdeath\n\t{\n\t\twait 50\n\t}\n}\n"


def gate(*lines):
    return "gate\n{\n\tdeath\n\t{\n" + "".join(f"\t\t{line}\n" for line in lines) + "\t}\n}\n"


def with_tabs(text):
    return re.sub(r"(?m)^(?:    )+", lambda run: "\t" * (len(run[0]) // 4), textwrap.dedent(text))


class FormatTest(CliTest):
    def formatted(self, text, *options):
        """The script after `fmt`, which a second run must leave alone."""
        is_text = isinstance(text, str)
        path = self.write("a.script", text.encode("latin-1") if is_text else text)
        self.etscript("fmt", "a.script", *options)
        self.etscript("fmt", "a.script", "--check", *options)
        return path.read_bytes().decode("latin-1") if is_text else path.read_bytes()

    def assert_left(self, text, *options):
        self.assertEqual(self.formatted(text, *options), text)


class Style(FormatTest):
    def test_braces_tabs_and_empty_lines(self):
        self.assertEqual(
            self.formatted(
                "\n\n// the gate  \nentity gate { // its block\n\n\n spawn\n\n{ } death {\n\n"
                'wait\t50\n\n\n\n set { origin  "1  2 3"\nhealth 5 } halt\n\n// no more\n\n} }\n'
                "// the bell\nbell { }"
            ),
            with_tabs("""\
                // the gate
                entity gate
                {  // its block
                    spawn
                    {
                    }

                    death
                    {
                        wait 50

                        set
                        {
                            origin "1  2 3"
                            health 5
                        }
                        halt

                        // no more
                    }
                }

                // the bell
                bell
                {
                }
                """),
        )

    def test_comments_on_neighbouring_lines_line_up(self):
        long = 'wm_announce "' + "x" * 60 + '"'
        self.assertEqual(
            self.formatted(gate("halt // a", "wait 500\t\t// b", long + " // c", "halt    // d")),
            gate("halt      // a", "wait 500  // b", long + "  // c", "halt  // d"),
        )

    def test_comments_of_several_lines(self):
        self.assertEqual(
            self.formatted(gate("/* one\n* two  \n\n     */", "/* spawn {\nhalt\n   }\n*/ halt")),
            gate("/* one", " * two\n", " */", "/* spawn {", "\thalt", "}", "*/", "halt"),
        )

    def test_a_mod_s_body_may_nest(self):
        self.assertEqual(
            self.formatted(gate("editentity { result\n{\nhealth 5\n} }"), "--dialect", "etjump"),
            gate("editentity", "{", "\tresult", "\t{", "\t\thealth 5", "\t}", "}"),
        )

    def test_the_shipped_maps_have_it(self):
        result = self.etscript("fmt", "--check", "--json", ROOT / "maps")
        self.assertEqual(result.record("summary")["same"], len(list(ROOT.glob("maps/*.script"))))


class Meaning(FormatTest):
    def test_what_only_looks_like_layout(self):
        for line in (
            "wm_announce { }",
            'wm_announce "one  \n     two"',
            'wm_announce "a \\"  b\\" c"',
            "playsound sound//a.wav",
            "wait 50 /* a\n\t\tb */ halt",
        ):
            with self.subTest(line):
                self.assert_left(gate(line))

    def test_a_line_with_an_ignore_comment_stays_whole(self):
        self.assert_left("gate\n{\n\ttrigger a {  // etscript: ignore unused-handler\n\t}\n}\n")

    def test_line_ends_are_kept(self):
        self.assertEqual(
            self.formatted(UNTIDY.replace(b"\n", b"\r\n")), TIDY.replace(b"\n", b"\r\n")
        )
        self.assert_left(gate('wm_announce "a@b"').replace("\n", "\r\n").replace("@", "\n" * 20))

    def test_bytes_that_the_game_skips_are_kept(self):
        self.assertEqual(self.formatted(b"\xef\xbb\xbf " + UNTIDY), b"\xef\xbb\xbf" + TIDY)
        self.assertEqual(self.formatted(UNTIDY + b"\0  a\r\n\0"), TIDY + b"\0  a\r\n\0")
        self.assert_left(gate("wm_announce Gr\xf6\xdfe caf\xe9 \xa7  // \xe9\xa0") + "\n\x1a\n")

    def test_a_file_without_words(self):
        self.assertEqual(self.formatted(b""), b"")
        self.assertEqual(self.formatted(b" \n\n"), b"")
        self.assertEqual(self.formatted(b" /* a "), b"/* a\n")


class Refusals(FormatTest):
    def test_a_script_that_does_not_load_is_left(self):
        for code, text in (
            ("unclosed-brace", b"gate {\ndeath { wait 50 }\n}\n"),
            ("unknown-action", UNTIDY.replace(b"wait", b"wiat")),
            ("utf-16", UNTIDY.decode().encode("utf-16")),
            ("lone-carriage-return", UNTIDY.replace(b"\n", b"\r")),
        ):
            with self.subTest(code):
                path = self.write("a.script", text)
                result = self.etscript("fmt", "a.script", status=1)
                self.assertEqual((result.codes(), path.read_bytes()), ([code], text))
                self.assert_pinned(result.out, "a.script")

    def test_the_dialect_and_the_map_decide_what_loads(self):
        text = UNTIDY + b"unused {\ndeath {\nexplode\n}\n}\n"
        self.write("a.script", text)
        self.etscript("fmt", "a.script", status=1)
        self.write("a.ent", "{ classname worldspawn }\n{ classname target_relay scriptname gate }")
        self.assertTrue(self.formatted(text).startswith(TIDY + b"\nunused\n{\n"))
        self.write("a.script", gate("killplayer"))
        self.etscript("fmt", "a.script", status=1)
        self.etscript("fmt", "a.script", "--dialect", "etjump")

    def test_what_cannot_be_changed_in_place(self):
        self.write("a.pk3", package({"maps/a.script": UNTIDY}))
        self.write("empty/readme.txt", "")
        for path in ("a.pk3", "empty", "missing.script"):
            with self.subTest(path):
                self.assert_unusable(["fmt", path], path)
        self.assert_pinned(self.etscript("fmt", "-", stdin=UNTIDY, status=2).err)


class Files(FormatTest):
    def test_check_writes_nothing(self):
        path = self.write("maps/a.script", UNTIDY)
        self.write("maps/b.script", TIDY)
        self.assert_pinned(self.etscript("fmt", "maps", "--check", status=1).out, "a.script", 1, 2)
        self.assertEqual(path.read_bytes(), UNTIDY)

    def test_one_bad_script_does_not_stop_the_rest(self):
        self.write("maps/a.script", "gate {")
        path = self.write("maps/b.script", UNTIDY)
        written = self.write("maps/c.script", TIDY).stat().st_mtime_ns
        result = self.etscript("fmt", "maps", "maps/b.script", "--json", status=1)
        self.assertEqual(
            [(each["outcome"], each["written"]) for each in result.records("formatted")],
            [("refused", False), ("changed", True), ("same", False)],
        )
        self.assertEqual(path.read_bytes(), TIDY)
        self.assertEqual((self.folder / "maps/c.script").stat().st_mtime_ns, written)

    def pin(self, config, text):
        digest = hashlib.sha1(text).hexdigest().upper()
        self.write(config, f'init {{ }}\nmap a {{\nmapscripthash "{digest}"\n}}\n')

    def test_it_warns_of_a_config_that_pins_the_old_text(self):
        self.write("repository/.git/HEAD", "")
        for script, config, pinned in (
            ("beside/a.script", "beside/cup.config", UNTIDY),
            ("server/legacy/mapscripts/a.script", "server/etmain/configs/cup.config", UNTIDY),
            ("repository/a/b/a.script", "repository/c/cup.config", UNTIDY),
            ("crlf/mapscripts/a.script", "crlf/configs/cup.config", UNTIDY.replace(b"\n", b"\r\n")),
        ):
            with self.subTest(script):
                self.write(script, UNTIDY)
                self.pin(config, pinned)
                result = self.etscript("fmt", script)
                self.assertEqual(result.codes(), ["script-hash"])
                self.assert_pinned(result.out, "cup.config:3", hashlib.sha1(TIDY).hexdigest())

    def test_the_pin_of_another_script_is_no_matter(self):
        self.write("a.script", UNTIDY)
        self.pin("cup.config", b"other")
        self.assertEqual(self.etscript("fmt", "a.script").codes(), [])


class SeededScripts(FormatTest):
    LINES = (
        "wait 50", "accum 1 bitset 2", 'wm_announce "a  { b"', "wm_announce { }", "halt /* a */",
        "playsound a//b.wav", "wm_announce caf\xe9s", "// halt }", "/* a {\n b\n } */", "/**/ halt",
        "wait 1 /* a\n * b\n */ 2", "trigger self t0 // \xe9", 'set { origin "1 2 3" }',
        "set\n{\nhealth 5 // a\n} halt", '"wait"50',
    )

    def script(self, draw):
        def gap():
            return draw.choice((" ", "\n", "\n\n\n", " // c\n", " /* c */ ", "\n\xa0\n"))

        def handler(number):
            lines = "".join(draw.choice(self.LINES) + "\n" for _ in range(draw.randrange(5)))
            return f"trigger t{number}{gap()}{{{gap()}{lines}}}{gap()}"

        def block(number):
            handlers = "".join(map(handler, range(draw.randrange(4))))
            return f"b{number}{gap()}{{{gap()}{handlers}}}{gap()}"

        return "".join(map(block, range(1, 4))).replace("\n", draw.choice(("\n", "\r\n")))

    def bytecode(self, path):
        records = self.etscript("disasm", path, "--json", status=None).records("instruction")
        return [(each["address"], each["instruction"]) for each in records]

    def test_only_the_layout_changes_and_the_old_one_does_not_matter(self):
        scripts = [self.script(random.Random(seed)) for seed in range(40)]
        draw = random.Random(0)
        for seed, text in enumerate(scripts):
            scrambled = re.sub(r"(?m)^[ \t]*", lambda _: draw.choice(("", "\t\t", "   ")), text)
            for folder, content in (("old", text), ("new/a", text), ("new/b", scrambled)):
                self.write(f"{folder}/{seed}.script", content.encode("latin-1"))
        self.etscript("fmt", "new")
        self.etscript("fmt", "new", "--check")
        for seed in range(len(scripts)):
            with self.subTest(seed):
                old, new, other = (
                    self.folder / folder / f"{seed}.script" for folder in ("old", "new/a", "new/b")
                )
                self.assertEqual(*(b"".join(path.read_bytes().split()) for path in (old, new)))
                self.assertEqual(self.bytecode(old), self.bytecode(new))
                self.assertEqual(new.read_bytes(), other.read_bytes())


if __name__ == "__main__":
    main()
