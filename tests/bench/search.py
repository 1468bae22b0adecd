"""`verify` beside Spin on a dual-objective map and its rules, and alone with more objectives."""

import json
import re
import shutil

import objectives
from measure import ROOT, Command, Failure, Meter, Table

SPIN_BUILD = "spin -a dual_objective.pml && gcc -O2 -DSAFETY -w -o pan pan.c"
SPIN_SEARCH = "./pan -w18"
MORE_OBJECTIVES = (6, 8)


def row(name: str, states: int, milliseconds: float, megabytes: float) -> list[str]:
    return [name, f"{states:,}", f"{milliseconds / 1000:.2f} s", f"{megabytes:.0f} MB"]


def verify(etscript: str, stem: str) -> Command:
    return [etscript, "verify", f"{stem}.script", f"{stem}.rules", "--json"]


def states_of(meter: Meter, command: Command) -> int:
    return int(json.loads(meter.output(command).splitlines()[-1])["states"])


def table(etscript: str, meter: Meter) -> Table:
    shutil.copy(ROOT / "tests/bench/dual_objective.pml", meter.folder)
    said = meter.output(["sh", "-c", f"{SPIN_BUILD} && {SPIN_SEARCH}"])
    stored = re.search(r"(\d+) states, stored", said)
    if not stored or "errors: 0" not in said or "depth too small" in said:
        raise Failure(f"Spin did not verify the model:\n{said}")
    modelled = verify(etscript, str(ROOT / "tests/bench/dual_objective"))
    ours, build, search = meter.costs([modelled, ["sh", "-c", SPIN_BUILD], SPIN_SEARCH.split()])
    rows = [
        ["Search", "States", "To the answer", "Memory"],
        row("Spin", int(stored[1]), build + search, meter.megabytes(SPIN_SEARCH.split())),
        row("etscript", states_of(meter, modelled), ours, meter.megabytes(modelled)),
    ]
    for count in MORE_OBJECTIVES:
        for suffix, text in objectives.files(count).items():
            meter.write(f"more{suffix}", text)
        more = verify(etscript, "more")
        name = f"etscript, {count} objectives a team"
        (cost,) = meter.costs([more])
        rows.append(row(name, states_of(meter, more), cost, meter.megabytes(more)))
    return rows
