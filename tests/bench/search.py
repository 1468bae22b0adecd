"""`verify` beside Spin, on the dual-objective map and its scoring rules."""

import json
import re
import shutil

from measure import ROOT, Failure, Meter, Table

SPIN_BUILD = "spin -a dual_objective.pml && gcc -O2 -DSAFETY -w -o pan pan.c"
SPIN_SEARCH = "./pan -w18"


def row(name: str, states: int, answer_ms: float, search_ms: float, megabytes: float) -> list[str]:
    return [
        name,
        f"{states:,}",
        f"{answer_ms / 1000:.2f} s",
        f"{states / search_ms * 1000:,.0f}",
        f"{megabytes * 2**20 / states:,.0f}",
    ]


def table(etscript: str, meter: Meter) -> Table:
    shutil.copy(ROOT / "tests/bench/dual_objective.pml", meter.folder)
    subject = ROOT / "maps" / "dual_objective"
    verify = [etscript, "verify", f"{subject}.script", f"{subject}.rules", "--json"]
    verdict = json.loads(meter.output(verify).splitlines()[-1])
    said = meter.output(["sh", "-c", f"{SPIN_BUILD} && {SPIN_SEARCH}"])
    stored = re.search(r"(\d+) states, stored", said)
    if not stored or "errors: 0" not in said or "depth too small" in said:
        raise Failure(f"Spin did not verify the model:\n{said}")
    ours, alone, build, search = meter.costs(
        [verify, [*verify, "--threads=1"], ["sh", "-c", SPIN_BUILD], SPIN_SEARCH.split()]
    )
    states = verdict["states"]
    return [
        ["Search", "States", "To the answer", "States a second", "Bytes a state"],
        row("etscript", states, ours, ours, meter.megabytes(verify)),
        row(
            "etscript, one thread", states, alone, alone, meter.megabytes([*verify, "--threads=1"])
        ),
        row("Spin", int(stored[1]), build + search, search, meter.megabytes(SPIN_SEARCH.split())),
    ]
