"""The dual-objective map and its rules, with any number of objectives a team."""

from dataclasses import dataclass

# By weight. The first four are those of dual_objective.script in this folder.
KINDS = ("radio", "gold", "tower", "flag", "tower", "radio", "gold", "flag")
ZONE = "trigger_objective_info"


@dataclass(frozen=True)
class Team:
    word: str
    prefix: str
    number: int
    sign: int
    colour: str


AXIS = Team("axis", "axis", 0, 1, "red")
ALLIES = Team("allies", "allied", 1, -1, "blue")
SIDES = ((AXIS, ALLIES), (ALLIES, AXIS))


def handler(header: str, *lines: str) -> str:
    return f"{header}\n{{\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"


def entity(classname: str, **keys: object) -> str:
    pairs: dict[str, object] = {"classname": classname, **keys}
    return "{\n" + "".join(f'"{key}" "{value}"\n' for key, value in pairs.items()) + "}\n"


def scoring(team: Team, enemy: Team, weight: int) -> str:
    bit, first_bit = weight - 1, 2 * (weight - 1)
    takes_it = KINDS[bit] == "flag"
    return (
        handler(
            f"trigger {team.word}_gain{weight}",
            "accum 5 abort_if_equal 1",
            f"accum {team.number} abort_if_bitset {bit}",
            f"accum {team.number} bitset {bit}",
            f"accum 3 inc {team.sign * weight}",
            f"wm_objective_status {weight} {team.number} 1",
            *[f"trigger self {enemy.word}_lose{weight}"] * takes_it,
            f"trigger self {team.word}_first{weight}",
            "trigger self judge",
        )
        + handler(
            f"trigger {team.word}_lose{weight}",
            "accum 5 abort_if_equal 1",
            f"accum {team.number} abort_if_not_bitset {bit}",
            f"accum {team.number} bitreset {bit}",
            f"accum 3 inc {-team.sign * weight}",
            f"wm_objective_status {weight} {team.number} 0",
            *["trigger self judge"] * (not takes_it),
        )
        + handler(
            f"trigger {team.word}_first{weight}",
            f"accum 2 abort_if_bitset {first_bit + enemy.number}",
            f"accum 2 bitset {first_bit + team.number}",
            f"accum 2 abort_if_greater_than {4**weight - 1}",
            f"accum 4 set {team.sign}",
        )
    )


def judging(count: int) -> str:
    text = handler(
        "spawn",
        "wm_set_round_timelimit 20",
        f"wm_number_of_objectives {count}",
        "wm_set_defending_team 0",
        "wm_setwinner 0",
    )
    text += handler(
        "trigger judge",
        *(f"accum 4 trigger_if_equal {t.sign} game_manager {t.word}_lead" for t, _ in SIDES),
        *(f"trigger self {t.word}_lead_on_score" for t, _ in SIDES),
        *(
            f"accum {t.number} trigger_if_equal {2**count - 1} game_manager {t.word}_win"
            for t, _ in SIDES
        ),
    )
    for team, _ in SIDES:
        leads = f"wm_setwinner {team.number}"
        behind = "abort_if_less_than 1" if team is AXIS else "abort_if_greater_than -1"
        text += handler(f"trigger {team.word}_lead", leads)
        text += handler(f"trigger {team.word}_lead_on_score", f"accum 3 {behind}", leads)
        text += handler(f"trigger {team.word}_win", "accum 5 set 1", leads, "wm_endround")
        text += handler(
            f"trigger {team.word}_attacked",
            f"accum 4 trigger_if_equal 0 game_manager {team.word}_lead",
        )
    return text + handler(
        "trigger timelimit_hit", "accum 5 set 1", "accum 4 abort_if_not_equal 0", "wm_setwinner -1"
    )


@dataclass
class Objective:
    """One team's, with what the rules say when it is done, and when it has been."""

    blocks: str
    entities: str
    is_done: str
    happening: str


