"""How far `verify` gets with scripts of your own, with no rules file."""

import json
import subprocess
import time
from pathlib import Path

from measure import Failure, Meter, Table


def table(etscript: str, _meter: Meter, arguments: list[str]) -> Table:
    scripts = [name for name in arguments if Path(name).suffix in (".script", ".pk3")]
    options = [word for word in arguments if word not in scripts]
    rows = [["Script", "Verdict", "Findings", "Bound", "States", "Time", "Memory"]]
    for script in scripts:
        started = time.perf_counter()
        command = [etscript, "verify", script, "--json", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
        if done.returncode not in (0, 1, 3):
            raise Failure(done.stderr)
        *records, verdict = map(json.loads, done.stdout.splitlines())
        codes = sorted({record["code"] for record in records if record["type"] == "finding"})
        loads = "bound" in verdict
        rows.append(
            [
                Path(script).stem,
                verdict["verdict"] if loads else "does not load",
                ", ".join(codes),
                str(verdict["bound"]) if loads and verdict["bound"] >= 0 else "",
                f"{verdict['states']:,}",
                f"{seconds:.1f} s",
                f"{verdict.get('bytes', 0) / 2**20:.0f} MB",
            ]
        )
    return rows
