"""What the command-line tests share: a scratch folder for each test, and a way to run the program.

    from harness import CliTest, main

    class Winner(CliTest):
        def test_allies_win(self):
            self.write("a.script", "...")
            result = self.etscript("run", "a.script", "--json")  # fails unless the status is 0
            self.assertEqual(result.record("result")["winner"], "allies")
            self.assert_pinned(self.etscript("run", "a.script").out, "Allies", "1:30")

    if __name__ == "__main__":
        main()

No test spells out a sentence of the program, or looks for the absence of one. The words are in
tests/expected/, where an update may change them. The facts are in the test, where it cannot.
"""

import contextlib
import functools
import inspect
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import textwrap
import unittest
import zipfile
from dataclasses import dataclass
from pathlib import Path

from expected import FOLDER, UPDATING, ExpectedFile, portable

ROOT = Path(__file__).resolve().parents[2]
ETSCRIPT = Path(os.environ.get("ETSCRIPT", ROOT / "build" / "etscript")).resolve()
SECONDS_BEFORE_A_HANG = 120

# A sanitizer's report must not pass for one of the program's own exit statuses.
ENVIRONMENT = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99", **os.environ}

CODE = re.compile(r": (?:error|warning|note): .* \[([a-z0-9-]+)\]$", re.MULTILINE)


@functools.cache
def expected_file(module):
    return ExpectedFile(FOLDER / f"{Path(inspect.getfile(module)).stem}.txt")


def main():
    result = unittest.main(exit=False).result
    if UPDATING:
        all_ran = result.wasSuccessful() and not result.skipped and len(sys.argv) == 1
        expected_file(sys.modules["__main__"]).save(keep_unseen=not all_ran)
    sys.exit(not result.wasSuccessful())


def told(*records):
    """Diagnostics or findings, as text to pin."""
    return "\n".join(f"{record['message']} [{record['code']}]" for record in records)


@dataclass
class Result:
    status: int
    out: str
    err: str

    def records(self, kind=None):
        """The JSON records on standard output, or those of one type."""
        records = [json.loads(line) for line in self.out.split("\n") if line]
        return [record for record in records if kind in (None, record["type"])]

    def record(self, kind):
        """The only record of a type."""
        (record,) = self.records(kind)
        return record

    def codes(self):
        """The codes of the diagnostics that were printed as text."""
        return CODE.findall(self.out + self.err)


def run(*arguments, cwd, stdin=b"", env=None, prepare=None):
    """Runs the program, in a process that has called `prepare`. Output must be UTF-8."""
    done = subprocess.run(
        [ETSCRIPT, *map(str, arguments)],
        cwd=cwd,
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        env={**ENVIRONMENT, **(env or {})},
        capture_output=True,
        preexec_fn=prepare,
        timeout=SECONDS_BEFORE_A_HANG,
        check=False,
    )
    out, err = (stream.decode().replace("\r\n", "\n") for stream in (done.stdout, done.stderr))
    return Result(done.returncode, out, err)


def package(files):
    """The bytes of a .pk3, from its files' names and contents."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class CliTest(unittest.TestCase):
    maxDiff = None
    subtest_title = ""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        """Writes bytes as they are, and text without its indentation and first line break."""
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def etscript(self, *arguments, status=0, stdin=b"", env=None, prepare=None):
        """Runs the program in the scratch folder, and checks its exit status unless it is None."""
        result = run(*arguments, cwd=self.folder, stdin=stdin, env=env, prepare=prepare)
        if status is not None:
            self.assertEqual(result.status, status, result.out + result.err)
        return result

    @contextlib.contextmanager
    def subTest(self, *title, **params):
        """Also gives its title to the texts that are pinned within it."""
        outer = self.subtest_title
        words = " ".join(map(str, [*title, *params.values()]))[:80]
        self.subtest_title += f" [{words.encode('unicode_escape').decode()}]"
        try:
            with super().subTest(*title, **params):
                yield
        finally:
            self.subtest_title = outer

    def assert_names(self, text, *facts):
        """Each fact, such as a name, a number or a time, is in the text as a whole word."""
        for fact in map(str, facts):
            if not re.search(rf"(?<!\w){re.escape(fact)}(?!\w)", text):
                self.fail(f"{fact!r} is not named in:\n{text}")

    def assert_pinned(self, text, *facts):
        """The text names the facts, and is the same as its entry in tests/expected/."""
        self.assertTrue(text.strip(), "the program says nothing")
        self.assert_names(text, *facts)
        title = f"{type(self).__name__}.{self.id().split('.')[-1]}{self.subtest_title}"
        text = portable(text, {"<scratch>": self.folder, "<root>": ROOT})
        difference = expected_file(inspect.getmodule(self)).compare(title, text)
        if difference and not UPDATING:
            self.fail(difference)

    def assert_unusable(self, arguments, *facts):
        """A call ends with status 2, and a pinned complaint that names the facts."""
        result = self.etscript(*arguments, status=2)
        self.assert_pinned(result.err, *facts)
        return result
