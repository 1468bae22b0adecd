"""How far `verify` gets with scripts of your own, with no rules file."""

import json
import subprocess
import time
from pathlib import Path

from measure import Failure, Meter, Table


def table(etscript: str, meter: Meter, arguments: list[str]) -> Table:
    scripts = [name for name in arguments if Path(name).suffix in (".script", ".pk3")]
    options = [word for word in arguments if word not in scripts]
    peak = meter.folder / "memory"
    rows = [["Script", "Verdict", "Complete", "Findings", "States", "Time", "Memory"]]
    for script in scripts:
        started = time.perf_counter()
        command = ["time", "--quiet", "--format=%M", f"--output={peak}"]
        command += [etscript, "verify", script, "--json", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
        if done.returncode not in (0, 1, 3):
            raise Failure(done.stderr)
        *records, verdict = map(json.loads, done.stdout.splitlines())
        codes = sorted({record["code"] for record in records if record["type"] == "finding"})
        loads = "bytes" in verdict
        rows.append(
            [
                Path(script).stem,
                verdict["verdict"] if loads else "does not load",
                "yes" if verdict.get("complete", True) else "no",
                ", ".join(codes),
                f"{verdict['states']:,}",
                f"{seconds:.2f} s",
                f"{int(peak.read_text()) / 1024:.0f} MB",
            ]
        )
    return rows
