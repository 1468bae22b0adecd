"""The server table: how the time of each job on a whole server grows with the server's size."""

import struct
import zipfile
from pathlib import Path

from measure import Meter, Table, processor_time

SIZES = [(100, 5), (1000, 50)]  # maps, all in the rotation, and league configs
JOBS = {
    "`check`": "check SERVER",
    "`check` of the overrides": "check SERVER/legacy/mapscripts",
    "`settings`": "settings SERVER",
    "`test`, a log for each map": "test SERVER/tests",
    "`fmt --check`": "fmt --check SERVER",
    "`verify`": "verify SERVER --threads 1",
    "`diff` with itself": "diff SERVER SERVER",
}
ENTITIES = (
    b'{ "classname" "worldspawn" }\n'
    b'{ "classname" "script_multiplayer" "scriptname" "game_manager" }\n\0'
)
SCRIPT = "game_manager\n{\nspawn\n{\nwm_set_round_timelimit 20\nwm_setwinner 0\n}\n}\n"


def compiled_map(filler: bytes = b"") -> bytes:
    header = struct.pack("<4s3i128x", b"IBSP", 47, 144 + len(filler), len(ENTITIES))
    return header + filler + ENTITIES


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_package(path: Path, files: dict[str, str | bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in files.items():
            package.writestr(name, content)


def league_config() -> str:
    """About as long as a published one."""
    shared = "".join(f"setl g_setting{n} 1\n" for n in range(120))
    own = "".join(f"map m{n} {{ set g_userTimeLimit 12 }}\n" for n in range(30))
    return f"init {{\nsetl g_gametype 3\n{shared}}}\n{own}"


def files_of_map(name: str) -> dict[str, str | bytes]:
    sound = f"wait 500\nplaysound sound/{name}/0.wav\n}}\n}}"
    return {
        f"maps/{name}.bsp": compiled_map(),
        f"maps/{name}.script": SCRIPT.replace("}\n}", sound),
        f"scripts/{name}.arena": f'{{\nmap "{name}"\nlongname "Map"\ntype "wolfmp"\n}}\n',
        **{f"sound/{name}/{n}.wav": "" for n in range(10)},
        **{f"textures/{name}/{n}.jpg": "" for n in range(40)},
    }


def write_server(folder: Path, maps: int, configs: int) -> None:
    for n in range(maps):
        write_package(folder / f"etmain/m{n}.pk3", files_of_map(f"m{n}"))
        write(folder / f"tests/m{n}.events", f"script ..\nmap-name m{n}\n1:00 expect running\n")
    for n in range(0, maps, 4):
        write(folder / f"legacy/mapscripts/m{n}.script", SCRIPT)
        write(folder / f"legacy/mapconfigs/m{n}.cfg", "set g_gravity 700\n")
    for n in range(configs):
        write(folder / f"legacy/configs/c{n}.config", league_config())
    lines = [f"set sv_setting{n} 1" for n in range(250)]
    lines += [f'set d{n} "map m{n} ; set nextmap vstr d{(n + 1) % maps}"' for n in range(maps)]
    lines += ["set g_mapConfigs mapconfigs", "set g_customConfig c0", "vstr d0"]
    write(folder / "legacy/etl_server.cfg", "\n".join(lines))


def table(etscript: str, meter: Meter) -> Table:
    rows = [["Job"], *([title] for title in JOBS)]
    for maps, configs in SIZES:
        folder = meter.folder / f"server{maps}"
        write_server(folder, maps, configs)
        rows[0].append(f"{maps:,} maps, {configs} configs")
        for row, job in zip(rows[1:], JOBS.values()):
            words = [word.replace("SERVER", str(folder)) for word in job.split()]
            row.append(processor_time([etscript, *words], meter.runs))
    return rows
