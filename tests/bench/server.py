"""The server table: how the time of `check` and `settings` grows with a server's size."""

import struct
import zipfile
from pathlib import Path

from measure import Meter, Table, timed

SIZES = [(100, 5), (300, 20), (1000, 50)]  # maps, all in the rotation, and league configs
ENTITIES = (
    b'{ "classname" "worldspawn" }\n'
    b'{ "classname" "script_multiplayer" "scriptname" "game_manager" }\n\0'
)
BSP = b"IBSP" + struct.pack("<3i128x", 47, 144, len(ENTITIES)) + ENTITIES
SCRIPT = "game_manager\n{\nspawn\n{\nwm_set_round_timelimit 20\nwm_setwinner 0\n}\n}\n"


def league_config() -> str:
    """About as long as a published one."""
    shared = "".join(f"setl g_setting{n} 1\n" for n in range(120))
    own = "".join(f"map m{n} {{ set g_userTimeLimit 12 }}\n" for n in range(30))
    return f"init {{\nsetl g_gametype 3\n{shared}}}\n{own}"


def write_server(folder: Path, maps: int, configs: int) -> None:
    (folder / "etmain").mkdir(parents=True)
    (folder / "legacy/configs").mkdir(parents=True)
    for n in range(maps):
        with zipfile.ZipFile(folder / f"etmain/m{n}.pk3", "w") as package:
            package.writestr(f"maps/m{n}.bsp", BSP)
            package.writestr(f"maps/m{n}.script", SCRIPT)
    for n in range(configs):
        (folder / f"legacy/configs/c{n}.config").write_text(league_config())
    lines = [f"set sv_setting{n} 1" for n in range(250)]
    lines += [f'set d{n} "map m{n} ; set nextmap vstr d{(n + 1) % maps}"' for n in range(maps)]
    lines += ["set g_customConfig c0", "vstr d0"]
    (folder / "legacy/etl_server.cfg").write_text("\n".join(lines))


def table(etscript: str, meter: Meter) -> Table:
    rows = [["Maps", "Configs", "check", "settings"]]
    for maps, configs in SIZES:
        folder = meter.folder / f"server{maps}"
        write_server(folder, maps, configs)
        rows.append([f"{maps:,}", f"{configs}"])
        for command in ("check", "settings"):
            runs = (timed([etscript, command, str(folder)]) for _ in range(meter.runs))
            rows[-1].append(f"{1000 * min(run.processor_seconds for run in runs):,.0f} ms")
    return rows
