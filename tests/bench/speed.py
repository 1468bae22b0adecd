"""The speed table: etscript beside Lua 5.4, LuaJIT and C, which must all end in the same state."""

import json

from measure import Command, Failure, Meter, Table
from translate import LUA, LUAJIT, C, translate, variable_name
from workloads import WORKLOADS, Workload, text_of


def commands_for(workload: Workload, etscript: str, meter: Meter) -> dict[str, Command]:
    script = meter.write("logic.script", text_of(workload.script))
    jit_source = meter.write("logic_jit.lua", translate(workload, LUAJIT))
    meter.output(["gcc", "-O2", "-o", "logic", meter.write("logic.c", translate(workload, C))])
    return {
        "etscript": [etscript, "run", script, "--until", str(workload.until_ms), "--json"],
        "Lua 5.4": ["lua5.4", meter.write("logic.lua", translate(workload, LUA))],
        "LuaJIT, interpreter": ["luajit", "-joff", jit_source],
        "LuaJIT, compiler": ["luajit", jit_source],
        "C": ["./logic"],
    }


def final_state(runner: str, output: str) -> dict[str, int]:
    """The accums that are not 0."""
    if runner == "etscript":
        result = json.loads(output.splitlines()[-1])
        state = {variable_name(a["entity"], a["index"]): a["value"] for a in result["accums"]}
        state |= {variable_name("global", i): n for i, n in enumerate(result["globalaccums"])}
    else:
        state = {name: int(value) for name, value in map(str.split, output.splitlines())}
    return {name: value for name, value in state.items() if value}


def check_agreement(workload: Workload, commands: dict[str, Command], meter: Meter) -> None:
    states = {name: final_state(name, meter.output(command)) for name, command in commands.items()}
    if not states["C"]:
        raise Failure(f"{workload.name} changes no accum")
    for name, state in states.items():
        if differences := sorted(state.items() ^ states["C"].items()):
            raise Failure(f"{name} and C disagree on {workload.name}: {differences[:4]}")


def table(etscript: str, meter: Meter) -> Table:
    rows = []
    for workload in WORKLOADS:
        commands = commands_for(workload, etscript, meter)
        check_agreement(workload, commands, meter)
        rows.append([workload.name, *map(meter.show, meter.costs(list(commands.values())))])
    return [["Workload", *commands], *rows]
