"""Store a draft's claims and turn them into a proposal. Nothing here writes a file."""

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
from memory.relationship.critic import Critic, JudgedClaim
from textlib import digests

MAX_DRAFTS_PER_HOUR = 10


def submit(actor: Actor, soul: Soul, name: str, offered: object) -> Draft:
    """Check and store an agent's claims.

    Claims that pass replace the pending draft. An empty list means that there is nothing to add.
    """
    actor.require_writer(soul)
    kind, offers = kinds.get(soul, name), claims.parse(offered)
    _check_rate_limit(schedule.get_facet(soul, kind))
    judged = Critic(soul, kind).judge(offers)
    precompute_drift(soul, kind, (each.claim for each in judged))
    with schedule.lock_facet(soul, kind.name) as facet:
        draft = store(facet, str(actor), judged)
        if not offers:
            mark_done(facet, timezone.now())
        elif draft.checking and routes.find(Route.Name.BATCH):
            schedule.queue_job(facet)
        elif draft.checking:
            propose(actor, facet, draft, timezone.now())
    return draft


def _check_rate_limit(facet: Facet) -> None:
    """Limit the drafts per hour, since each may cost an LLM call."""
    recent = schedule.list_drafts(facet).filter(created_at__gt=timezone.now() - timedelta(hours=1))
    if recent.count() >= MAX_DRAFTS_PER_HOUR:
        raise TooFast(
            f"The {facet} takes {MAX_DRAFTS_PER_HOUR} drafts an hour. Try again later.", retry_after=3600
        )


def store(facet: Facet, author: str, judged: list[JudgedClaim]) -> Draft:
    """Save every claim, dropped ones too. Call inside `schedule.lock_facet`, which blocks erasure."""
    _require_evidence([citation for each in judged for citation in each.citations])
    passed = any(not each.claim.fault for each in judged)
    if passed:
        facet.drafts.update(checking=False)
    draft = facet.drafts.create(owner_id=facet.owner_id, author=author, checking=passed)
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


def precompute_drift(soul: Soul, kind: kinds.DraftKind, all_claims: Iterable[Claim]) -> None:
    """Measure drift before the lock is taken, so that proposing needs no embedding under the lock."""
    flags.is_flagged(
        soul, {kind.path: file_edits.apply_claims(kind, kind.text(soul), list(map(copy, all_claims)))}
    )


def propose(actor: Actor, facet: Facet, draft: Draft, seen_at: datetime) -> None:
    """End a draft's check, and propose its claims if any passed. Call inside `schedule.lock_facet`."""
    soul, kind = facet.soul, kinds.ALL[facet.kind]
    all_claims = list(draft.claims.all())
    # Applied to the current text, since the owner may have edited the file during the LLM call.
    content = file_edits.apply_claims(kind, kind.text(soul), all_claims)
    Claim.objects.bulk_update(all_claims, ["fault"])
    if passed := [claim for claim in all_claims if not claim.fault]:
        for earlier in schedule.list_pending_drafts(facet).select_related("proposal__soul"):
            withdraw(actor, earlier, "A newer draft took its place.")
        base = revisions.get_or_build_file(soul, kind.path).live_revision
        draft.proposal = proposals.propose(
            actor, soul, kind.path, content, base, _format_reason(kind, passed)
        )
        draft.digest = digests.hash_text(content)
        mark_done(facet, seen_at)
    draft.checking = False
    draft.save()


def withdraw(actor: Actor, draft: Draft, why: str) -> None:
    if draft.proposal and draft.proposal.is_open:
        lifecycle.close(actor, draft.proposal, Proposal.Status.WITHDRAWN, why)


def mark_done(facet: Facet, seen_at: datetime) -> None:
    """Mark the facet as no longer due, and restart its clock."""
    facet.drafts.update(checking=False)
    facet.due = facet.asks_agent = False
    facet.try_at, facet.tries, facet.error = None, 0, ""
    schedule.restart_clock(facet, seen_at)


def _format_reason(kind: kinds.DraftKind, passed: list[Claim]) -> str:
    """Write the proposal's reason, with counts only, since a moderator may read it."""
    count, replacing = len(passed), sum(bool(claim.replaces) for claim in passed)
    reason = f"A refresh of the {kind}, with {count} claim{'s' * (count != 1)} drawn from stored evidence."
    return f"{reason} {replacing} of them would replace earlier text." if replacing else reason


def is_intact(draft: Draft, proposal: Proposal) -> bool:
    """Return whether the proposal still has the text that the critic passed."""
    return draft.digest == digests.hash_text(proposal.content)
