"""The check table: how long `check` takes on real scripts, and how many warnings each draws."""

import json
import statistics

from measure import Failure, Meter, Table, timed


def table(etscript: str, meter: Meter, arguments: list[str]) -> Table:
    runs = [timed([etscript, "check", "--json", *arguments]) for _ in range(meter.runs)]
    warnings: list[int] = []
    for record in map(json.loads, runs[0].output.splitlines()):
        if record["type"] == "subject":
            warnings.append(0)
        elif record.get("severity") == "warning" and warnings:
            warnings[-1] += 1
    if not warnings:
        raise Failure("no script was checked")
    ms = 1000 * statistics.median(run.processor_seconds for run in runs)
    usual = statistics.median(warnings)
    return [
        ["Scripts", "Time for all", "Warnings a script: median", "most"],
        [f"{len(warnings)}", f"{ms:.0f} ms", f"{usual:g}", f"{max(warnings)}"],
    ]
