"""The many table: jobs that are made of many small parts, at one size and at ten times that."""

import random
from collections.abc import Callable
from pathlib import Path

from measure import Meter, Table, processor_time
from server import SCRIPT, compiled_map, write, write_package

EXPECTATION = "1:00 expect running\n"


def write_folder(folder: Path, count: int) -> None:
    for n in range(count):
        write(folder / f"m{n}.script", SCRIPT)
        write(folder / f"m{n}.events", EXPECTATION)


def write_package_of_scripts(folder: Path, count: int) -> None:
    write_package(folder / "a.pk3", {f"maps/m{n}.script": SCRIPT for n in range(count)})


def write_logs_on_packages(folder: Path, count: int) -> None:
    """The logs take turns on two packages, each with 4 MB to unpack, and differ in their seeds."""
    filler = bytes(random.Random(1).choices(range(16), k=4 << 20))
    for n in range(2):
        write_package(
            folder / f"m{n}.pk3",
            {f"maps/m{n}.bsp": compiled_map(filler), f"maps/m{n}.script": SCRIPT},
        )
    for n in range(count):
        write(folder / f"{n:04}.events", f"script m{n % 2}.pk3\nrandom {n}\n{EXPECTATION}")


def write_config(folder: Path, count: int) -> None:
    shared = "".join(f"set v{n} 1\n" for n in range(10 * count))
    own = "".join(f"map m{n} {{ set g_userTimeLimit 12 }}\n" for n in range(count))
    write(folder / "a.config", f'init {{\ncommand "vstr v0"\n{shared}}}\n{own}')


def write_long_line(folder: Path, count: int) -> None:
    write(folder / "a.script", SCRIPT + "b { death { } } " * count)


# What is counted, how many at first, the input, and the call, in which $ is its folder.
JOBS: list[tuple[str, int, Callable[[Path, int], None], str]] = [
    ("`check`: scripts in a folder", 100, write_folder, "check $"),
    ("`test`: logs, each with its script", 100, write_folder, "test $"),
    ("`check`: scripts in one `.pk3`", 200, write_package_of_scripts, "check $/a.pk3"),
    ("`test`: logs on two large packages", 100, write_logs_on_packages, "test $"),
    ("`check`: `map` blocks, with ten times as many settings", 99, write_config, "check $"),
    ("`check` to SARIF: findings on one line", 2000, write_long_line, "check $ --format sarif"),
]


def table(etscript: str, meter: Meter) -> Table:
    rows = [["Job", "How many", "Time", "at ten times"]]
    for number, (title, count, write_input, call) in enumerate(JOBS):
        rows.append([title, f"{count:,}"])
        for times in (1, 10):
            folder = meter.folder / f"many{number}_{times}"
            write_input(folder, count * times)
            words = [word.replace("$", str(folder)) for word in call.split()]
            rows[-1].append(processor_time([etscript, *words], meter.runs))
    return rows
