"""A soul's first two to four goals: what the owner set out to do, then what the domain starts with."""

from collections.abc import Iterable
from functools import cache

from presets.catalog import GENERAL, Frozen, Goal, shipped
from presets.derivation.cautions import matters, refusals
from presets.derivation.intentions import Intention, intentions
from presets.derivation.lexicon import pattern
from presets.derivation.records import Statement
from presets.derivation.statements import NAME, is_plain_request, is_request
from presets.derivation.words import mentions, plain
from presets.prose.writer import Writer

FEWEST = 2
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

    own = _owners(writer) or _unasked(writer) or _quoted(writer)
    wanted = {goal.title.casefold(): goal for goal in [*own, *_drafted(writer, prompted)]}
    goals = wanted | {goal.title.casefold(): goal for goal in _drafted(writer, usual)}
    return list(goals.values())[: min(MOST, max(len(wanted), FEWEST if own else USUAL))]


def _drafted(writer: Writer, goals: Iterable[Goal]) -> list[DraftGoal]:
    return [DraftGoal(title=writer.say(goal.title), next_step=writer.say(goal.next_step)) for goal in goals]


def _owners(writer: Writer) -> list[DraftGoal]:
    goals: list[DraftGoal] = []
    for statement in writer.derivation.statements:
        for intention in _repeatable(statement, any(domain.sensitive for domain in writer.domains)):
            steps = [
                step for verbs, own in _first_steps() if intention.verb in verbs or not verbs for step in own
            ]
            used = {goal.next_step for goal in goals}
            if step := next((step for step in map(writer.say, steps) if step not in used), None):
                goals.append(DraftGoal(title=intention.title, next_step=step))
        if statement.kind == "life" and is_request(statement.text) and not refusals(statement.text):
            goals += _drafted(writer, (matter.goal for matter in matters(statement.text)))
    return list(dict.fromkeys(goals))


def _repeatable(statement: Statement, sensitive: bool) -> list[Intention]:
    """Of a statement that went to the portrait, only a task with no name, number or confidence in it."""
    found = intentions(statement.text) if statement.kind in ("goal", "people", "life") else ()
    if statement.kind != "life":
        return list(found)
    return [
        task
        for task in found
        if not NAME.search(task.title)
        and not (sensitive and pattern("confided").search(plain(task.title).replace("your", "my")))
    ]


def _unasked(writer: Writer) -> list[DraftGoal]:
    """With no request at all, a private matter that chose the domain is what the owner came for."""
    said = [signal.said for signal in writer.derivation.signals if signal.setting == "domain"]
    found = [matter for text in said if not refusals(text) for matter in matters(text)]
    return _drafted(writer, (matter.goal for matter in found if matter.domain == writer.derivation.domain))


def _quoted(writer: Writer) -> list[DraftGoal]:
    """When nothing can be rephrased safely, the request that says most about the work is quoted whole."""
    about_the_work = [signal.said for signal in writer.derivation.signals if signal.setting == "domain"]
    purposes = writer.said("purpose")
    candidates = sorted(filter(is_plain_request, purposes), key=lambda text: text not in about_the_work)
    if not candidates or not (candidates[0] in about_the_work or writer.derivation.domain == GENERAL):
        return []
    title = writer.shared("goal.quoted", words=candidates[0].rstrip("."))
    return [DraftGoal(title=title, next_step=writer.shared("goal.quoted_step"))]
