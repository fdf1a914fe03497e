"""Report each facet's drafting status to its owner, and a draft's claims and evidence to a reviewer."""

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
class FacetStatus:
    kind: kinds.DraftKind
    facet: Facet
    state: State
    days_left: int
    waiting: Draft | None
    last: Draft | None


def list_statuses(actor: Actor, soul: Soul) -> list[FacetStatus]:
    actor.require_reader(soul)
    return [_build_status(soul, kind) for kind in kinds.ALL.values()]


def _build_status(soul: Soul, kind: kinds.DraftKind) -> FacetStatus:
    facet = schedule.get_facet(soul, kind)
    waiting = schedule.list_pending_drafts(facet).first()
    state: State = "proposed" if waiting else "resting"
    if not kind.in_use(soul):
        state = "off"
    elif schedule.list_drafts(facet).filter(checking=True).exists():
        state = "checking"
    elif facet.due:
        state = "agent" if facet.asks_agent else "drafting"
    return FacetStatus(
        kind, facet, state, schedule.count_days_left(facet), waiting, schedule.list_drafts(facet).first()
    )


@dataclass(frozen=True)
class CitedSource:
    """A citation as a reviewer sees it. A moderator gets only the grade and the strength."""

    grade: str
    strength: str
    what: str = ""
    excerpt: str = ""
    date: datetime | None = None
    memory_id: int | None = None
    session_id: int | None = None
    message_id: int | None = None
    is_quotation: bool = False
    """If false, `excerpt` is the start of the cited text."""
    has_changed: bool = False
    """True if the quotation is no longer in the source."""
    superseded_by: int | None = None


@dataclass(frozen=True)
class Critique:
    draft: Draft
    passed: list[tuple[Claim, list[CitedSource]]]
    dropped: list[Claim]
    whole: bool
    """True for the owner, who alone sees the evidence and the dropped claims."""


def find_critique(actor: Actor, proposal_id: int) -> Critique | None:
    """Return the critic's results, or None unless the proposal has the text that the critic passed."""
    proposal = reviews.get(actor, proposal_id)
    with scope.owner(proposal.owner_id):
        draft = Draft.objects.filter(proposal=proposal).first()
        return _build_critique(actor, draft) if draft and drafts.is_intact(draft, proposal) else None


def _build_critique(actor: Actor, draft: Draft) -> Critique:
    own = actor.user.pk == draft.owner_id
    citations = Citation.objects.select_related(*SOURCES) if own else Citation.objects.all()
    every = list(draft.claims.prefetch_related(Prefetch("citations", citations)))
    cited = [each for claim in every for each in claim.citations.all() if own]
    successors = {}
    for source in SOURCES:
        pks = {getattr(each, f"{source}_id") for each in cited} - {None}
        for pk, successor in find_successors(source, pks).items():
            successors[f"{source}:{pk}"] = successor

    def show(claim: Claim, citation: Citation) -> CitedSource:
        if not own or claim.erased:
            return CitedSource(citation.grade, citation.strength)
        return _describe_citation(citation, successors.get(str(citation)))

    passed = [
        (claim, [show(claim, each) for each in claim.citations.all()]) for claim in every if not claim.fault
    ]
    return Critique(draft, passed, [claim for claim in every if claim.fault and own], own)


def _describe_citation(citation: Citation, superseded_by: int | None) -> CitedSource:
    row, session_id = getattr(citation, citation.source), citation.session_id
    if citation.memory:
        what, text, date = f"A memory, {row.get_origin_display()}", row.text, row.date
    elif citation.session:
        what, text, date = "A conversation’s summary", row.summary, row.created_at
    elif citation.message:
        speaker = "you" if row.role == Message.Role.USER else "it"
        what, text, date = f"What {speaker} said in a conversation", row.text, row.occurred_at
        session_id = row.session_id
    else:
        what, text, date = "Its own observation", row.text, row.created_at
    quote = quotations.read(citation, text)
    return CitedSource(
        citation.grade,
        citation.strength,
        what,
        quote or sentences.shorten(marks.strip(text), EXCERPT_CHARS),
        date,
        citation.memory_id,
        session_id,
        citation.message_id,
        is_quotation=bool(quote),
        has_changed=bool(citation.quote_hash and not quote),
        superseded_by=superseded_by,
    )
