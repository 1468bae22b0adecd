"""Prints the benchmark's tables, in Markdown. Start it with tests/bench/run."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import changes
import check
import debugging
import logs
import lsp
import many
import real_rounds
import scale
import search
import server
import simulate
import speed
import verdicts
from measure import ROOT, Failure, Meter, Table

WITH_OWN_INPUTS = {
    "speed": speed.table,
    "scale": scale.table,
    "search": search.table,
    "server": server.table,
    "many": many.table,
    "import": logs.table,
}
ON_A_SCRIPT = {
    "simulate": simulate.table,
    "lsp": lsp.table,
    "check": check.table,
    "verify": verdicts.table,
    "diff": changes.table,
    "dap": debugging.table,
}
ON_A_CORPUS = "real-rounds"
PARTS = [*WITH_OWN_INPUTS, *ON_A_SCRIPT]
USUAL_SCRIPT = str(ROOT / "maps" / "dual_objective.script")


def print_table(rows: Table) -> None:
    header, *body = rows
    for row in (header, ["---"] * len(header), *body):
        print("|", " | ".join(row), "|")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tests/bench/run")
    parser.add_argument("part", nargs="?", choices=[*PARTS, ON_A_CORPUS],
                        help=f"all but {ON_A_CORPUS}, unless one is named")
    parser.add_argument(
        "arguments",
        nargs="*",
        metavar="SCRIPT",
        help=f"for {', '.join(ON_A_SCRIPT)}: in place of a shipped map; its options follow a --. "
        f"For {ON_A_CORPUS}: a folder, and any ROW=MAP for a map that stands in for another",
    )
    parser.add_argument("--runs", type=int, default=9, help="the best of how many (9)")
    parser.add_argument(
        "--instructions", action="store_true", help="count them in place of time (speed, scale)"
    )
    options = parser.parse_args()
    if options.part == ON_A_CORPUS and not options.arguments:
        parser.error(f"{ON_A_CORPUS} needs the folder that has real-rounds.tsv")
    if options.arguments and options.part not in [*ON_A_SCRIPT, ON_A_CORPUS]:
        parser.error(f"{options.part} writes its own inputs")
    arguments = options.arguments or [USUAL_SCRIPT]
    etscript = str(Path(os.environ["ETSCRIPT"]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        meter = Meter(Path(folder), max(options.runs, 1), options.instructions)
        try:
            for part in [options.part] if options.part else PARTS:
                if part == ON_A_CORPUS:
                    print_table(real_rounds.table(etscript, meter, arguments))
                elif part in ON_A_SCRIPT:
                    print_table(ON_A_SCRIPT[part](etscript, meter, arguments))
                else:
                    print_table(WITH_OWN_INPUTS[part](etscript, meter))
        except Failure as failure:
            sys.exit(f"tests/bench/run: {failure}")


if __name__ == "__main__":
    main()
