"""Files as users have them: nobody's work is overwritten, and any usual encoding is read."""

from xml.etree import ElementTree

from harness import CliTest, main, package
from sample import ENTITIES, SCRIPT, WIN, write_map
from servers import bsp

LOG = "0 InitGame: \\mapname\\town\n60000 Item: 0 team_CTF_blueflag\n70000 ShutdownGame:\n"


class UserTest(CliTest):
    def setUp(self):
        super().setUp()
        write_map(self)

    def result(self, *arguments, **options):
        return self.etscript("run", *arguments, "--json", **options).record("result")


class Overwriting(UserTest):
    SAVERS = [
        "verify town.script --save",
        "simulate town.script --round 1 --save",
        "import games.log --script town.script --output",
    ]
    OTHERS = {"run town.script --report": "a.html", "test town.script a.events --junit": "a.xml"}

    def setUp(self):
        super().setUp()
        self.write("games.log", LOG)
        self.write("a.events", "1s expect running")

    def writes(self, command, path, *options):
        """Whether the command replaces the file."""
        inode, text = path.stat().st_ino, path.read_bytes()
        result = self.etscript(*command.split(), path.name, *options, status=None)
        if result.status == 2:
            self.assertEqual((path.stat().st_ino, path.read_bytes(), result.out), (inode, text, ""))
            self.assert_names(result.err, path.name)
        return result.status != 2

    def test_only_force_replaces_a_file_of_the_user_s(self):
        names = {**dict.fromkeys(self.SAVERS, "README.md"), **self.OTHERS}
        for command, name in names.items():
            with self.subTest(command):
                path = self.write(name, "mine\n")
                self.assert_unusable([*command.split(), name], name, "--force")
                self.assertFalse(self.writes(command, path))
                self.assertTrue(self.writes(command, path, "--force"))
                self.assertNotEqual(path.read_bytes(), b"mine\n")
                self.assertTrue(self.writes(command, path))
                self.assertTrue(self.writes(command, self.write(name, "")))

    def test_an_edit_anywhere_protects_a_saved_log(self):
        for command in self.SAVERS:
            with self.subTest(command):
                self.assertTrue(self.writes(command, self.write("out.events", "")))
                text = (self.folder / "out.events").read_bytes()
                for edited in (b"# a\n" + text, text + b"end expect ended\n", text.swapcase()):
                    self.assertFalse(self.writes(command, self.write("out.events", edited)))
                from_git = text.replace(b"\n", b"\r\n")
                self.assertTrue(self.writes(command, self.write("out.events", from_git)))

    def test_not_even_force_replaces_what_the_command_reads(self):
        self.etscript(*self.SAVERS[2].split(), "games.log", "--force", status=2)
        self.assertEqual((self.folder / "games.log").read_text(), LOG)


class Encodings(UserTest):
    def test_utf16(self):
        for encoding in ("utf-16-le", "utf-16-be"):
            with self.subTest(encoding):
                def saved(text):
                    return f"\ufeff# caf\xe9 \U0001f600\r\n{text}".encode(encoding)

                self.write("a.events", saved(WIN))
                self.assertEqual(self.result("town.script", "a.events")["winner"], "allies")
                self.write("a.rules", saved("never gold is secured"))
                self.etscript("verify", "town.script", "a.rules", status=1)
                self.write("a.actions", saved("rain"))
                self.write("rain.script", "a { spawn {\nrain\n} }\n")
                self.etscript("run", "rain.script", "--actions", "a.actions")
                self.write("a.log", saved("0 say: a: \u0416\n" * 40000 + LOG))
                load = self.etscript("import", "a.log", "--json").record("load")
                self.assertEqual((load["line"], load["ms"]), (40002, 70000))

    def test_a_name_is_found_in_either_encoding(self):
        def renamed(text):
            return text.replace("gate", "t\xfcr").replace("finish", "\xe9nd")

        script = SCRIPT.replace("gate\n{", '"gate"\n{').replace("finish", '"finish"')
        log = renamed("0:30 allies destroy gate\n+0 expect gate is destroyed and ran gate death\n"
                      "+1s game_manager trigger finish\nend expect winner allies\n")
        for ours, theirs in [("utf-8", "latin-1"), ("latin-1", "utf-8")]:
            with self.subTest(ours):
                self.write("town.script", renamed(script).encode(theirs))
                self.write("town.ent", renamed(ENTITIES).encode(theirs))
                self.write("a.events", log.encode(ours))
                self.etscript("test", "town.script", "a.events")
                self.write("b.events", renamed("class gate explosive\n" + log).encode(ours))
                self.etscript("test", "town.script", "b.events", "--no-map")
                self.write("a.rules", renamed("assume never allies destroy gate\n").encode(ours))
                verdict = self.etscript("verify", "town.script", "a.rules", "--json", status=1)
                self.assertEqual(verdict.record("verdict")["verdict"], "violated")

    def test_typographic_quotes_are_named(self):
        for line, encoding in [
            ("1s expect announced \u201cThe gate\u201d", "utf-8"),
            ("1s expect announced \u201cThe gate\u201d", "cp1252"),
            ('1s expect announced "The gate\u201d', "utf-8"),
            ("1s allies destroy \u201egate\u201c", "utf-8"),
            ("set g_userTimeLimit \xab5\xbb", "utf-8"),
        ]:
            with self.subTest(line, encoding=encoding):
                self.write("a.events", line.encode(encoding))
                self.assert_unusable(["run", "town.script", "a.events"], "a.events:1", '"')
        self.write("a.rules", "possible announced \u2018The gate*\u2019")
        self.assert_unusable(["verify", "town.script", "a.rules"], "a.rules:1", '"')

    def test_typographic_quotes_may_stand_in_titles_comments_and_texts(self):
        self.write("a.events", 'case \u201cA\u201d\nset motd "a \u201cb\u201d" # \u201cc\u201d\n')
        self.etscript("run", "town.script", "a.events")

    def test_hours(self):
        for time, ms in [("00:01:30", 90000), ("0:01:30.250", 90250)]:
            run = self.etscript("run", "town.script", "-", "--json", stdin=f"{time} gate death")
            self.assertEqual(run.record("announce")["ms"], ms)
        self.write("empty.script", "")
        self.assertEqual(self.result("empty.script", "--until", "1:02:03")["ms"], 3723000)
        for time in ("0:60:00", "0:1:30", "1:00:00:00", "1::00", "9999:00:00"):
            self.etscript("run", "town.script", "--until", time, status=2)


