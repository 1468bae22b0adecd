"""Jobs of many parts: what one part keeps for the next changes no answer, and a user can watch and
stop them."""

import os
import signal
import subprocess
import sys
import unittest

from harness import ENVIRONMENT, ETSCRIPT, main
from servers import DEPOT, AuditTest, sha1, with_limit


def ends_after(minutes, *header):
    lines = [f"case {minutes}", *header, f"end expect ended by timelimit at {minutes}:00"]
    return "\n".join(lines) + "\n"


class KeptFiles(AuditTest):
    def test_each_case_has_its_own_package(self):
        """More of them than are kept open, and each is come back to."""
        for minutes in range(1, 31):
            self.install(f"m{minutes}", with_limit(minutes))
            self.write(f"logs/a{minutes}.events",
                       f"script ../et/etmain/m{minutes}.pk3\n" + ends_after(minutes))
            self.write(f"logs/b{minutes}.events",
                       f"script ../et\nmap-name m{minutes}\n" + ends_after(minutes))
        summary = self.etscript("test", "logs", "logs", "--json").record("summary")
        self.assertEqual(summary["passed"], 120)

    def test_each_case_has_its_own_settings_on_one_server(self):
        self.install()
        self.write("five.config", "init { set g_userTimeLimit 5 }")
        self.write("a.events", "script et\n" + ends_after(20)
                   + ends_after(5, "config five.config")
                   + ends_after(7, "set g_userTimeLimit 7") + ends_after(20, "random 3"))
        self.etscript("test", "a.events")

    def test_each_case_has_its_own_dialect(self):
        self.write("a.script", "game_manager\n{\nspawn\n{\ndelete\n{\norigin 1\n}\n}\n}\n")
        cases = [f"case {d}\ndialect {d}\n1s expect running\n" for d in ("legacy", "et260")]
        self.write("a.events", "script a.script\n" + "".join(cases * 2))
        tests = self.etscript("test", "a.events", "--json", status=1).records("test")
        self.assertEqual([each["outcome"] for each in tests], ["passed", "failed"] * 2)

    def test_a_command_reads_what_its_config_has_set(self):
        self.install()
        self.write("et/legacy/configs/cup.config", """
            init {
                set limit "set g_userTimeLimit 1.5"
                command "vstr limit"
            }
            map depot {
                set limit "vstr nothing"
            }
            map other {
                set limit "vstr never"
            }
            """)
        found = "\n".join(self.check("et/legacy/configs/cup.config"))
        self.assert_names(found, "vstr nothing", "vstr never")
        self.assertNotIn("vstr limit", found)

    def test_a_pin_is_told_once_for_each_script_of_a_repository(self):
        self.write("r/.git/HEAD", "")
        scripts = {name: " " + with_limit(len(name)) for name in ("a", "bb")}
        for name, text in scripts.items():
            self.write(f"r/{name}/mapscripts/depot.script", text.encode())
        self.write("r/a/configs/cup.config",
                   "".join(f'map depot {{ mapscripthash "{sha1(text)}" }}\n'
                           for text in scripts.values()))
        found = self.etscript("fmt", "r", "--json").records("diagnostic")
        self.assertEqual([each["line"] for each in found], [1, 2])


@unittest.skipIf(sys.platform == "win32", "it needs a terminal and a signal")
class Watching(AuditTest):
    def on_a_terminal(self, *arguments):
        """What goes to standard error."""
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([ETSCRIPT, *arguments], cwd=self.folder, env=ENVIRONMENT, check=True,
                       stdout=subprocess.DEVNULL, stderr=terminal)
        os.write(terminal, b"\n")
        return os.read(screen, 4096).decode()

    def test_each_job_says_where_it_is(self):
        self.write_map()
        self.write("depot.events", "script depot.script\n" + ends_after(20))
        for command, place in [
            ("check .", "depot.script"),
            ("fmt .", "depot.script"),
            ("test", "depot.events"),
            ("run depot.script", "1:00"),
            ("why depot.events ended", "depot.events"),
            ("match depot.script depot.events", "1"),
        ]:
            with self.subTest(command):
                self.assert_names(self.on_a_terminal(*command.split()).replace(".000", ""), place)

    def test_ctrl_c_leaves_each_file_old_or_new(self):
        old = " " + DEPOT
        self.write("depot.script", old.encode())
        self.etscript("fmt", "depot.script")
        new = (self.folder / "depot.script").read_text()
        names = {self.write(f"many/{n}.script", old.encode()).name for n in range(3000)}
        with subprocess.Popen([ETSCRIPT, "fmt", "many", "--json"], cwd=self.folder,
                              env=ENVIRONMENT, stdout=subprocess.PIPE) as child:
            child.stdout.readline()
            child.send_signal(signal.SIGINT)
            child.stdout.read()
        self.assertEqual(child.returncode, -signal.SIGINT)
        left = list((self.folder / "many").iterdir())
        self.assertEqual({path.name for path in left}, names)
        self.assertEqual({path.read_text() for path in left}, {old, new})


if __name__ == "__main__":
    main()
