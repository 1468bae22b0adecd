"""The files of tests/expected/, which pin what the program says, word for word.

Each test module has one. An entry is a heading, "=== CLASS.TEST [SUBTEST] #N", and the text below
it. scripts/update-expected runs the tests in a mode in which they write these files.
"""

import difflib
import errno
import os
import re
from collections import Counter
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "expected"
UPDATING = os.environ.get("UPDATE_EXPECTED") == "1"
ADVICE = "If the new text is right, run scripts/update-expected."
HEADING = re.compile(r"^=== (.*) #(\d+)\n", re.MULTILINE)

# Each C library has its own words for these.
SYSTEM_ERRORS = ("EEXIST", "EFBIG", "EISDIR", "ENOENT", "ENOSPC", "ENOTDIR", "EPIPE")


def portable(text, folders):
    """Text without what differs between machines. `folders` gives a name to each path."""
    for name, path in folders.items():
        text = text.replace(str(path.resolve()), name).replace(str(path), name)
    for name in SYSTEM_ERRORS:
        text = text.replace(os.strerror(getattr(errno, name)), f"<{name}>")
    return text.rstrip("\n")


def difference(expected, actual, path):
    lines = difflib.unified_diff(
        expected.split("\n"), actual.split("\n"), str(path), "the program", lineterm=""
    )
    return "\n".join(["the text has changed", *lines, ADVICE])


class ExpectedFile:
    def __init__(self, path):
        self.path = path
        parts = HEADING.split(path.read_bytes().decode() if path.exists() else "")
        self.stored = {
            (title, int(number)): text.rstrip("\n")
            for title, number, text in zip(parts[1::3], parts[2::3], parts[3::3])
        }
        self.seen = {}
        self.counts = Counter()

    def compare(self, title, text):
        """Takes the next text of a title. Returns how it differs from its entry, or None."""
        self.counts[title] += 1
        key = title, self.counts[title]
        self.seen[key] = text
        if self.stored.get(key) != text:
            return difference(self.stored.get(key, "(no entry)"), text, self.path)
        return None

    def save(self, keep_unseen):
        entries = {**self.stored, **self.seen} if keep_unseen else self.seen
        parts = [f"=== {title} #{n}\n{text}\n" for (title, n), text in sorted(entries.items())]
        if parts:
            self.path.write_bytes("\n".join(parts).encode())
        else:
            self.path.unlink(missing_ok=True)
