"""A soul's first two to four goals: what the owner set out to do, then what the domain starts with."""

from functools import cache

from presets.catalog import Frozen, Goal, shipped
from presets.derivation.intentions import intentions
from presets.derivation.words import mentions
from presets.prose.writer import Writer

MOST = 4
USUAL = 3


class DraftGoal(Frozen):
    title: str
    next_step: str


@cache
def _first_steps() -> list[tuple[list[str], list[str]]]:
    return [(entry["verbs"].split(), entry["steps"]) for entry in shipped("first-steps")]


def first_goals(writer: Writer) -> list[DraftGoal]:
    description = writer.derivation.answers.description
    seeds = [goal for domain in writer.domains for goal in domain.goals]
    prompted = [goal for goal in seeds if mentions(description, goal.when)]
    by_domain = [[goal for goal in domain.goals if not goal.when] for domain in writer.domains]
    usual = [goal for turn in zip(*by_domain, strict=False) for goal in turn]

    def drafted(goal: Goal) -> DraftGoal:
        return DraftGoal(title=writer.say(goal.title), next_step=writer.say(goal.next_step))

    wanted = [*_owners(writer)[: MOST - 1], *map(drafted, prompted)]
    goals = {goal.title.casefold(): goal for goal in [*wanted, *map(drafted, usual)]}
    return list(goals.values())[: min(MOST, max(USUAL, len(wanted)))]


def _owners(writer: Writer) -> list[DraftGoal]:
    goals: list[DraftGoal] = []
    for intention in (found for text in writer.said("goal") for found in intentions(text)):
        steps = [
            step for verbs, own in _first_steps() if intention.verb in verbs or not verbs for step in own
        ]
        used = {goal.next_step for goal in goals}
        if step := next((step for step in map(writer.say, steps) if step not in used), None):
            goals.append(DraftGoal(title=intention.title, next_step=step))
    return goals
