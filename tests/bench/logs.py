"""The import table: how fast `import` reads large server logs, and in how much memory.

It writes each log, imports its last round for the example server's map, and divides the size by
the program's processor time.
"""

import random
from collections.abc import Callable, Iterator

from measure import ROOT, Failure, Meter, Table, timed

LOG_BYTES = 10**9
SCRIPT = ROOT / "examples/server/etmain/maps/depot.script"
ROUND_MS = 20 * 60000
ALLIES_CAPTURE = ("allied_capture", "The Allies have the bunker!")
AXIS_CAPTURE = ("axis_capture", "The Axis have the bunker!")


def noise(dice: random.Random) -> str:
    """A line that says nothing about objectives, in about the mix of a public server."""
    a, b = dice.randrange(24), dice.randrange(24)
    return dice.choices(
        [
            f"Item: {a} item_health",
            f"Kill: {a} {b} 8: ^7player{a}^7 killed ^7player{b}^7 by MOD_MP40",
            f"Health_Pack: {a} {b}",
            f"say: player{a}: Exit: Wolf EndRound.",
            rf"ClientUserinfoChanged: {a} n\player{a}\t\{a % 2 + 1}\c\2\r\0\m\0000000\s\0000000",
        ],
        [45, 25, 15, 10, 5],
    )[0]


def game_round(dice: random.Random) -> Iterator[str]:
    yield from (f"{0:8} {line}" for line in ("InitGame: \\c0\\0", "map: depot"))
    for ms in range(1000, ROUND_MS, 100):
        yield f"{ms:8} {noise(dice)}"
        if ms % 10000 == 0:
            _, text = ALLIES_CAPTURE if ms % 20000 else AXIS_CAPTURE
            yield f'{ms:8} legacy announce: "^7{text}"'
    yield from (f"{ROUND_MS:8} {line}" for line in ("Exit: Timelimit hit.", "ShutdownGame:"))


def debug_round(dice: random.Random) -> Iterator[str]:
    def line(ms: int, name: str, text: str) -> str:
        return f"^7{ms} : (^5{name}^7) ^9GScript {text}"

    yield "------- Game Initialization -------"
    yield line(0, "game_manager", "Event: ^5spawn ")
    for action in SCRIPT.read_text().splitlines()[5:10]:
        yield line(0, "game_manager", f"Action: ^d{action.strip()}")
    for ms in range(2000, ROUND_MS, 2000):
        event, text = ALLIES_CAPTURE if ms % 4000 else AXIS_CAPTURE
        yield line(ms, "bunker", f"Event: ^5trigger {event}")
        yield line(ms, "bunker", f'Action: ^dwm_announce "{text}"')
        yield noise(dice)
    yield line(ROUND_MS, "game_manager", "Event: ^5trigger timelimit_hit")
    yield line(ROUND_MS, "game_manager", "Event Not Handled: trigger timelimit_hit")
    yield "Exit: Timelimit hit."


def as_bytes(lines: Iterator[str]) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def many_rounds(make: Callable[[random.Random], Iterator[str]], size: int) -> Iterator[bytes]:
    block = as_bytes(make(random.Random(1)))
    return (block for _ in range(size // len(block) + 1))


def one_round(size: int) -> Iterator[bytes]:
    """Nearly all of it lies within the round that is imported."""
    dice = random.Random(1)
    *body, end = as_bytes(game_round(dice)).partition(f"{ROUND_MS:8} Exit".encode())
    block = as_bytes(f"{ROUND_MS - 100:8} {noise(dice)}" for _ in range(10000))
    yield body[0]
    yield from (block for _ in range(size // len(block) + 1))
    yield body[1] + end


def row(etscript: str, meter: Meter, title: str, blocks: Iterator[bytes]) -> list[str]:
    log = meter.folder / "large.log"
    with log.open("wb") as file:
        file.writelines(blocks)
    command = [etscript, "import", str(log), "--script", str(SCRIPT)]
    run = timed(command)
    if run.status != 0:
        raise Failure(f"the replay disagrees with {title}")
    speed = log.stat().st_size / 1e6 / run.processor_seconds
    return [title, f"{speed:.0f} MB/s", f"{meter.megabytes(command):.1f} MB"]


def table(etscript: str, meter: Meter) -> Table:
    logs = {
        "a game log of many rounds": many_rounds(game_round, LOG_BYTES),
        "a game log of one round": one_round(LOG_BYTES),
        "a `g_scriptDebug` log of many rounds": many_rounds(debug_round, LOG_BYTES),
    }
    return [["Log", "Speed", "Memory"], *(row(etscript, meter, *log) for log in logs.items())]
