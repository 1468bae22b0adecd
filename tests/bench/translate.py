"""Writes a workload's logic as a program in Lua or C, which prints its final accums.

Each accum is a plain variable and each trigger a direct call. Effects are left out, and a wait only
notes the time and the function to go on with.
"""

import math
from dataclasses import dataclass, replace

from workloads import Workload

EFFECTS = {"playsound", "stopsound", "remapshader", "remapshaderflush"}
FIRST_EVEN_FRAME_MS = 750
FRAME_MS = 50

COMMANDS = {
    "set": "{v} = {n};",
    "inc": "{v} = {v} + {n};",
    "bitset": "{v} = {with_bit};",
    "bitreset": "{v} = {without_bit};",
}
ABORTS = {
    "abort_if_less_than": "{v} < {n}",
    "abort_if_bitset": "{bit} > 0",
    "abort_if_not_bitset": "{bit} == 0",
}


@dataclass
class Language:
    """Templates. Assignments and calls are the same in all."""

    either: str
    both: str
    when: str
    variable: str
    prototype: str
    most_prototypes: float
    function: str
    show: str
    program: str


C = Language(
    either="({} | {})",
    both="({} & {})",
    when="if ({}) {{ {} }}",
    variable="static int {};",
    prototype="static void {}(void);",
    most_prototypes=math.inf,
    function="static void {}(void) {{\n{}\n}}",
    show='printf("{0} %d\\n", {0});',
    program="""#include <stdio.h>
static int now, due[{count} + 1];
static void (*resume[{count} + 1])(void);
{definitions}
int main(void) {{
    {start}
    for (now = {first}; now <= {last}; now += {step})
        for (int entity = 1; entity <= {count}; entity++)
            if (now > due[entity]) resume[entity]();
    {show}
}}
""",
)

LUA = Language(
    either="({} | {})",
    both="({} & {})",
    when="if {} then {} end",
    variable="local {} = 0",
    prototype="local {}",
    most_prototypes=120,  # a chunk has room for 200 locals; beyond it functions are globals
    function="function {}()\n{}\nend",
    show='print("{0} " .. {0})',
    program="""local now, due, resume = 0, {{}}, {{}}
{definitions}
{start}
for frame = {first}, {last}, {step} do
    now = frame
    for entity = 1, {count} do
        if frame > due[entity] then resume[entity]() end
    end
end
{show}
""",
)

LUAJIT = replace(
    LUA,
    either="bor({}, {})",
    both="band({}, {})",
    program="local bor, band = bit.bor, bit.band\n" + LUA.program,
)


def variable_name(entity: str, index: object) -> str:
    return f"{entity}_{index}"


class Translator:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.variables: set[str] = set()
        self.functions: dict[str, list[str]] = {}
        self.waiting_blocks: list[str] = []

    def accum_statement(self, variable: str, command: str, number: int, callee: list[str]) -> str:
        language = self.language
        self.variables.add(variable)
        if command == "trigger_if_equal":
            return language.when.format(f"{variable} == {number}", f"{'_'.join(callee)}();")
        mask = 1 << (number % 32)
        parts = {
            "v": variable,
            "n": number,
            "bit": language.both.format(variable, mask),
            "with_bit": language.either.format(variable, mask),
            "without_bit": language.both.format(variable, ~mask),
        }
        if command in ABORTS:
            return language.when.format(ABORTS[command].format(**parts), "return;")
        return COMMANDS[command].format(**parts)

    def add_handler(self, block: str, name: str, lines: list[str]) -> None:
        body = self.functions[name] = []
        for action, *words in map(str.split, lines):
            if action == "wait":
                if block not in self.waiting_blocks:
                    self.waiting_blocks.append(block)
                slot = self.waiting_blocks.index(block) + 1
                name += "_resumed"
                body.append(f"due[{slot}] = now + {words[0]}; resume[{slot}] = {name};")
                body = self.functions[name] = []
            elif action == "trigger":
                body.append(f"{block if words[0] == 'self' else words[0]}_{words[1]}();")
            elif action not in EFFECTS:
                owner = {"accum": block, "globalaccum": "global"}[action]
                variable = variable_name(owner, words[0])
                body.append(self.accum_statement(variable, words[1], int(words[2]), words[3:]))


def translate(workload: Workload, language: Language) -> str:
    translator = Translator(language)
    for block, handlers in workload.script.items():
        for header, lines in handlers.items():
            translator.add_handler(block, f"{block}_{header.split()[-1]}", lines)
    variables = sorted(translator.variables)
    functions = translator.functions
    declared = list(functions) if len(functions) <= language.most_prototypes else []
    definitions = [
        *map(language.variable.format, variables),
        *map(language.prototype.format, declared),
        *(language.function.format(name, "\n".join(body)) for name, body in functions.items()),
    ]
    return language.program.format(
        definitions="\n".join(definitions),
        start="\n".join(f"{name}();" for name in functions if name.endswith("_spawn")),
        show="\n".join(map(language.show.format, variables)),
        count=len(translator.waiting_blocks),
        first=FIRST_EVEN_FRAME_MS,
        last=workload.until_ms,
        step=FRAME_MS,
    )
