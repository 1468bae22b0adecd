"""Random tables and plays, with the scoring rule of docs/maps.md written a second time."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Optional

ENEMY = {"axis": "allies", "allies": "axis"}
PREFIX = {"axis": "axis", "allies": "allied"}
MINUTES = 60
MINUTES_PER_PLAY = 2  # time enough for an escort to arrive


@dataclass(eq=False)
class Objective:
    number: int
    verb: str
    teams: list
    weight: int
    optional: bool
    after: list
    has_spawn: bool = False
    is_command_post: bool = False
    blocks: Optional["Objective"] = None

    @property
    def name(self):
        return f"{self.verb}{self.number}"

    @property
    def is_shared_site(self):
        return self.is_command_post and len(self.teams) == 2

    def waits_for_a_barrier(self):
        return any(each.blocks or each.waits_for_a_barrier() for each in self.after)

    def entity(self, team):
        """The one at which a team does this."""
        owner = ENEMY[team] if self.verb in ("destroy", "secure") else team
        is_one = len(self.teams) == 1 or self.verb == "capture"
        return self.name if is_one else f"{PREFIX[owner]}_{self.name}"

    def text(self):
        after = ", ".join(each.name for each in self.after)
        return (f"[{self.name}]\nverb = {self.verb}\nweight = {self.weight}\n"
                f"team = {self.teams[0] if len(self.teams) == 1 else 'both'}\n"
                f"optional = {'yes' if self.optional else 'no'}\n"
                + (f"after = {after}\n" if after else "")
                + (f"spawn = Post {self.number}\n" if self.has_spawn else "")
                + ("command_post = yes\n" if self.is_command_post else "")
                + (f"blocks = {self.blocks.name}\n" if self.blocks else ""))


@dataclass
class Table:
    defender: Optional[str]
    objectives: list

    def counting(self, team):
        return {each for each in self.objectives if team in each.teams and not each.optional}

    def is_allowed(self):
        if any(not each.optional and each.waits_for_a_barrier() for each in self.objectives):
            return False
        if not self.defender:
            return all(map(self.counting, ENEMY))
        verbs = {each.verb for each in self.counting(self.defender)}
        return self.counting(ENEMY[self.defender]) and verbs != {"capture"}

    def text(self):
        defender = f"defender = {self.defender}\n" if self.defender else ""
        sections = "".join(each.text() for each in self.objectives)
        return f"[round]\nminutes = {MINUTES}\n{defender}{sections}"


def add_special_keys(objectives, dice):
    escorts = [each for each in objectives if each.verb == "escort"]
    for objective in objectives:
        objective.has_spawn = objective.verb == "capture" and dice.random() < 0.6
        if objective.verb == "build" and escorts and dice.random() < 0.6:
            objective.blocks = dice.choice(escorts)
            objective.teams = [ENEMY[dice.choice(objective.blocks.teams)]]
            objective.optional = True
        elif objective.verb == "build":
            objective.is_command_post = dice.random() < 0.4


def random_table(dice):
    while True:
        objectives = []
        for number in range(1, dice.choice([1, 2, 3, 3, 4, 4, 6, 8]) + 1):
            verb = dice.choice(["destroy", "secure", "build", "capture", "escort"])
            teams = dice.choice([["axis"], ["allies"], list(ENEMY), list(ENEMY)])
            weight = dice.choice([0, 1, 1, 2, 3, 1000])
            objectives.append(Objective(number, verb, teams, weight, dice.random() < 0.15, []))
        add_special_keys(objectives, dice)
        in_order_of_play = dice.sample(objectives, len(objectives))
        for place, objective in enumerate(in_order_of_play):
            objective.after = [earlier for earlier in in_order_of_play[:place]
                               if set(objective.teams) <= set(earlier.teams)
                               and not objective.is_shared_site and dice.random() < 0.2]
        table = Table(dice.choice([None, None, None, "axis", "allies"]), objectives)
        if table.is_allowed():
            return table


class Round:
    """Knows the rule from what the teams have done, and nothing of the script."""

    def __init__(self, table):
        self.table = table
        self.flags = {each: table.defender for each in table.objectives if each.verb == "capture"}
        self.done = set()  # (team, objective), of all but flags
        self.history = []  # the same for every completion, in order
        self.passed = set()  # barriers that their vehicle has left behind
        self.log = ""
        self.decision = None

    def has(self, team, objective):
        if objective.verb == "capture":
            return self.flags[objective] == team and team in objective.teams
        return (team, objective) in self.done

    def may_try(self, team, objective):
        site_is_taken = objective.is_shared_site and self.has(ENEMY[team], objective)
        return (team in objective.teams and not self.has(team, objective) and not site_is_taken
                and objective not in self.passed
                and all(self.has(team, earlier) for earlier in objective.after))

    def barriers(self, team, escort):
        """In the order in which the vehicle meets them."""
        return [each for each in self.table.objectives
                if each.blocks is escort and ENEMY[team] in each.teams]

    def moves(self):
        for objective in self.table.objectives:
            for team in ENEMY:
                if self.may_try(team, objective):
                    barriers = self.barriers(team, objective)
                    is_blocked = any(self.has(ENEMY[team], each) for each in barriers)
                    yield self.drive_to_barrier if is_blocked else self.complete, team, objective
                elif objective in self.passed and team in objective.teams:
                    yield self.find_site_closed, team, objective
                can_be_lost = objective.verb == "build" or (
                    objective.verb == "capture" and team not in objective.teams)
                if can_be_lost and self.has(ENEMY[team], objective):
                    yield self.take_away, team, objective

    def complete(self, team, objective):
        self.history.append((team, objective))
        self.passed.update(self.barriers(team, objective))
        if objective.verb == "capture":
            self.flags[objective] = team
        else:
            self.done.add((team, objective))
        entity = objective.entity(team)
        return {
            "secure": f"{team} steal {entity}\n+5s {team} secure {entity}",
            "escort": f"{team} escort {entity} until objective {objective.number} {team} done",
        }.get(objective.verb, f"{team} {objective.verb} {entity}")

    def drive_to_barrier(self, team, objective):
        barriers = self.barriers(team, objective)
        self.passed.update(takewhile(lambda each: not self.has(ENEMY[team], each), barriers))
        return f"{team} escort {objective.entity(team)} for 60s"

    def find_site_closed(self, team, objective):
        return f"expect refused {team} build {objective.name}"

    def take_away(self, team, objective):
        if objective.verb == "capture":
            self.flags[objective] = team
            return f"{team} capture {objective.name}"
        self.done.remove((ENEMY[team], objective))
        return f"{team} destroy {objective.entity(ENEMY[team])}"

    def state_of_spawns(self):
        """Conditions. A team appears at a flag of its own, if it has one with a spawn point."""
        spawns = {each: holder for each, holder in self.flags.items() if each.has_spawn}
        for team in ENEMY if spawns else []:
            held = [each for each in spawns if spawns[each] == team]
            names = [f"Post {each.number}" for each in held] or [f"{PREFIX[team].title()} Base"]
            yield " or ".join(f'autospawn {team} is "{name}"' for name in names)
            yield from (f"{each.name}_spawn is owned by {team}" for each in held)

    def has_all(self, team):
        needed = self.table.counting(team)
        return needed and all(self.has(team, each) for each in needed)

    def at_the_time_limit(self):
        """The winner, and what decided."""
        if self.table.defender:
            return self.table.defender, "defender"
        sums = {team: sum(each.weight for each in self.table.counting(team) if self.has(team, each))
                for team in ENEMY}
        if sums["axis"] != sums["allies"]:
            return max(sums, key=sums.get), "sum"
        counted = [(team, each) for team, each in self.history if not each.optional]
        if not counted:
            return "draw", "draw"
        return max(counted, key=lambda done: (done[1].weight, -done[1].number))[0], "first"


def random_round(table, dice):
    """A round whose log ends in what is expected of it."""
    model = Round(table)
    for turn in range(1, dice.randint(0, dice.choice([3, 8, 24])) + 1):
        moves = list(model.moves())
        if not moves:
            break
        move, team, objective = dice.choice(moves)
        minute = turn * MINUTES_PER_PLAY
        model.log += f"{minute}m {move(team, objective)}\n"
        if model.has_all(team):
            latest = {"escort": f"{minute + 1}m", "secure": f"{minute}:05"}
            model.log += (f"end expect winner {team} and ended by script and time >= {minute}m "
                          f"and time <= {latest.get(objective.verb, f'{minute}m')}\n")
            model.decision = "outright"
            return model
    winner, model.decision = model.at_the_time_limit()
    model.log += f"end expect winner {winner} and ended by timelimit at {MINUTES}m\n"
    model.log += "".join(f"end expect {each}\n" for each in model.state_of_spawns())
    for objective in table.objectives:
        for team in objective.teams:
            denial = "" if model.has(team, objective) else "not "
            model.log += f"end expect {denial}objective {objective.number} {team} done\n"
    return model
