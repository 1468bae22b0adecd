"""What is particular to the Windows program, in the zip that is unpacked at $UNPACKED."""

import os
import pty
import re
import select
import subprocess
import termios
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from harness import ETSCRIPT, ROOT, SECONDS_BEFORE_A_HANG, CliTest, main
from lsp_client import EditorTest

UNPACKED = Path(os.environ["UNPACKED"])
SCRIPT = 'game_manager\n{\nspawn\n{\nwm_setwinner 1\nwm_announce "Die Brücke"\nwm_endround\n}\n}\n'
ENTITIES = '{ "classname" "worldspawn" }\n{ "classname" "script_multiplayer" }\n'


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows(CliTest):
    def test_needs_only_what_comes_with_windows(self):
        headers = subprocess.check_output(
            ["x86_64-w64-mingw32-objdump", "-p", UNPACKED / "etscript.exe"], text=True
        )
        needed = set(re.findall(r"dll name: (\S+)", headers.lower()))
        self.assertIn("kernel32.dll", needed)
        self.assertLessEqual(needed, {"kernel32.dll", "msvcrt.dll", "advapi32.dll"})

    def test_the_shipped_maps_pass_their_tests(self):
        self.etscript("test", on_drive(UNPACKED / "maps") + "\\")

    def test_takes_paths_with_spaces_and_letters_of_any_alphabet(self):
        self.write("Мои карты/brücke 桥.script", SCRIPT)
        self.write("Мои карты/brücke 桥.ent", ENTITIES)
        log = 'script "..\\brücke 桥.script"\nend expect winner allies'
        self.write("Мои карты/tests/ñ.events", log)
        self.assertIn("brücke 桥.ent", self.etscript("run", "Мои карты\\brücke 桥.script").out)
        for _ in "written", "replaced":
            self.etscript("test", "Мои карты", "--junit", "Мои карты\\résultat.xml")
            results = ElementTree.parse(self.folder / "Мои карты/résultat.xml")
            self.assertEqual(results.find(".//testcase").get("name"), "ñ.events")
        self.assertEqual(list(self.folder.rglob("*.tmp")), [])
        self.assertIn("ほか.script", self.etscript("run", "ほか.script", status=2).err)

    def test_reads_a_package(self):
        with zipfile.ZipFile(self.folder / "brücke 桥.pk3", "w", zipfile.ZIP_DEFLATED) as package:
            package.writestr("maps/yard.script", SCRIPT)
            package.write(ROOT / "tests/fuzz/seeds/bsp/yard.bsp", "maps/yard.bsp")
        result = self.etscript("run", on_drive(self.folder / "brücke 桥.pk3"), "--json")
        self.assertEqual(result.record("announce")["text"], "Die Brücke")

    def test_standard_input_is_read_as_bytes(self):
        """In text mode, Windows would take Ctrl-Z for the end of the file."""
        result = self.etscript("run", "-", "--json", stdin="// \x1a\r\n" + SCRIPT)
        self.assertEqual(result.record("result")["winner"], "allies")

    def test_expands_wildcards_since_the_shell_does_not(self):
        self.write("a.script", SCRIPT)
        self.write("b.script", SCRIPT.replace("wm_endround", "wm_endrond"))
        self.assertIn("b.script", self.etscript("check", "*.script", status=1).out)

    def window_after_dropping(self, *paths):
        """On a terminal, wine gives a program a console of its own, as Explorer does."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [ETSCRIPT, *map(on_drive, paths)]
        program = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
        self.addCleanup(os.close, theirs)
        self.addCleanup(program.kill)
        shown = b""
        while b"close this window." not in shown:
            self.assertTrue(select.select([ours], [], [], SECONDS_BEFORE_A_HANG)[0], shown)
            shown += os.read(ours, 4096)
        # Until wine has taken the keyboard, the terminal would turn Enter into Ctrl-J.
        deadline = time.monotonic() + SECONDS_BEFORE_A_HANG
        while termios.tcgetattr(theirs)[0] & termios.ICRNL and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertIsNone(program.poll(), shown)
        os.write(ours, b"\r")
        program.wait(SECONDS_BEFORE_A_HANG)
        return " ".join(re.sub(r"\x1b\[[?\d;]*\w", " ", shown.decode()).split())

    def test_a_double_click_says_how_to_begin_and_waits(self):
        self.assertIn("Drag a .script", self.window_after_dropping())

    def test_dropped_files_are_checked_or_replayed(self):
        script = self.write("a.script", SCRIPT)
        self.assertIn("Brücke", self.window_after_dropping(self.write("a.events", ""), script))
        self.write("a.script", SCRIPT.replace("wm_endround", "wm_endrond"))
        self.assertIn("wm_endrond", self.window_after_dropping(script))


class WindowsEditor(EditorTest):
    def test_finds_the_map_by_an_editors_uri(self):
        """VS Code escapes the drive's colon. In text mode, the headers would gain a CR each."""
        entities = self.write("Мои карты/a.ent", ENTITIES)
        uri = (self.folder / "Мои карты/a.script").as_uri().replace("file://", "file:///z%3A")
        self.open("‸" + SCRIPT.replace("wm_endround", "alertentity gate"), uri, line_end="\r\n")
        self.assertIn("gate", [self.text_in(each["range"]) for each in self.diagnostics()])
        (found,) = self.ask("definition")
        self.assertEqual(found["uri"], entities.as_uri().replace("file://", "file:///z:"))


if __name__ == "__main__":
    main()
