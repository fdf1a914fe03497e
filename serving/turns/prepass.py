"""What a message calls for: a query, an effort and a few memories. It stores and credits nothing."""

from dataclasses import dataclass, field, replace

import numpy as np

from identity import masking
from identity.actors import Actor
from identity.models import Soul
from inference import routes
from inference.models import Route
from memory import sessions
from memory.models import Memory
from memory.search import evidence
from memory.search.evidence import Evidence
from memory.search.keywords import Scores
from serving.turns import history, model, reading, relevance, subjects
from serving.turns.reading import Reading, Stance
from serving.turns.subjects import Subject

MOST_MEMORIES = 5


@dataclass(frozen=True)
class Preview:
    query: str
    effort: str
    memories: list[Memory]
    ages: dict[int, int] = field(default_factory=dict)
    """For each memory that only stays, the turns since a message called for it."""


def preview(actor: Actor, soul: Soul, message: str, session_id: int | None = None) -> Preview:
    actor.require_reader(soul)
    if session_id is not None:
        sessions.get(actor, soul, session_id)
    text = masking.mask_copy(soul, sessions.checked_text(message))
    return run(actor, soul, text, session_id, fast_route())


def fast_route() -> Route | None:
    return routes.find(Route.Name.FAST)


def run(actor: Actor, soul: Soul, message: str, session_id: int | None, route: Route | None) -> Preview:
    said = reading.read(message)
    if said.stance == Stance.IDLE:
        return Preview(said.gist, reading.effort(message, said, False), [])
    exchanges = history.recent(soul, session_id) if route or said.stance != Stance.STANDS else []
    subject = subjects.of(exchanges)
    if route and (advice := model.advise(route, said.gist, exchanges, subject.ages)):
        return _as_advised(actor, soul, said, subject, advice)
    found = _locally(actor, soul, said, subject)
    return replace(found, effort=reading.effort(message, said, bool(found.memories)))


def _locally(actor: Actor, soul: Soul, said: Reading, subject: Subject) -> Preview:
    texts = [*((said.gist, reading.of_the_owner(said)) if said.weights else ("", "")), subject.unsearched]
    asked = relevance.asked_terms(said.weights) | subject.weights.keys()
    facts = evidence.gather(actor, soul, said.gist, asked, list(filter(None, texts)))
    if facts.ids.size:
        subject.drop(_of_the_owner(soul, subject, facts))
        embedded = iter(facts.closeness)
        as_said, of_the_owner, earlier = (next(embedded, None) if text else None for text in texts)
        near = relevance.nearer(as_said, of_the_owner)
        own = relevance.direct(said, facts, near)
        scores, goes_on = relevance.in_context(said, subject, facts, own, near, earlier)
        memories, ages = _chosen(soul, facts, scores, own, subject)
    else:
        memories, ages, goes_on = [], {}, False
    expanded = said.stance == Stance.LEANS or goes_on
    query = f"{said.gist} {subject.phrase(said.gist)}".strip() if expanded else said.gist
    return Preview(query, "", memories, ages)


def _of_the_owner(soul: Soul, subject: Subject, facts: Evidence) -> set[str]:
    """The owner's name is no subject. A term that much of the soul has, and nobody said, is taken for it."""
    many = max(3, 0.4 * len(facts.ids))
    unsaid = {
        term for term in subject.weights.keys() - subject.spoken if len(facts.having.get(term, ())) >= many
    }
    return unsaid | reading.weigh(f"{soul.owner.username} {soul.owner.first_name}").keys()


def _as_advised(actor: Actor, soul: Soul, said: Reading, subject: Subject, advice: model.Advice) -> Preview:
    """The model's query has to pass the same test as a message, and hides nothing that the message names."""
    query = masking.mask_copy(soul, advice.query)
    readings = [replace(reading.read(query), personal=said.personal or said.stance != Stance.STANDS)]
    readings = [each for each in readings + [said] * (said.stance == Stance.STANDS) if each.weights]
    asked = relevance.asked_terms(*(each.weights for each in readings))
    facts = evidence.gather(actor, soul, said.gist, asked, [each.gist for each in readings])
    if not facts.ids.size:
        return Preview(query or said.gist, advice.effort, [])
    own, embedded = np.zeros(len(facts.ids), np.float32), iter(facts.closeness)
    for each in readings:
        own = np.maximum(own, relevance.direct(each, facts, next(embedded, None)))
    scores = np.where(own >= 1, own, 0)
    kept = [row for pk in advice.kept if (row := facts.row(pk)) is not None]
    scores[kept] = np.maximum(scores[kept], max(scores.max() * 0.9, 1))
    return Preview(query or said.gist, advice.effort, *_chosen(soul, facts, scores, own, subject))


def _chosen(
    soul: Soul, facts: Evidence, scores: Scores, own: Scores, subject: Subject
) -> tuple[list[Memory], dict[int, int]]:
    best = evidence.in_use(soul, facts, scores, MOST_MEMORIES)
    memories = [memory for memory, score in best if score >= relevance.OF_THE_BEST * best[0][1]]
    staying = (m.pk for m in memories if (row := facts.row(m.pk)) is None or own[row] < 1)
    # One that the subject alone has brought in fades with the subject.
    usual = min(subject.ages.values(), default=0)
    return memories, {pk: subject.ages.get(pk, usual) for pk in staying}
