"""Pinned text: what fails, and what scripts/update-expected may and may not change."""

import os
import shutil
import subprocess
import sys

from harness import ETSCRIPT, ROOT, CliTest, main

MODULE = """
    from harness import CliTest, main

    class Words(CliTest):
        def test_it(self):
            for text in {texts!r}:
                self.assert_pinned(text.format(self.folder), "Axis")

    main()
"""


class Updating(CliTest):
    def setUp(self):
        super().setUp()
        for name in "tests/cli/harness.py", "tests/cli/expected.py", "scripts/update-expected":
            shutil.copy(ROOT / name, self.write(name, ""))
        self.pinned = self.write("tests/expected/test_words.txt", "")
        self.say("Axis win in {}/a.script", "Axis defend")
        self.update()

    def say(self, *texts):
        self.write("tests/cli/test_words.py", MODULE.format(texts=texts))

    def call(self, *command, status):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**os.environ, "ETSCRIPT": str(ETSCRIPT), "UPDATE_EXPECTED": ""},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr

    def compare(self, status=0):
        return self.call(sys.executable, "-B", "tests/cli/test_words.py", status=status)

    def update(self, status=0):
        self.call("scripts/update-expected", status=status)

    def test_new_words_fail_until_the_update(self):
        self.compare()
        self.say("Axis win in {}/a.script", "Axis hold")
        report = self.compare(status=1)
        self.assertIn("\n-Axis defend\n+Axis hold\n", report)
        self.assertIn("scripts/update-expected", report)
        self.update()
        self.compare()

    def test_it_cannot_change_a_fact(self):
        before = self.pinned.read_text()
        self.say("Allies win")
        self.update(status=1)
        self.assertEqual(self.pinned.read_text(), before)

    def test_it_removes_what_no_test_uses(self):
        orphan = self.write("tests/expected/test_gone.txt", "")
        self.say("Axis win in {}/a.script")
        self.update()
        self.assertEqual(
            self.pinned.read_text(), "=== Words.test_it #1\nAxis win in <scratch>/a.script\n"
        )
        self.assertFalse(orphan.exists())


if __name__ == "__main__":
    main()
