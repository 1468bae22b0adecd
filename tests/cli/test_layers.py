"""Holds the source to the layers that docs/architecture.md describes."""

import re
import unittest

from harness import ROOT, main

# A folder of tools/ may include only those before it.
TOOL_LAYERS = (
    "base files formats server load events driver rules"
    " search verify why story graph settings check format import match"
    " simulate diff debugger parts generate scene output editor cli"
).split()
BELOW_OUTPUT = TOOL_LAYERS[:TOOL_LAYERS.index("output")]


def includes(folder):
    """Each of the project's own headers that a folder's sources include, after the source."""
    sources = [path for kind in "chly" for path in (ROOT / folder).rglob(f"*.{kind}")]
    assert sources, f"{folder} has no sources"
    for path in sources:
        if "node_modules" not in path.parts:
            for header in re.findall(r'^#include "(.*?)"', path.read_text("utf-8"), re.MULTILINE):
                yield path.relative_to(ROOT).as_posix(), header


class Layers(unittest.TestCase):
    def assert_sees_only(self, folder, *others):
        allowed = ("etscript.h", folder + "/", *others)
        self.assertEqual([pair for pair in includes(folder) if not pair[1].startswith(allowed)], [])

    def test_the_library(self):
        self.assert_sees_only("vm/format")
        self.assert_sees_only("vm")
        self.assert_sees_only("lang", "vm/format/", "grammar.h")
        self.assert_sees_only("analysis", "etscript_analysis.h", "lang/", "vm/")

    def test_the_examples(self):
        for game in ("arena", "common", "critters", "door", "stealth"):
            self.assert_sees_only(f"examples/{game}", f"{game}/", "common/")

    def test_the_tools(self):
        folders = {path.parent.name for path in ROOT.glob("tools/*/*.c")}
        self.assertEqual(folders, set(TOOL_LAYERS))
        for place, layer in enumerate(TOOL_LAYERS):
            below = [f"tools/{lower}/" for lower in TOOL_LAYERS[:place]]
            self.assert_sees_only(f"tools/{layer}", "etscript_analysis.h", *below)

    def assert_none_mention(self, pattern, layers, *but):
        sources = [path for layer in layers for path in (ROOT / "tools" / layer).rglob("*.[ch]")]
        found = {path.relative_to(ROOT / "tools").as_posix() for path in sources
                 if re.search(pattern, path.read_text("utf-8"))}
        self.assertEqual(found, set(but))

    def test_no_engine_prints(self):
        # Only running out of memory is said on the spot.
        self.assert_none_mention(r"\b(stdout|stderr|json_t|bool json)\b|\b(printf|puts)\(\"",
                                 BELOW_OUTPUT, "base/memory.c")

    def test_rounds_are_played_by_the_driver_alone(self):
        # The others play with a copy of a round, to see what would come of it.
        self.assert_none_mention(r"\bets_vm_(new|start|play|send|advance|step|restore)\(",
                                 TOOL_LAYERS, "driver/driver.c", "driver/history.c",
                                 "driver/lookahead.c", "rules/endings.c")

    def test_files_are_opened_in_one_folder(self):
        self.assert_none_mention(r"\b(fopen|opendir|unzOpen\w*)\(",
                                 [layer for layer in TOOL_LAYERS if layer != "files"])


if __name__ == "__main__":
    main()
