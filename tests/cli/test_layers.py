"""Holds the source to the layers that docs/architecture.md describes."""

import re
import unittest

from harness import ROOT, main

# A folder of tools/ may include only those before it.
TOOL_LAYERS = (
    "base formats messages cli server replay match import check editor report rules search simulate"
    " commands"
).split()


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


if __name__ == "__main__":
    main()
