"""Remove hidden or erased evidence from drafts, and from the proposals that they became."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from identity.actors import Actor
from identity.models import EarlierText, Proposal, Soul
from memory.forgetting.removal import Removal
from memory.models import Citation, Claim, Draft
from memory.relationship import claim_terms, drafts, file_edits, kinds
from textlib import digests

ERASED = "Its evidence was hidden or erased."


def find_citing_claims(
    memory_ids: Collection[int], message_ids: Collection[int], session_ids: Collection[int]
) -> set[int]:
    """Return the ids of the claims that cite any of these rows."""
    rows = Citation.objects.values_list("claim", "memory", "message", "session")
    return {
        claim
        for claim, memory, message, session in rows
        if memory in memory_ids or message in message_ids or session in session_ids
    }


def find_still_in_files(soul: Soul, claims: QuerySet[Claim]) -> dict[kinds.DraftKind, list[str]]:
    """Find the approved `claims` that are still in their file, in the file's own wording."""
    accepted = claims.filter(draft__proposal__status=Proposal.Status.APPROVED, fault="")
    digests = set(accepted.values_list("draft__facet__kind", "digest"))
    found = {
        kind: [
            text
            for text in file_edits.iter_passages(kind.text(soul))
            if (name, claim_terms.hash_words(text)) in digests
        ]
        for name, kind in kinds.ALL.items()
        if any(name == of for of, _ in digests)
    }
    return {kind: passages for kind, passages in found.items() if passages}


def clear_drafts(removed: Removal) -> None:
    """Erase each claim that cites or repeats the removed text."""
    soul, statements = removed.soul, removed.statements
    own = Claim.objects.filter(draft__facet__soul=soul)
    cited = find_citing_claims(removed.memory_ids, removed.message_ids, removed.session_ids)
    affected = [
        claim for claim in own if claim.pk in cited or statements.find(f"{claim.text}\n{claim.fault}")
    ]
    for draft in Draft.objects.filter(pk__in={claim.draft_id for claim in affected}):
        _erase_claims(
            Actor(soul.owner, job="an erasure"),
            draft,
            [claim for claim in affected if claim.draft_id == draft.pk],
        )
    for claim in own.exclude(replaces=""):
        claim.replaces = statements.cut(claim.replaces)
        claim.save(update_fields=["replaces"])
    for facet in soul.facets.all():
        facet.request = statements.cut(facet.request)
        # An LLM call in progress has seen the evidence. A new `try_at` makes its job discard the answer.
        facet.try_at = facet.try_at and timezone.now()
        facet.save()


def _erase_claims(actor: Actor, draft: Draft, affected: list[Claim]) -> None:
    proposal = draft.proposal
    offered = [claim.text for claim in affected if not claim.fault]
    if proposal and offered:
        drafts.withdraw(actor, draft, "Some of its evidence was hidden or erased.")
        unchanged = drafts.is_intact(draft, proposal)
        versions: list[Proposal | EarlierText] = [proposal, *proposal.earlier_texts.all()]
        for version in versions:
            for text in offered:
                version.content = version.content.replace(text, "")
            version.save(update_fields=["content"])
        draft.digest = digests.hash_text(proposal.content) if unchanged else ""
        draft.save(update_fields=["digest"])
    Citation.objects.filter(claim__in=affected).update(quote_start=None, quote_end=None, quote_hash="")
    for claim in affected:
        # A second pass may have quoted the evidence in its reason.
        claim.fault = ERASED if claim.fault or not proposal else ""
        claim.text, claim.erased = "", True
        claim.save()
