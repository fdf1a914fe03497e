"""What a message calls for: a query, an effort and a few memories. It stores and credits nothing."""

from dataclasses import dataclass, field, replace

import numpy as np

from identity import masking
from identity.actors import Actor
from identity.models import Soul
from inference.llm import routes
from inference.models import Route
from memory.models import Memory
from memory.search import match_signals
from memory.search.keywords import Scores
from memory.search.match_signals import Evidence
from memory.sessions import sessions
from serving.turns import history, llm_prepass, message_analysis, relevance, subjects
from serving.turns.history import Place
from serving.turns.message_analysis import Reading, Stance
from serving.turns.selection import Chooser
from serving.turns.subjects import Subject


@dataclass(frozen=True)
class Preview:
    query: str
    effort: str
    memories: list[Memory]
    ages: dict[int, int] = field(default_factory=dict)
    """For each memory that only stays, the turns since a message called for it."""
    later_than: dict[int, int] = field(default_factory=dict)
    """For each memory that may update another of them, the other's id."""


def preview(actor: Actor, soul: Soul, message: str, session_id: int | None = None) -> Preview:
    actor.require_reader(soul)
    if session_id is not None:
        sessions.get(actor, soul, session_id)
    text = masking.mask_copy(soul, sessions.checked_text(message))
    return run(actor, soul, text, session_id, fast_route())


def fast_route() -> Route | None:
    return routes.find(Route.Name.FAST)


def run(actor: Actor, soul: Soul, message: str, session_id: int | None, route: Route | None) -> Preview:
    said = message_analysis.read(message)
    if said.stance == Stance.IDLE:
        return Preview(said.gist, message_analysis.effort(message, said, False), [])
    place = history.locate(soul, session_id)
    exchanges = history.recent(soul, session_id) if route or said.stance != Stance.STANDS else []
    subject = subjects.of(exchanges)
    if route and (advice := llm_prepass.advise(route, said.gist, exchanges, subject.ages)):
        return _as_advised(actor, soul, said, place, subject, advice)
    found = _locally(actor, soul, said, place, subject)
    return replace(found, effort=message_analysis.effort(message, said, bool(found.memories)))


def _locally(actor: Actor, soul: Soul, said: Reading, place: Place, subject: Subject) -> Preview:
    asked = relevance.asked_terms(said.weights) | subject.weights.keys()
    found = match_signals.gather(
        actor, soul, said.gist, asked, place.project, is_foreign=message_analysis.is_foreign(said.gist)
    )
    if found is None:
        return Preview(_expand(said, subject, said.stance == Stance.LEANS), "", [])
    subject.drop(_of_the_owner(soul, subject, found))
    chooser = Chooser(found, said, place, set(subject.weights))
    if said.asks_for_plans and found.scored.timing:
        choice = chooser.choose(relevance.rank_by_date(found), with_updates=False)
        return Preview(said.gist, "", choice.memories)
    of_the_owner, earlier = found.compare([message_analysis.of_the_owner(said), subject.unsearched])
    near = relevance.nearer(found.scored.closeness, of_the_owner) if said.weights else None
    own = chooser.screen(relevance.direct(said, found, near), relevance.NEARLY)
    scores = relevance.in_context(said, subject, found, own, near, earlier)
    goes_on = scores is not None
    choice = chooser.choose(relevance.rank(found, own) if scores is None else scores)
    query = _expand(said, subject, goes_on or said.stance == Stance.LEANS)
    ages = _find_ages(found, choice.memories, own, subject) if goes_on else {}
    return Preview(query, "", choice.memories, ages, choice.later_than)


def _expand(said: Reading, subject: Subject, goes_on: bool) -> str:
    return f"{said.gist} {subject.phrase(said.gist)}".strip() if goes_on else said.gist


def _of_the_owner(soul: Soul, subject: Subject, found: Evidence) -> set[str]:
    """The owner's name is no subject. A term that much of the soul has, and nobody said, is taken for it."""
    many = max(3, 0.4 * np.count_nonzero(~found.scored.context.passages))
    unsaid = {
        term
        for term in subject.weights.keys() - subject.spoken
        if term in found.having
        and np.count_nonzero(~found.scored.context.passages[found.having[term]]) >= many
    }
    return unsaid | message_analysis.weigh(f"{soul.owner.username} {soul.owner.first_name}").keys()


def _as_advised(
    actor: Actor, soul: Soul, said: Reading, place: Place, subject: Subject, advice: llm_prepass.Advice
) -> Preview:
    """The model's query has to pass the same test as a message, and hides nothing that the message names."""
    query = masking.mask_copy(soul, advice.query)
    readings = [replace(message_analysis.read(query), personal=said.personal or said.stance != Stance.STANDS)]
    readings = [each for each in readings + [said] * (said.stance == Stance.STANDS) if each.weights]
    asked = relevance.asked_terms(*(each.weights for each in readings))
    searched = said.gist if said.asks_for_plans else " ".join(each.gist for each in readings) or said.gist
    found = match_signals.gather(
        actor, soul, searched, asked, place.project, is_foreign=message_analysis.is_foreign(said.gist)
    )
    if found is None:
        return Preview(query or said.gist, advice.effort, [])
    chooser = Chooser(found, said, place, asked | subject.weights.keys())
    if said.asks_for_plans and found.scored.timing:
        choice = chooser.choose(relevance.rank_by_date(found), with_updates=False)
        return Preview(query or said.gist, advice.effort, choice.memories)
    own = np.zeros(len(found), np.float32)
    for each, closeness in zip(readings, found.compare([each.gist for each in readings]), strict=True):
        own = np.maximum(own, relevance.direct(each, found, closeness))
    own = chooser.screen(own, relevance.NEARLY)
    scores = relevance.rank(found, own)
    kept = [row for pk in advice.kept if (row := found.row(pk)) is not None]
    scores[kept] = np.maximum(scores[kept], max(scores.max() * 0.9, 1))
    choice = chooser.choose(scores)
    ages = _find_ages(found, choice.memories, own, subject)
    return Preview(query or said.gist, advice.effort, choice.memories, ages, choice.later_than)


def _find_ages(found: Evidence, memories: list[Memory], own: Scores, subject: Subject) -> dict[int, int]:
    staying = (m.pk for m in memories if (row := found.row(m.pk)) is None or own[row] < 1)
    # One that the subject alone has brought in fades with the subject.
    usual = min(subject.ages.values(), default=0)
    return {pk: subject.ages.get(pk, usual) for pk in staying}
