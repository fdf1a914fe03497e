"""A draft's way from its claims to a proposal. Nothing here writes a file."""

from collections.abc import Iterable
from copy import copy
from datetime import datetime, timedelta

from django.apps import apps
from django.utils import timezone

from identity.actors import Actor
from identity.errors import Conflict, TooFast
from identity.files import revisions
from identity.models import Proposal, Soul
from identity.proposals import flags, lifecycle, proposals
from inference.llm import routes
from inference.models import Route
from memory.models.relationship import SOURCES, Citation, Claim, Draft, Facet
from memory.relationship import claims, file_edits, kinds, schedule
from memory.relationship.critic import Critic, Judged
from textlib import digests

DRAFTS_AN_HOUR = 10


def submit(actor: Actor, soul: Soul, name: str, offered: object) -> Draft:
    """Take an agent's claims. What passes replaces the draft that waits; no claims means nothing to add."""
    actor.require_writer(soul)
    kind, offers = kinds.get(soul, name), claims.parsed(offered)
    _require_room(schedule.of(soul, kind))
    judged = Critic(soul, kind).judge(offers)
    measure_ahead(soul, kind, (each.claim for each in judged))
    with schedule.locked(soul, kind.name) as facet:
        draft = store(facet, str(actor), judged)
        if not offers:
            settle(facet, timezone.now())
        elif draft.checking and routes.find(Route.Name.BATCH):
            schedule.hand_to_worker(facet)
        elif draft.checking:
            propose(actor, facet, draft, timezone.now())
    return draft


def _require_room(facet: Facet) -> None:
    """Each draft may cost a call to the route."""
    recent = schedule.drafts_of(facet).filter(created_at__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= DRAFTS_AN_HOUR:
        raise TooFast(
            f"The {facet} takes {DRAFTS_AN_HOUR} drafts an hour. Try again later.", retry_after=3600
        )


def store(facet: Facet, author: str, judged: list[Judged]) -> Draft:
    """Keep every claim, dropped ones too. Inside `facets.locked`, which keeps erasure out."""
    _require_evidence([citation for each in judged for citation in each.citations])
    if sound := any(not each.claim.fault for each in judged):
        facet.drafts.update(checking=False)
    draft = facet.drafts.create(owner_id=facet.owner_id, author=author, checking=sound)
    for each in judged:
        each.claim.draft = draft
        for citation in each.citations:
            citation.claim = each.claim
    Claim.objects.bulk_create(each.claim for each in judged)
    Citation.objects.bulk_create(citation for each in judged for citation in each.citations)
    return draft


def _require_evidence(citations: list[Citation]) -> None:
    for source in SOURCES:
        pks = {getattr(citation, f"{source}_id") for citation in citations} - {None}
        model = apps.get_model("identity" if source == "observation" else "memory", source)
        if pks and model.objects.filter(pk__in=pks).count() < len(pks):
            raise Conflict("The owner has just erased some of the evidence. Draft it again.")


def measure_ahead(soul: Soul, kind: kinds.Kind, every: Iterable[Claim]) -> None:
    """Proposing measures drift. Done once before the lock, it leaves the embedder nothing to do under it."""
    flags.raised(soul, {kind.path: file_edits.woven(kind, kind.text(soul), list(map(copy, every)))})


def propose(actor: Actor, facet: Facet, draft: Draft, seen_at: datetime) -> None:
    """End a draft's check, inside `facets.locked`. It gets a proposal if any claim still stands."""
    soul, kind, every = facet.soul, kinds.ALL[facet.kind], list(draft.claims.all())
    # Woven now, since the owner may have edited the file while a model was being asked.
    content = file_edits.woven(kind, kind.text(soul), every)
    Claim.objects.bulk_update(every, ["fault"])
    if sound := [claim for claim in every if not claim.fault]:
        for earlier in schedule.waiting(facet).select_related("proposal__soul"):
            withdraw(actor, earlier, "A newer draft took its place.")
        base = revisions.file_at(soul, kind.path).live_revision
        draft.proposal = proposals.propose(actor, soul, kind.path, content, base, _reason(kind, sound))
        draft.digest = digests.of_text(content)
        settle(facet, seen_at)
    draft.checking = False
    draft.save()


def withdraw(actor: Actor, draft: Draft, why: str) -> None:
    if draft.proposal and draft.proposal.is_open:
        lifecycle.close(actor, draft.proposal, Proposal.Status.WITHDRAWN, why)


def settle(facet: Facet, seen_at: datetime) -> None:
    facet.drafts.update(checking=False)
    facet.due = facet.asks_agent = False
    facet.try_at, facet.tries, facet.error = None, 0, ""
    schedule.restart_clock(facet, seen_at)


def _reason(kind: kinds.Kind, sound: list[Claim]) -> str:
    """Counts alone, since a moderator may read it."""
    count, replacing = len(sound), sum(bool(claim.replaces) for claim in sound)
    reason = f"A refresh of the {kind}, with {count} claim{'s' * (count != 1)} drawn from stored evidence."
    return f"{reason} {replacing} of them would replace earlier text." if replacing else reason


def is_intact(draft: Draft, proposal: Proposal) -> bool:
    """Whether the proposal still says what the critic passed."""
    return draft.digest == digests.of_text(proposal.content)