class Calls(UserTest):
    def test_standard_input_alone_is_a_log_or_a_script(self):
        self.assertEqual(self.result("-", stdin="script town.script\n" + WIN)["winner"], "allies")
        self.assertEqual(self.result("-", stdin="script {\n}\n" + SCRIPT)["winner"], "axis")
        self.assert_pinned(self.etscript("run", "-", stdin=WIN, status=2).err, "script")
        self.etscript("verify", "-", stdin="script town.script\nnever gold is secured", status=1)

    def test_an_option_has_one_value(self):
        for option, first, second in [("--map-name", "yard", "dock"), ("--until", "1s", "2s")]:
            call = ["run", "town.script", option, first, option, second]
            self.assert_unusable(call, option, first, second)
        self.etscript("run", "town.script", *"--until 1s --until 1s --set a=1 --set b=2".split())

    def test_junit_has_the_reason_and_only_the_schema_s_attributes(self):
        self.write("a.events", "1:00 bogus")
        self.write("b.events", "script gone.script\n1s expect running")
        self.etscript("test", "--junit", "out.xml", status=2)
        cases = ElementTree.parse(self.folder / "out.xml").find("testsuite")
        for case, fact in zip(cases, ["a.events:1", "gone.script"]):
            self.assertEqual(sorted(case.keys()), ["classname", "name", "time"])
            self.assert_names(case.find("error").get("message"), fact)

    def test_cases_share_entities_only_if_their_map_is_the_same(self):
        for name, entities in [("a", ENTITIES), ("b", ENTITIES.replace("the Gate", "the Wall"))]:
            files = {"maps/town.bsp": bsp(entities), "maps/town.script": SCRIPT}
            self.write(f"{name}.pk3", package(files))
        cases = [("a", 1, "Gate"), ("a", 2, "Gate"), ("b", 2, "Wall"), ("a", 3, "Gate")]
        self.write("a.events", "".join(
            f"case c\nscript {name}.pk3\nset g_userTimeLimit {limit}\n"
            f'1s expect timelimit == {limit} and "the {word}" is not destroyed\n'
            for name, limit, word in cases
        ))
        self.etscript("test", "a.events")


class Advice(UserTest):
    def refusals(self, log):
        run = self.etscript("run", "town.script", "-", "--json", stdin=log)
        return "\n".join(record["message"] for record in run.records("refused"))

    def test_a_hidden_object_needs_a_use(self):
        script = SCRIPT.replace("setstate gold invisible", "").replace("alertentity gold", "")
        self.write("town.script", script)
        said = self.refusals("1s allies steal gold\n2s allies destroy gate\n3s allies steal gold")
        self.assert_pinned(said, "alertentity gold")
        relay = '{ "classname" "target_relay" "targetname" "lever" "target" "gold" }'
        self.write("town.ent", ENTITIES + relay)
        self.assert_pinned(self.refusals("10s allies steal gold"), "lever")

    def test_a_line_of_an_entity_that_is_gone_is_not_named(self):
        self.write("town.script", SCRIPT.replace("accum 0 bitset 2", "accum 0 abort_if_equal 0"))
        said = self.refusals("20s allies destroy gate\n30s allies steal gold")
        self.assert_pinned(said, "setstate gold default")

    def test_an_escort_that_needs_the_map(self):
        self.write("m.script", """
            truck_trigger { spawn {
                attachtotag truck tag_back
            } activate {
            } }
            truck_disabler { trigger run {
                accum 0 set 0
            } }
            truck_enabler { trigger run {
                accum 0 set 1
            } }
            truck { }
            """)
        self.write("m.events", "10s allies escort truck_trigger for 1m\n+0 expect running")
        run = self.etscript("run", "m.script", "m.events")
        self.assertEqual(run.codes(), ["play-needs-map"])
        self.assert_pinned(run.out, "--map", "truck_enabler trigger run")
        self.assert_pinned(self.etscript("objectives", "m.script").out, "--map")
        self.etscript("test", "m.events")


if __name__ == "__main__":
    main()
