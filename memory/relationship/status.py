"""How each of the three stands, for its owner, and what a reviewer is shown of a draft."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.db.models import Prefetch

from identity import scope
from identity.actors import Actor
from identity.models import Soul
from identity.proposals import reviews
from memory.forgetting import marks
from memory.models import Message
from memory.models.relationship import SOURCES, Citation, Claim, Draft, Facet
from memory.relationship import drafts, kinds, quotations, schedule
from memory.relationship.evidence import find_successors
from textlib import sentences

EXCERPT_CHARS = 600

State = Literal["off", "checking", "agent", "drafting", "proposed", "resting"]


@dataclass(frozen=True)
class Standing:
    kind: kinds.Kind
    facet: Facet
    state: State
    days_left: int
    waiting: Draft | None
    last: Draft | None


def listing(actor: Actor, soul: Soul) -> list[Standing]:
    actor.require_reader(soul)
    return [_standing(soul, kind) for kind in kinds.ALL.values()]


def _standing(soul: Soul, kind: kinds.Kind) -> Standing:
    facet = schedule.of(soul, kind)
    waiting = schedule.waiting(facet).first()
    state: State = "proposed" if waiting else "resting"
    if not kind.in_use(soul):
        state = "off"
    elif schedule.drafts_of(facet).filter(checking=True).exists():
        state = "checking"
    elif facet.due:
        state = "agent" if facet.asks_agent else "drafting"
    return Standing(kind, facet, state, schedule.days_left(facet), waiting, schedule.drafts_of(facet).first())


@dataclass(frozen=True)
class Source:
    """For a moderator it has the grade and the strength alone."""

    grade: str
    strength: str
    what: str = ""
    excerpt: str = ""
    date: datetime | None = None
    memory_id: int | None = None
    session_id: int | None = None
    message_id: int | None = None
    is_quotation: bool = False
    """Otherwise `excerpt` is the start of what was cited."""
    has_changed: bool = False
    """Its quotation is no longer in the source."""
    superseded_by: int | None = None


@dataclass(frozen=True)
class Critique:
    draft: Draft
    passed: list[tuple[Claim, list[Source]]]
    dropped: list[Claim]
    whole: bool
    """With the evidence and the dropped claims, as only the owner sees it."""


def of_proposal(actor: Actor, proposal_id: int) -> Critique | None:
    """None unless the proposal's text is what the critic passed."""
    proposal = reviews.get(actor, proposal_id)
    with scope.owner(proposal.owner_id):
        draft = Draft.objects.filter(proposal=proposal).first()
        return _critique(actor, draft) if draft and drafts.is_intact(draft, proposal) else None


def _critique(actor: Actor, draft: Draft) -> Critique:
    own = actor.user.pk == draft.owner_id
    citations = Citation.objects.select_related(*SOURCES) if own else Citation.objects.all()
    every = list(draft.claims.prefetch_related(Prefetch("citations", citations)))
    cited = [each for claim in every for each in claim.citations.all() if own]
    successors = {
        f"{source}:{pk}": successor
        for source in SOURCES
        for pk, successor in find_successors(
            source, {getattr(each, f"{source}_id") for each in cited} - {None}
        ).items()
    }

    def show(claim: Claim, citation: Citation) -> Source:
        if not own or claim.erased:
            return Source(citation.grade, citation.strength)
        return _source(citation, successors.get(str(citation)))

    passed = [
        (claim, [show(claim, each) for each in claim.citations.all()]) for claim in every if not claim.fault
    ]
    return Critique(draft, passed, [claim for claim in every if claim.fault and own], own)


def _source(citation: Citation, superseded_by: int | None) -> Source:
    row, session_id = getattr(citation, citation.source), citation.session_id
    if citation.memory:
        what, text, date = f"Memory {row.pk}, {row.get_origin_display()}", row.text, row.date
    elif citation.session:
        what, text, date = f"Session {row.pk}, its summary", row.summary, row.created_at
    elif citation.message:
        speaker = "you" if row.role == Message.Role.USER else "it"
        what, text, date = f"Session {row.session_id}, what {speaker} said", row.text, row.occurred_at
        session_id = row.session_id
    else:
        what, text, date = "Its own observation", row.text, row.created_at
    quote = quotations.read(citation, text)
    return Source(
        citation.grade,
        citation.strength,
        what,
        quote or sentences.shortened(marks.strip(text), EXCERPT_CHARS),
        date,
        citation.memory_id,
        session_id,
        citation.message_id,
        is_quotation=bool(quote),
        has_changed=bool(citation.quote_hash and not quote),
        superseded_by=superseded_by,
    )
