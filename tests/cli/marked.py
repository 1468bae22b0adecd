"""Scripts and maps that carry their own verdicts, for the tests of `check`.

A line that must draw a diagnostic ends in a comment such as `//! warning no-match`. Any words after
the code are names or numbers that the message must have; quote one that has blanks. Nothing else
may be reported, and the messages are pinned.
"""

import re
import shlex
import textwrap

from harness import CliTest

MARK = re.compile(r"//! (error|warning|note) (\S+) ?(.*)")
REPORT = re.compile(r"^(.+?):(\d+):\d+: (error|warning|note): (.*) \[(\S+)\]$", re.MULTILINE)

MANAGER = "{ classname script_multiplayer }\n"
GATE = "{ classname func_explosive model *1 scriptname gate targetname gate }\n"


def block(name, **handlers):
    """A block. In a handler's name, `__` stands for the blank before its parameter."""
    text = "".join(
        f"{header.replace('__', ' ')}\n{{\n{textwrap.dedent(lines)}\n}}\n"
        for header, lines in handlers.items()
    )
    return f"{name}\n{{\n{text}}}\n"


class MarkedTest(CliTest):
    def verify(self, script, *options, entities=None):
        files = [self.write("yard.script", script)]
        if entities is None:
            options += ("--no-map",)
        else:
            files += [self.write("yard.ent", "{ classname worldspawn }\n" + entities)]
        marks = [
            (path.name, number, *mark.groups())
            for path in files
            for number, line in enumerate(path.read_text("latin-1").split("\n"), 1)
            if (mark := MARK.search(line))
        ]
        result = self.etscript("check", "yard.script", "--format=line", *options, status=None)
        reports = sorted(
            (name, int(line), severity, code, message)
            for name, line, severity, message, code in REPORT.findall(result.out)
        )
        marks.sort()
        printed = "\n" + result.out + result.err
        self.assertEqual([report[:4] for report in reports], [mark[:4] for mark in marks], printed)
        for mark, report in zip(marks, reports):
            self.assert_names(report[4], *shlex.split(mark[4]))
        self.assertEqual(result.status, int(any(mark[2] == "error" for mark in marks)), printed)
        if marks:
            self.assert_pinned(result.out)

    def verify_lines(self, lines, *options, entities=None):
        """Verifies the body of a handler that may run at any time in the round."""
        self.verify(block("gate", activate=lines), *options, entities=entities)
