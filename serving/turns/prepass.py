"""The pre-pass: choose a query, an effort and a few memories for a message, without writing anything."""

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
from memory.search.match_signals import MatchSignals
from memory.sessions import sessions
from serving.turns import history, llm_prepass, message_analysis, relevance, subjects
from serving.turns.history import SessionPosition
from serving.turns.message_analysis import MessageAnalysis, Stance
from serving.turns.selection import MemorySelector
from serving.turns.subjects import Subject


@dataclass(frozen=True)
class PrepassResult:
    query: str
    effort: str
    memories: list[Memory]
    ages: dict[int, int] = field(default_factory=dict)
    """For each memory that is only carried over, the number of turns since a message matched it."""
    later_than: dict[int, int] = field(default_factory=dict)
    """Maps a memory's id to the id of an earlier one in `memories` that it may update."""


def preview(actor: Actor, soul: Soul, message: str, session_id: int | None = None) -> PrepassResult:
    actor.require_reader(soul)
    if session_id is not None:
        sessions.get(actor, soul, session_id)
    text = masking.mask_copy(soul, sessions.validate_text(message))
    return run(actor, soul, text, session_id, find_fast_route())


def find_fast_route() -> Route | None:
    return routes.find(Route.Name.FAST)


def run(actor: Actor, soul: Soul, message: str, session_id: int | None, route: Route | None) -> PrepassResult:
    said = message_analysis.analyze(message)
    if said.stance == Stance.IDLE:
        return PrepassResult(said.gist, message_analysis.estimate_effort(message, said, False), [])
    place = history.locate(soul, session_id)
    exchanges = history.list_recent(soul, session_id) if route or said.stance != Stance.SELF_CONTAINED else []
    subject = subjects.find_subject(exchanges)
    if route and (advice := llm_prepass.advise(route, said.gist, exchanges, subject.ages)):
        return _run_with_advice(actor, soul, said, place, subject, advice)
    found = _run_locally(actor, soul, said, place, subject)
    return replace(found, effort=message_analysis.estimate_effort(message, said, bool(found.memories)))


def _run_locally(
    actor: Actor, soul: Soul, said: MessageAnalysis, place: SessionPosition, subject: Subject
) -> PrepassResult:
    asked = relevance.expand_terms(said.weights) | subject.weights.keys()
    found = match_signals.gather(
        actor, soul, said.gist, asked, place.project, is_foreign=message_analysis.is_foreign(said.gist)
    )
    if found is None:
        return PrepassResult(_build_query(said, subject, said.stance == Stance.FOLLOW_UP), "", [])
    subject.drop(_find_owner_terms(soul, subject, found))
    selector = MemorySelector(found, said, place, set(subject.weights))
    if said.asks_for_plans and found.scored.timing:
        choice = selector.choose(relevance.rank_by_date(found), with_updates=False)
        return PrepassResult(said.gist, "", choice.memories)
    of_the_owner, earlier = found.compare(
        [message_analysis.rewrite_in_third_person(said), subject.unsearched]
    )
    near = relevance.combine_closeness(found.scored.closeness, of_the_owner) if said.weights else None
    own = selector.screen(relevance.score_directly(said, found, near), relevance.NEARLY_RELEVANT)
    scores = relevance.score_in_context(said, subject, found, own, near, earlier)
    continues = scores is not None
    choice = selector.choose(relevance.rank(found, own) if scores is None else scores)
    query = _build_query(said, subject, continues or said.stance == Stance.FOLLOW_UP)
    ages = _find_ages(found, choice.memories, own, subject) if continues else {}
    return PrepassResult(query, "", choice.memories, ages, choice.later_than)


def _build_query(said: MessageAnalysis, subject: Subject, continues: bool) -> str:
    return f"{said.gist} {subject.format_words(said.gist)}".strip() if continues else said.gist


def _find_owner_terms(soul: Soul, subject: Subject, found: MatchSignals) -> set[str]:
    """Find the terms that name the owner, which are not a subject.

    A term that many memories contain, and that nobody said, is assumed to be the owner's name.
    """
    many = max(3, 0.4 * np.count_nonzero(~found.scored.context.passages))
    unsaid = {
        term
        for term in subject.weights.keys() - subject.spoken
        if term in found.having
        and np.count_nonzero(~found.scored.context.passages[found.having[term]]) >= many
    }
    return unsaid | message_analysis.weigh_terms(f"{soul.owner.username} {soul.owner.first_name}").keys()


def _run_with_advice(
    actor: Actor,
    soul: Soul,
    said: MessageAnalysis,
    place: SessionPosition,
    subject: Subject,
    advice: llm_prepass.Advice,
) -> PrepassResult:
    """Search by the LLM's query, at the usual thresholds, and by the message if it names its subject."""
    query = masking.mask_copy(soul, advice.query)
    readings = [
        replace(
            message_analysis.analyze(query), personal=said.personal or said.stance != Stance.SELF_CONTAINED
        )
    ]
    if said.stance == Stance.SELF_CONTAINED:
        readings.append(said)
    readings = [each for each in readings if each.weights]
    asked = relevance.expand_terms(*(each.weights for each in readings))
    searched = said.gist if said.asks_for_plans else " ".join(each.gist for each in readings) or said.gist
    found = match_signals.gather(
        actor, soul, searched, asked, place.project, is_foreign=message_analysis.is_foreign(said.gist)
    )
    if found is None:
        return PrepassResult(query or said.gist, advice.effort, [])
    selector = MemorySelector(found, said, place, asked | subject.weights.keys())
    if said.asks_for_plans and found.scored.timing:
        choice = selector.choose(relevance.rank_by_date(found), with_updates=False)
        return PrepassResult(query or said.gist, advice.effort, choice.memories)
    own = np.zeros(len(found), np.float32)
    for each, closeness in zip(readings, found.compare([each.gist for each in readings]), strict=True):
        own = np.maximum(own, relevance.score_directly(each, found, closeness))
    own = selector.screen(own, relevance.NEARLY_RELEVANT)
    scores = relevance.rank(found, own)
    kept = [row for row in map(found.row, advice.kept) if row is not None]
    scores[kept] = np.maximum(scores[kept], max(scores.max() * 0.9, 1))
    choice = selector.choose(scores)
    ages = _find_ages(found, choice.memories, own, subject)
    return PrepassResult(query or said.gist, advice.effort, choice.memories, ages, choice.later_than)


def _find_ages(found: MatchSignals, memories: list[Memory], own: Scores, subject: Subject) -> dict[int, int]:
    rows = {memory.pk: found.row(memory.pk) for memory in memories}
    staying = [pk for pk, row in rows.items() if row is None or own[row] < 1]
    # A memory that only the subject brought in takes the subject's age.
    usual = min(subject.ages.values(), default=0)
    return {pk: subject.ages.get(pk, usual) for pk in staying}
