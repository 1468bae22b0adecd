"""How long `diff` takes: on a script with a line changed, or on folders that each have a pair."""

import json
import re
import subprocess
import time
from pathlib import Path

from measure import Failure, Meter, Table

EDITS = {
    "a longer wait": (r"wait (\d+)", r"wait 1\1"),
    "another text": (r'wm_announce "', r'wm_announce "Now: '),
    "an accum that nothing reads": (r"wm_endround", r"globalaccum 7 inc 1\nwm_endround"),
}


def pairs_of(path: Path, scratch: Path) -> dict[str, list[Path | str]]:
    """A folder has old.script, new.script and perhaps map.ent."""
    if path.is_dir():
        entities = path / "map.ent"
        options: list[Path | str] = ["--map", entities] if entities.exists() else []
        return {path.name: [path / "old.script", path / "new.script", *options]}
    text = path.read_text(encoding="latin-1")
    pairs: dict[str, list[Path | str]] = {}
    for title, (old, new) in EDITS.items():
        edited = scratch / f"{title}.script"
        edited.write_text(re.sub(old, new, text, count=1), encoding="latin-1")
        pairs[f"{path.stem}, {title}"] = [path, edited]
    return pairs


def table(etscript: str, meter: Meter, arguments: list[str]) -> Table:
    rows = [["Change", "Verdict", "Differences", "All of them", "Time"]]
    for path in arguments:
        for title, operands in pairs_of(Path(path), meter.folder).items():
            command = [etscript, "diff", *operands, "--json", "--threads", "1"]
            started = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            seconds = time.perf_counter() - started
            if done.returncode not in (0, 1, 3):
                raise Failure(done.stderr)
            *records, last = map(json.loads, done.stdout.splitlines())
            count = sum(record["type"] == "difference" for record in records)
            is_whole = "yes" if last["complete"] else "no"
            rows.append([title, last["verdict"], str(count), is_whole, f"{seconds:.2f} s"])
    return rows
