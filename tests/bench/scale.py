"""The scale table: time and memory on inputs as large as the largest published ones, and on ten
times as much."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, Command, Meter, Table
from workloads import Script, text_of

SCRIPT_BLOCKS = 92  # 350 KB
MAP_ENTITIES = 400  # 50 KB compiled
MAP_BRUSHES = 5500  # 3.2 MB of source
EVENT_LINES = 2000
SERVER_LOG_RINGS = 480  # 75 KB

MAP = ROOT / "maps" / "dual_objective"
SCRIPT = f"{MAP}.script"
BELL: Script = {"bell": {"spawn": [], "activate": ["accum 0 inc 1", "playsound sound/bell.wav"]}}


def large_script(times: int) -> str:
    script: Script = {"game_manager": {"spawn": ["wm_set_round_timelimit 30", "wm_setwinner 0"]}}
    count = SCRIPT_BLOCKS * times
    for number in range(count):
        handlers = script[f"machine{number}"] = {
            "spawn": ["wait 200", "trigger self step0"],
            "trigger notice": ["accum 1 inc 1"],
        }
        # Few and long handlers, since the game has no room for ten times as many short ones.
        for step in range(18):
            stage = step // 6
            handlers.setdefault(f"trigger step{stage}", []).extend([
                "accum 1 abort_if_greater_than 40",
                f"playsound sound/machines/step{step}.wav",
                f"setstate machine{number}_part{step} invisible",
                f'wm_announce "Machine {number} takes step {step}."',
                f"trigger machine{(number + 1) % count} notice",
                "wait 5000",
            ])
        for stage in range(3):
            handlers[f"trigger step{stage}"].append(f"trigger self step{(stage + 1) % 3}")
    return text_of(script)


def entity(pairs: dict[str, str], brushes: str = "") -> str:
    lines = "".join(f'"{key}" "{value}"\n' for key, value in pairs.items())
    return f"{{\n{lines}{brushes}}}\n"


def large_entities(times: int) -> str:
    """The game has about a thousand slots, so most of what is added must be lights."""
    kinds = ["info_notnull", "light", "light", "light", "light"]
    return Path(f"{MAP}.ent").read_text() + "".join(
        entity(
            {
                "classname": kinds[number % len(kinds)],
                "targetname": f"decoration_{number}",
                "origin": f"{number % 4000} {number % 977} 128",
                "_color": "1.000000 0.875000 0.750000",
            }
        )
        for number in range(MAP_ENTITIES * times)
    )


def large_map_source(times: int) -> str:
    face = "( {0} 128 64 ) ( {0} -1024 64 ) ( {0} 128 -256 ) "
    face += "walls/stone_large 0 0 0 0.500000 0.500000 0 0 0\n"
    brushes = "".join(
        "{\n" + "".join(face.format(number % 4000 + side) for side in range(6)) + "}\n"
        for number in range(MAP_BRUSHES * times)
    )
    world = entity({"classname": "worldspawn"}, brushes)
    return world + entity({"classname": "script_multiplayer"})


def large_event_log(times: int) -> str:
    lines = ["+2s axis capture flag", "+0 expect flag is owned by axis"]
    lines += ["+2s allies capture flag", "+0 expect accum game_manager 4 == -4"]
    return "set g_userTimeLimit 1000\n" + "\n".join(lines * (EVENT_LINES * times // 4)) + "\n"


def large_server_log(times: int) -> str:
    """What a server with g_scriptDebug prints for BELL."""
    lines = ["------- Game Initialization -------", "0 : (bell) GScript Event: spawn"]
    for number in range(SERVER_LOG_RINGS * times):
        prefix = f"{2000 * (number + 1)} : (bell) GScript"
        lines.append(f"{prefix} Event: activate axis")
        lines += [f"{prefix} Action: {action}" for action in BELL["bell"]["activate"]]
    return "\n".join(lines) + "\n"


@dataclass
class Job:
    title: str
    suffix: str
    make_input: Callable[[int], str]
    arguments: Command  # the input's name follows them


JOBS = [
    Job("`check` a script", "script", large_script, ["check"]),
    Job("`run` a script for 30 minutes", "script", large_script, ["run"]),
    Job("`run` with an `.ent`", "ent", large_entities, ["run", SCRIPT, "--map"]),
    Job("`run` with a Radiant `.map`", "map", large_map_source, ["run", SCRIPT, "--map"]),
    Job("`test` an event log", "events", large_event_log, ["test", SCRIPT]),
    Job("`import` a server log", "log", large_server_log, ["import", "--script", "bell.script"]),
]


def row(job: Job, etscript: str, meter: Meter) -> list[str]:
    names = [meter.write(f"{job.suffix}{n}.{job.suffix}", job.make_input(n)) for n in (1, 10)]
    commands = [[etscript, *job.arguments, name] for name in names]
    memory = [f"{meter.megabytes(command):.1f} MB" for command in commands]
    size = f"{(meter.folder / names[0]).stat().st_size / 1000:,.0f} KB"
    return [job.title, size, *map(meter.show, meter.costs(commands)), *memory]


def table(etscript: str, meter: Meter) -> Table:
    meter.write("bell.script", text_of(BELL))
    cost = "Instructions" if meter.counts_instructions else "Time"
    header = ["Job", "Input", cost, "at ten times", "Memory", "at ten times"]
    return [header, *(row(job, etscript, meter) for job in JOBS)]
