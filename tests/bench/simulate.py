"""The simulate table: rounds a second, on one thread and on all. Loading and the bots' practice are
included."""

import os

from measure import Failure, Meter, Table, timed

ROUNDS = 10000


def table(etscript: str, meter: Meter, arguments: list[str]) -> Table:
    rows = [["Threads", "Rounds a second", "Rounds a second of processor time"]]
    command = [etscript, "simulate", *arguments, "--json", f"--rounds={ROUNDS}"]
    for threads in sorted({1, os.cpu_count() or 1}):
        runs = [timed([*command, f"--threads={threads}"]) for _ in range(meter.runs)]
        if f'"rounds":{ROUNDS},' not in runs[0].output:
            raise Failure("the rounds were not played")
        best = min(run.seconds for run in runs), min(run.processor_seconds for run in runs)
        rows.append([str(threads), *(f"{ROUNDS / seconds:,.0f}" for seconds in best)])
    return rows
