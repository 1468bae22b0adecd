"""Scripts in the shapes that real ones have, for the speed table."""

from dataclasses import dataclass

# Blocks by name, their handlers by header, and each handler's lines.
Script = dict[str, dict[str, list[str]]]


@dataclass
class Workload:
    name: str
    script: Script
    until_ms: int


def text_of(script: Script) -> str:
    lines = []
    for block, handlers in script.items():
        lines += [block, "{"]
        for header, body in handlers.items():
            lines += [f"\t{header}", "\t{", *(f"\t\t{line}" for line in body), "\t}"]
        lines += ["}"]
    return "\n".join(lines) + "\n"


def looping(wait_ms: int, body: list[str]) -> dict[str, list[str]]:
    """Handlers that run `body` again and again, once the game's uneven first frames are over."""
    return {
        "spawn": ["wait 700", "trigger self tick"],
        "trigger tick": [f"wait {wait_ms}", *body, "trigger self tick"],
    }


def calls() -> Workload:
    """Tiny handlers that count, test bits and call each other."""
    posts = [f"post{number}" for number in range(16)]
    script = {
        "game_manager": {
            **looping(0, ["trigger self inspect"] * 25),
            "trigger inspect": [f"trigger {post} visit" for post in posts],
            "trigger report": ["accum 0 inc 1", "accum 0 abort_if_less_than 97", "accum 0 set 0"],
        }
    }
    for number, post in enumerate(posts):
        script[post] = {
            "trigger visit": [
                "accum 0 inc 1",
                f"accum 0 trigger_if_equal {5 + number % 7} {post} relieve",
                "trigger self stand_down",
                "accum 0 abort_if_less_than 3",
                "globalaccum 0 inc 1",
                f"trigger {posts[(number + 5) % len(posts)]} alert",
            ],
            "trigger relieve": ["accum 0 set 0", "trigger game_manager report"],
            "trigger alert": ["accum 1 abort_if_bitset 2", "accum 1 bitset 2", "accum 2 inc 3"],
            "trigger stand_down": ["accum 1 abort_if_not_bitset 2", "accum 1 bitreset 2"],
        }
    return Workload("calls", script, until_ms=600_000)


def ladder() -> Workload:
    """Vehicles that find their next leg in a ladder of eighty tests, with sounds and animation."""
    legs = range(80)
    vehicles = ["tank", "truck"]
    script = {"game_manager": looping(0, [f"trigger {vehicle} move" for vehicle in vehicles] * 40)}
    for number, vehicle in enumerate(vehicles):
        script[vehicle] = {
            "trigger move": [
                *(f"accum 0 trigger_if_equal {leg} {vehicle} leg{leg}" for leg in legs),
                f"accum 0 inc {1 + 2 * number}",
                f"accum 0 abort_if_less_than {len(legs)}",
                f"accum 0 inc -{len(legs)}",
                "globalaccum 0 inc 1",
            ],
            "trigger engine": ["playsound sound/engine.wav looping", "accum 2 inc 1"],
        }
        for leg in legs:
            script[vehicle][f"trigger leg{leg}"] = [
                "trigger self engine",
                "remapshader wheels_still wheels_turning",
                "remapshaderflush",
                f"accum 1 inc {leg}",
                "stopsound",
            ]
    return Workload("ladder", script, until_ms=600_000)


def waits() -> Workload:
    """Many entities, each in a loop of its own pace."""
    script = {"game_manager": {"trigger blink": ["accum 0 inc 1"]}}
    for number in range(64):
        body = ["accum 0 inc 1", f"globalaccum {number % 8} inc 1", "trigger game_manager blink"]
        script[f"lamp{number}"] = looping(50 * (number % 8) ** 2, body)
    return Workload("waits", script, until_ms=6_000_000)


WORKLOADS = [calls(), ladder(), waits()]
