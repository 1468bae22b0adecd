"""What holds for every command: wrong files, hostile text, and output that cannot be written."""

import errno
import json
import os
import re
import resource
from xml.etree import ElementTree

from harness import ROOT, CliTest, main
from sample import ENTITIES, SCRIPT, WIN

LOG = """\
0 InitGame: \\mapname\\town
30000 legacy announce: "^1The gate ^7has fallen!"
40000 ShutdownGame:
"""

# With the exit status of each.
COMMANDS = {
    "check town.script": 0,
    "run town.script win.events --trace": 0,
    "test town.script win.events --coverage": 0,
    "verify town.script broken.rules": 1,
    "simulate town.script broken.rules --rounds 5": 1,
    "simulate town.script --round 1": 0,
    "settings town.script --config server.cfg": 0,
    "match town.script win.events win.events": 0,
    "import games.log": 0,
    "import games.log --script town.script": 0,
    "objectives town.script": 0,
    "disasm town.script": 0,
    "graph town.script": 0,
}

# Each ends with an option that takes a file to write.
WRITERS = {
    "run town.script win.events --report": "out.html",
    "verify town.script broken.rules --report": "out.html",
    "simulate town.script --rounds 5 --report": "out.html",
    "test town.script win.events --junit": "out.xml",
    "verify town.script broken.rules --save": "out.events",
    "simulate town.script broken.rules --rounds 5 --save": "out.events",
    "simulate town.script --round 1 --save": "out.events",
    "import games.log --script town.script --output": "out.events",
}

FILES = {
    "town.script": SCRIPT,
    "town.ent": ENTITIES,
    "town.objdata": 'wm_objective_allied_desc 1 "Blow the gate."\n',
    "win.events": f'case "by the gate"\n{WIN}end expect winner allies\n',
    "broken.rules": 'never "gate" is destroyed\n',
    "server.cfg": "set g_userTimeLimit 12\nexec gate.cfg\n",
    "games.log": LOG,
}


def limit_file_size(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def print_to_a_full_disk():
    os.dup2(os.open("/dev/full", os.O_WRONLY), 1)


def print_to_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    os.dup2(writer, 1)


class EveryCommand(CliTest):
    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            self.write(name, text)

    def refusal(self, command, **how):
        result = self.etscript(*command.split(), status=2, **how)
        self.assertRegex(result.err, r"\w")
        return result

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}


class Output(EveryCommand):
    def test_standard_output_that_cannot_be_written(self):
        causes = {print_to_a_full_disk: errno.ENOSPC, print_to_a_closed_pipe: errno.EPIPE}
        complaints = set()
        for command in [*COMMANDS, "explain wait", "new", "--help", "--version"]:
            for prepare, cause in causes.items():
                with self.subTest(command, how=prepare.__name__):
                    complaint = self.refusal(command, prepare=prepare).err.splitlines()[-1]
                    self.assert_names(complaint, os.strerror(cause))
                    complaints.add(complaint)
        self.assert_pinned("\n".join(sorted(complaints)))

    def test_a_full_disk_leaves_the_good_file(self):
        for command, name in WRITERS.items():
            with self.subTest(command):
                self.write(name, "good")
                before = self.contents()
                result = self.refusal(f"{command} {name} --force", prepare=limit_file_size(10))
                self.assert_pinned(result.err, name, os.strerror(errno.EFBIG))
                self.assertEqual(self.contents(), before)

    def test_new_leaves_no_part_of_a_map(self):
        before = self.contents()
        size = (ROOT / "maps" / "escort.script").stat().st_size
        self.refusal("new escort harbour", prepare=limit_file_size(size - 100))
        self.assertEqual(self.contents(), before)
        self.etscript("new", "escort", "harbour")

    def test_no_input_is_overwritten(self):
        for command, name in WRITERS.items():
            with self.subTest(command):
                (self.folder / name).symlink_to("town.ent")
                before = self.contents()
                self.refusal(f"{command} {name}")
                self.assert_pinned(self.refusal(f"{command} {name} --force").err, name)
                self.refusal(f"{command} server.cfg")
                self.assertEqual(self.contents(), before)
                (self.folder / name).unlink()

    def test_a_place_that_will_not_do_is_refused_before_the_work(self):
        for command, name in WRITERS.items():
            (self.folder / name).mkdir(exist_ok=True)
            for place in (name, f"nowhere/{name}", "- --json"):
                with self.subTest(command, place=place):
                    self.assertEqual(self.refusal(f"{command} {place}").out, "")


