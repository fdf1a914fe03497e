"""A soul's first two to four goals: what the owner set out to do, then what the domain starts with."""

from functools import cache

from presets.catalog import GENERAL, Frozen, Goal, shipped
from presets.derivation.intentions import intentions
from presets.derivation.statements import is_plain_request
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
    return goals or _quoted(writer)


def _quoted(writer: Writer) -> list[DraftGoal]:
    """When nothing can be rephrased safely, the request that says most about the work is quoted whole."""
    about_the_work = [signal.said for signal in writer.derivation.signals if signal.setting == "domain"]
    purposes = writer.said("purpose")
    candidates = sorted(filter(is_plain_request, purposes), key=lambda text: text not in about_the_work)
    if not candidates or not (candidates[0] in about_the_work or writer.derivation.domain == GENERAL):
        return []
    title = writer.shared("goal.quoted", words=candidates[0].rstrip("."))
    return [DraftGoal(title=title, next_step=writer.shared("goal.quoted_step"))]
