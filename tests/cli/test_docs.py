"""Runs the examples in README.md and docs/*.md, and follows the links of every page.

Each page runs from top to bottom in a scratch folder of its own, which starts with a copy of maps/
and examples/. Two kinds of fenced block count, and others are left alone:

    ```text file=gate.script     The block is written to that file. Any language will do.
    ```console                   A transcript, in which each "$ " line is run.

The commands are `etscript ...`, which may end in `> FILE`, `cd FOLDER` and `cat FILE`;
`build/etscript` also names the program. The lines under a command are all that it must print,
standard error last. Blanks at line ends are ignored. A line of just `...` stands for any number of
lines, and `...` within a line for any text. The exit status must be 0, unless the command ends in a
comment such as `# exit status 1`.

scripts/update-expected rewrites the lines under a command that no longer match.
"""

import difflib
import re
import shlex
import shutil

from expected import ADVICE, UPDATING
from harness import ROOT, CliTest, main, run

BLOCK = re.compile(r"^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)")


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
        for line in (line.rstrip() for line in shown.rstrip().splitlines())
    )
    lines = "".join(line.rstrip() + "\n" for line in printed.rstrip().splitlines())
    return re.fullmatch(pattern, lines) is not None


def likeness(shown, printed):
    return 1 if matches(shown, printed) else difflib.SequenceMatcher(None, shown, printed).ratio()


def refreshed(shown, printed):
    """Each run of lines between two `...` lines becomes the printed lines that are most like it."""
    runs = [run.splitlines() for run in re.split(r"(?m)^ *\.\.\.\n", shown)]
    lines = [line.rstrip() for line in printed.rstrip().splitlines()]
    parts = []
    for index, old in enumerate(runs):
        if index == len(runs) - 1:
            start = max(len(lines) - len(old), 0) if index else 0
            new = lines[start:]
        else:
            room = len(lines) - sum(map(len, runs[index:])) if index else 0
            start = max(range(max(room, 0) + 1), key=lambda at: sum(map(likeness, old, lines[at:])))
            new = lines[start:start + len(old)]
        lines = lines[start + len(new):]
        kept = (next((each for each in old if matches(each, line)), line) for line in new)
        parts.append("".join(line + "\n" for line in kept))
    return "...\n".join(parts)


class Examples(CliTest):
    def run_command(self, command):
        """Returns what the command prints."""
        program, *arguments = shlex.split(command, comments=True)
        if program == "cd":
            self.here /= arguments[0]
            return ""
        if program == "cat":
            return (self.here / arguments[0]).read_text(encoding="utf-8")
        self.assertIn(program, ("etscript", "build/etscript"))
        redirected = arguments[-2:-1] == [">"]
        result = run(*(arguments[:-2] if redirected else arguments), cwd=self.here)
        status = re.search(r"# exit status (\d)$", command)
        self.assertEqual(result.status, int(status[1]) if status else 0, result.out + result.err)
        if redirected:
            (self.here / arguments[-1]).write_text(result.out, encoding="utf-8")
            return result.err
        return result.out + result.err

    def run_page(self, page):
        self.here = self.folder / page.stem
        self.here.mkdir()
        for name in ("maps", "examples"):
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, self.here / name)
        text = page.read_text(encoding="utf-8")
        current = BLOCK.sub(lambda block: self.run_block(page, block), text)
        if current != text:
            page.write_bytes(current.encode())

    def run_block(self, page, block):
        """Returns the block, which only an update changes."""
        if name := re.search(r"\bfile=(\S+)", block["info"]):
            self.write(self.here / name[1], block["body"].encode())
        elif block["info"] == "console":
            return EXAMPLE.sub(lambda example: self.run_example(page, *example.groups()), block[0])
        return block[0]

    def run_example(self, page, command, shown):
        with self.subTest(page=page.name, command=command):
            printed = self.run_command(command)
            if UPDATING and not matches(shown, printed):
                shown = refreshed(shown, printed)
            self.assertTrue(matches(shown, printed), f"it prints:\n{printed}{ADVICE}")
        return f"$ {command}\n{shown}"

    def test_pages(self):
        for page in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]):
            self.run_page(page)

    def test_a_transcript_must_match_in_full(self):
        self.assertTrue(matches("a\n...\nd ... f\n", "a \nb\nc\nd e f\n"))
        self.assertFalse(matches("a\n", "a\nb\n"))
        self.assertFalse(matches("a\n...\nc\n", "a\nb\n"))
        self.assertFalse(matches("", "a\n"))

    def test_an_update_keeps_what_a_transcript_leaves_out(self):
        printed = "map\nthe gate is down\n7 rounds\nnoise\nAxis win\n"
        self.assertEqual(refreshed("a map\n", printed), printed)
        self.assertEqual(
            refreshed("...\nthe gate fell\n... rounds\n...\nAxis won\n", printed),
            "...\nthe gate is down\n... rounds\n...\nAxis win\n",
        )


def prose_of(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors_in(page):
    """As code hosts make them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for path, anchor in LINK.findall(prose_of(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            yield f"{page.name}: {path}#{anchor}"


class Links(CliTest):
    def test_each_leads_to_a_file_and_a_heading(self):
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
        self.assertEqual([link for page in pages for link in broken_links(page)], [])

    def test_a_broken_one_is_seen(self):
        page = self.write("a.md", "# A map's end\n[1](#a-maps-end) [2](a.md#start) [3](b.md)")
        self.assertEqual(list(broken_links(page)), ["a.md: a.md#start", "a.md: b.md#"])

    def test_the_readme_leads_to_every_page(self):
        linked = {ROOT / path for path, _ in LINK.findall(prose_of(ROOT / "README.md"))}
        self.assertEqual(set(ROOT.glob("docs/**/*.md")) - linked, set())


if __name__ == "__main__":
    main()
