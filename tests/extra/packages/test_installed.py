"""Uses each part of the installation under $PREFIX."""

import os
import re
import subprocess
from pathlib import Path

from harness import CliTest, main

PREFIX = Path(os.environ["PREFIX"])
HOST = """
    #include <etscript.h>
    #include <stdio.h>

    int main(void) {
        const char text[] = "gate { spawn { wait 50\\n } }";
        ets_script *script;
        if (ets_compile(text, sizeof text - 1, NULL, &script) != ETS_OK) return 1;
        puts(ets_script_tree(script)->blocks[0].name);
        ets_script_free(script);
    }
"""


class Installed(CliTest):
    def call(self, *command, **variables):
        env = {**os.environ, **variables}
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def only(self, pattern):
        (path,) = PREFIX.glob(pattern)
        return path

    def test_replays_a_shipped_round(self):
        maps = PREFIX / "share/etscript/maps"
        result = self.etscript(
            "run", maps / "dual_objective.script", maps / "dual_objective.events", "--json"
        )
        self.assertIn(result.record("result")["winner"], ("axis", "allies"))
        self.etscript("test", maps)

    def test_a_program_builds_with_pkg_config(self):
        self.write("host.c", HOST)
        folder = self.only("lib*/**/etscript.pc").parent
        flags = self.call("pkg-config", "--cflags", "--libs", "etscript", PKG_CONFIG_PATH=folder)
        self.call("cc", "host.c", "-o", "host", *flags.split())
        self.assertEqual(self.call("./host"), "gate\n")

    def test_a_program_builds_with_cmake(self):
        self.write("host.c", HOST)
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.18)
            project(host C)
            find_package(etscript 0.1 REQUIRED)
            add_executable(host host.c)
            target_link_libraries(host etscript::etscript)
        """)
        self.call("cmake", ".", f"-DCMAKE_PREFIX_PATH={PREFIX}")
        self.call("cmake", "--build", ".")
        self.assertEqual(self.call("./host"), "gate\n")

    def test_the_man_page_is_sound_and_has_the_options(self):
        page = PREFIX / "share/man/man1/etscript.1"
        self.call("mandoc", "-T", "lint", "-W", "error", page)
        text = re.sub(".\b", "", self.call("mandoc", "-T", "ascii", page))
        self.assertIn("etscript verify SCRIPT", text)
        self.assertIn("--dialect legacy|et260", text)

    def bash_offers(self, *words):
        script = PREFIX / "share/bash-completion/completions/etscript"
        call = """. "$0"; COMP_WORDS=(etscript "$@"); COMP_CWORD=$#
            _etscript etscript "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        return self.call("bash", "-c", call, script, *words).split()

    def fish_offers(self, *words):
        script = PREFIX / "share/fish/vendor_completions.d/etscript.fish"
        call = "source $argv[1]; complete --do-complete $argv[2]"
        offers = self.call("fish", "-c", call, script, " ".join(("etscript", *words)))
        return [line.split("\t")[0] for line in offers.splitlines()]

    def test_shells_complete_commands_options_and_values(self):
        for offers in self.bash_offers, self.fish_offers:
            self.assertEqual(offers("veri"), ["verify"])
            self.assertEqual(offers("run", "--unt"), ["--until"])
            self.assertEqual(offers("disasm", "--unt"), [])
            self.assertEqual(offers("run", "a.script", "--dialect", "etp"), ["etpro", "etpub"])
        self.call("zsh", "-n", self.only("share/zsh/*/_etscript"))


if __name__ == "__main__":
    main()