class WrongFiles(EveryCommand):
    def test_each_file_missing_or_of_noise(self):
        for command in COMMANDS:
            for name in FILES.keys() & set(command.split()):
                as_json = "" if command.startswith("graph") else " --json"
                self.write(f"noise/{name}", bytes(range(256)))
                with self.subTest(command, name=name):
                    missing = self.refusal(command.replace(name, f"no/{name}") + as_json)
                    self.assert_pinned(missing.err, f"no/{name}", os.strerror(errno.ENOENT))
                    missing.records()
                if name != "town.script":  # to the game, a script ends at its first NUL
                    with self.subTest(command, name=name):
                        self.refusal(command.replace(name, f"noise/{name}") + as_json).records()

    def test_another_kind_of_file_in_the_scripts_place(self):
        for command in ("run", "verify", "objectives", "disasm"):
            for name in ("server.cfg", "games.log", "town.objdata"):
                with self.subTest(command, name=name):
                    self.assert_unusable([command, name], name, ".script")

    def test_swapped_operands(self):
        for command in ("run win.events", "test win.events", "verify broken.rules"):
            with self.subTest(command):
                self.assert_unusable([*command.split(), "town.script"])

    def test_standard_input_is_one_file(self):
        for command in ("verify - -", "match town.script - -", "run town.script - --config -"):
            with self.subTest(command):
                self.assert_unusable(command.split())


class AsPeopleSaveThem(EveryCommand):
    def assert_same(self, command, name, forms):
        usual = self.etscript(*command.split(), "--json", status=None).records()[-1]
        for form in forms:
            with self.subTest(name, form=form):
                self.write(name, form)
                last = self.etscript(*command.split(), "--json", status=None).records()[-1]
                self.assertEqual({**last, "seconds": 0}, {**usual, "seconds": 0})

    def test_logs_rules_and_configs(self):
        for command, name, comment in [
            ("run town.script win.events", "win.events", "#"),
            ("verify town.script broken.rules", "broken.rules", "#"),
            ("run town.script --config server.cfg", "server.cfg", "//"),
        ]:
            text = FILES[name]
            forms = [
                text.replace("\n", "\r\n").encode("utf-8-sig"),
                text.replace(" ", "\t").encode(),
                text.upper().encode(),
                f"{comment} \xe9t\xe9\n{text}".encode("latin-1"),
            ]
            if comment == "#":  # the game reads a config, and knows no other spaces
                forms += [text.replace(" ", "\xa0").encode(code) for code in ("utf-8", "latin-1")]
            self.assert_same(command, name, forms)


class HostileText(EveryCommand):
    """The gate, the map and every file have names with escapes and markup in them."""

    MARK = "\x1b[2J\x07\x7f\x9b<!--<script>&'"

    def setUp(self):
        super().setUp()
        for name, text in FILES.items():
            quoted = re.sub("gate$", '"gate"', text, flags=re.MULTILINE)
            marked = re.sub("gate|Gate|Old Town|the Gold", lambda word: word[0] + self.MARK, quoted)
            self.write(self.MARK + name, marked.encode())

    def attempt(self, command, status=None):
        words = [self.MARK + word if word in FILES else word for word in command.split()]
        result = self.etscript(*words, status=status)
        self.assertIn(result.status, (0, 1), result.err)
        self.assertNotRegex(result.out + result.err, "[\x00-\x08\x0b-\x1f\x7f-\x9f]")
        return result

    def test_the_terminal_and_json(self):
        for command, usual_status in COMMANDS.items():
            # A server's log loses its escape sequences, so this one disagrees with the script.
            status = 1 if "--script" in command else usual_status
            with self.subTest(command):
                self.attempt(command, status)
                if not command.startswith("graph"):
                    self.assertTrue(self.attempt(command + " --json", status).records())

    def test_files_that_are_printed(self):
        for command, name in WRITERS.items():
            if name != "out.html":
                with self.subTest(command):
                    self.assertIn("\\x1b[2J", self.attempt(f"{command} -").out)

    def test_pages(self):
        for command, name in WRITERS.items():
            if name == "out.html":
                with self.subTest(command):
                    self.attempt(f"{command} {name}")
                    page = (self.folder / name).read_text()
                    self.assertIn("\\u001b[2j", page.lower())
                    self.assertNotRegex(page, "\x1b|<!--<script>")

    def test_junit(self):
        self.attempt("test town.script win.events --junit out.xml")
        case = ElementTree.parse(self.folder / "out.xml").find(".//testcase")
        self.assertIn("\\x1b[2J\\x07\\x7f\\x9b<!--<script>&'", case.get("name"))

    def test_sarif(self):
        self.write(self.MARK + "town.script", f'"{self.MARK}" {{ }}'.encode())
        (run,) = json.loads(self.attempt("check town.script --format sarif").out)["runs"]
        self.assertIn("<script>", "".join(found["message"]["text"] for found in run["results"]))


if __name__ == "__main__":
    main()
