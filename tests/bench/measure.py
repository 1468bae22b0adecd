"""Runs commands, and measures each whole process."""

import re
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

ROOT = Path(__file__).resolve().parents[2]

Command = list[str]
Table = list[list[str]]  # the first row is the header


class Failure(Exception):
    """A command failed or gave a wrong result, so its figures would mean nothing."""


@dataclass
class Timed:
    seconds: float
    processor_seconds: float  # which other work on the machine does not lengthen
    status: int
    output: str


def timed(command: Command) -> Timed:
    """Runs a command once, in the working directory, where the user's own paths lead."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, capture_output=True, check=False)
    seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    if done.returncode not in (0, 1):
        said = done.stderr.decode(errors="replace")[-2000:]
        raise Failure(f"`{' '.join(command)}` ended with status {done.returncode}:\n{said}")
    return Timed(seconds, used, done.returncode, done.stdout.decode())


def processor_time(command: Command, runs: int) -> str:
    """The least of several runs, as a table shows it."""
    return f"{1000 * min(timed(command).processor_seconds for _ in range(runs)):,.0f} ms"


@dataclass
class Meter:
    """Runs its commands in a scratch folder."""

    folder: Path
    runs: int
    counts_instructions: bool

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return name

    def output(self, command: Command) -> str:
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode != 0:
            said = (done.stdout + done.stderr)[-2000:]
            raise Failure(f"`{' '.join(command)}` ended with status {done.returncode}:\n{said}")
        return done.stdout

    def milliseconds(self, command: Command) -> float:
        started = time.perf_counter()
        subprocess.run(command, cwd=self.folder, stdout=DEVNULL, stderr=DEVNULL, check=True)
        return (time.perf_counter() - started) * 1000

    def million_instructions(self, command: Command) -> float:
        self.output(["valgrind", "--tool=callgrind", "--callgrind-out-file=counts", *command])
        counts = (self.folder / "counts").read_text()
        return int(re.findall(r"^summary: (\d+)", counts, re.MULTILINE)[0]) / 1e6

    def costs(self, commands: list[Command]) -> list[float]:
        """The commands take turns, so that a busy moment on the machine does not favour one."""
        if self.counts_instructions:
            return [self.million_instructions(command) for command in commands]
        rounds = [[self.milliseconds(command) for command in commands] for _ in range(self.runs)]
        return [min(times) for times in zip(*rounds)]

    def show(self, cost: float) -> str:
        return f"{cost:,.1f} {'M' if self.counts_instructions else 'ms'}"

    def megabytes(self, command: Command) -> float:
        """Peak resident memory. A child of Python's own would start with Python's peak."""
        self.output(["time", "--format=%M", "--output=memory", *command])
        return int((self.folder / "memory").read_text()) / 1024
