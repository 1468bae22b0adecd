"""Compares `simulate` with a sample of real rounds. The folder has real-rounds.tsv, and for each of
its rows maps/NAME/NAME.* or else scripts/*/NAME.script."""

import csv
import json
import math
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import Failure, Meter, Table, timed

BOTS = 3
FACTOR = 1.5


def seconds_in(clock: str) -> int:
    minutes, seconds = clock.split(":")
    return 60 * int(minutes) + int(seconds)


def wilson(count: int, rounds: int) -> tuple[float, float]:
    z = 1.96
    centre = (count + z * z / 2) / (rounds + z * z)
    reach = z * math.sqrt(count * (rounds - count) / rounds + z * z / 4) / (rounds + z * z)
    return centre - reach, centre + reach


def forms_of(corpus: Path, name: str, scratch: Path) -> Iterator[tuple[str, list[str]]]:
    """Each form in which the corpus has a map, with the arguments that load it."""
    stem = corpus / "maps" / name / name
    if stem.with_suffix(".pk3").exists():
        yield ".pk3", [f"{stem}.pk3"]
    if stem.with_suffix(".ent").exists():
        # Away from its package, which would give the brushes their bounds.
        for suffix in (".script", ".ent"):
            shutil.copy(stem.with_suffix(suffix), scratch)
        yield ".ent", [str(scratch / f"{name}.script")]
    elif scripts := sorted(corpus.glob(f"scripts/*/{name}.script")):
        # The sample is from league servers.
        script = min(scripts, key=lambda path: path.parent.name != "league")
        yield "script", [str(script), "--no-map"]


def simulate(etscript: str, arguments: list[str]) -> tuple[float, float]:
    """The median length in seconds, and the share of rounds that lasted until time ran out."""
    output = timed([etscript, "simulate", *arguments, f"--bots={BOTS}", "--json"]).output
    for record in map(json.loads, output.splitlines()):
        if record["type"] == "batch":
            holds = sum(way["rounds"] for way in record["endings"] if way["reason"] == "timelimit")
            return record["median_ms"] / 1000, holds / record["rounds"]
    raise Failure(f"no rounds were played on {arguments[0]}")


def marked(text: str, is_in_range: bool) -> str:
    return text if is_in_range else f"**{text}**"


def table(etscript: str, meter: Meter, arguments: list[str]) -> Table:
    corpus = Path(arguments[0])
    stand_ins = {pair.partition("=")[0]: pair.partition("=")[2] for pair in arguments[1:]}
    if not (corpus / "real-rounds.tsv").exists():
        raise Failure(f"{corpus} has no real-rounds.tsv")
    rows = [["Map (rounds)", "From", "Real median", "Bots", "Real holds (95%)", "Bots"]]
    with open(corpus / "real-rounds.tsv", newline="") as file:
        sample = list(csv.DictReader(file, delimiter="\t"))
    for real in sample:
        rounds, share = int(real["first-rounds"]), float(real["full-hold-rate"])
        low, high = wilson(round(share * rounds), rounds)
        limit = ["--set", f"g_userTimeLimit={seconds_in(real['time-limit']) / 60:g}"]
        for form, load in forms_of(corpus, stand_ins.get(real["map"], real["map"]), meter.folder):
            median, holds = simulate(etscript, load + limit)
            ratio = median / seconds_in(real["median-time-all"])
            clock = "{}:{:02}".format(*divmod(round(median), 60))
            rows.append([f"{real['map']} ({rounds})", form, real["median-time-all"],
                         marked(clock, 1 / FACTOR <= ratio <= FACTOR),
                         f"{share:.0%} ({100 * low:.0f}-{100 * high:.0f})",
                         marked(f"{holds:.0%}", low <= holds <= high)])
    return rows