def objective(team: Team, enemy: Team, weight: int) -> Objective:
    kind = KINDS[weight - 1]
    gain, lose = (f"trigger game_manager {team.word}_{what}{weight}" for what in ("gain", "lose"))
    name = f"{(team if kind == 'tower' else enemy).prefix}_{kind}{weight}"
    brush = {"scriptname": name, "targetname": name, "model": "*1"}
    zone = {"target": name, "track": name, "model": "*2"}
    if kind == "radio":
        spawn = handler("spawn", "wait 200", "constructible_class 3")
        planted = handler("dynamited", f"trigger game_manager {enemy.word}_attacked")
        return Objective(
            handler(name, spawn, handler("death", gain)) + handler(f"{name}_toi", planted),
            entity("func_explosive", **brush)
            + entity(ZONE, scriptname=f"{name}_toi", spawnflags=1 + enemy.number, **zone),
            f"{name} is destroyed",
            f"ran {name} death",
        )
    if kind == "gold":
        return Objective(
            handler(name, handler("trigger captured", gain)),
            entity(f"team_CTF_{enemy.colour}flag", scriptname=name, message=name),
            f"{name} is secured",
            f"played {team.word} secure {name}",
        )
    if kind == "tower":
        spawn = handler("spawn", "wait 200", "constructible_class 2")
        return Objective(
            handler(name, spawn, handler("built final", gain), handler("death", lose)),
            entity("func_constructible", spawnflags=4 << team.number, **brush)
            + entity(ZONE, spawnflags=1 + team.number, **zone),
            f"{name} is built",
            f"ran {name} built final",
        )
    name = f"flag{weight}"
    captures = (
        handler(f"trigger {t.prefix}_capture", f"trigger game_manager {t.word}_gain{weight}")
        for t, _ in SIDES
    )
    return Objective(
        handler(name, *captures) * (team is AXIS),
        entity("team_WOLF_checkpoint", scriptname=name) * (team is AXIS),
        f"{name} is owned by {team.word}",
        f"played {team.word} capture {name}",
    )


def rules(objectives: dict[tuple[Team, int], Objective], weights: range) -> str:
    lines = [
        f"never running and (objective {weight} {team.word} done) != ({each.is_done})"
        for (team, weight), each in objectives.items()
    ]
    for team, _ in SIDES:
        terms = (f"{weight} * (objective {weight} {team.word} done)" for weight in weights)
        lines.append(f"let {team.word}_total = " + " + ".join(terms))
    everything = sum(weights)
    lines.append(
        f"always (axis_total == {everything} or allies_total == {everything}) == (ended by script)"
    )
    lead = f"{2 ** len(weights)} * (axis_total - allies_total)"
    for weight in weights:
        axis, allies = (objectives[team, weight].happening for team, _ in SIDES)
        first = f"(({axis} before {allies}) - ({allies} before {axis}))"
        if KINDS[weight - 1] == "radio":  # one that blows up in the last frame does not count
            first += f" * (objective {weight} axis done or objective {weight} allies done)"
        lines.append(f"let first{weight} = {first}")
        lead += f" + {2 ** (weight - 1)} * first{weight}"
    lines += [
        f"let lead = {lead}",
        "at end (winner axis) == (lead > 0)",
        "at end (winner allies) == (lead < 0)",
        "possible ended by script and winner axis",
        "possible ended by script and winner allies",
        "possible ended and winner draw",
    ]
    return "".join(f"{line}\n" for line in lines)


def files(count: int) -> dict[str, str]:
    """By suffix."""
    weights = range(1, count + 1)
    objectives = {(t, w): objective(t, enemy, w) for w in weights for t, enemy in SIDES}
    manager = judging(count) + "".join(scoring(*side, w) for w in weights for side in SIDES)
    entities = entity("worldspawn", spawnflags=10)
    entities += entity("script_multiplayer", scriptname="game_manager")
    for team, _ in SIDES:
        goal = {"scriptname": f"{team.word}_gold_goal", "spawnflags": 1 + team.number}
        entities += entity("trigger_flagonly_multiple", model="*3", **goal)
    blocks = "".join(each.blocks for each in objectives.values())
    return {
        ".script": handler("game_manager", manager) + blocks,
        ".ent": entities + "".join(o.entities for o in objectives.values()),
        ".rules": rules(objectives, weights),
    }
