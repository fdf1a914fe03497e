"""Taking hidden or erased evidence out of drafts, and out of the proposals that they became."""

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


def citing(
    memory_ids: Collection[int], message_ids: Collection[int], session_ids: Collection[int]
) -> set[int]:
    rows = Citation.objects.values_list("claim", "memory", "message", "session")
    return {
        claim
        for claim, memory, message, session in rows
        if memory in memory_ids or message in message_ids or session in session_ids
    }


def standing(soul: Soul, claims: QuerySet[Claim]) -> dict[kinds.Kind, list[str]]:
    """Those of `claims` that were accepted and are still in their file, in the file's own words."""
    accepted = claims.filter(draft__proposal__status=Proposal.Status.APPROVED, fault="")
    digests = set(accepted.values_list("draft__facet__kind", "digest"))
    found = {
        kind: [
            text
            for text in file_edits.passages(kind.text(soul))
            if (name, claim_terms.digest(text)) in digests
        ]
        for name, kind in kinds.ALL.items()
        if any(name == of for of, _ in digests)
    }
    return {kind: passages for kind, passages in found.items() if passages}


def clear_drafts(removed: Removal) -> None:
    """Take out each claim that cites what was removed, or says the same."""
    soul, statements = removed.soul, removed.statements
    own = Claim.objects.filter(draft__facet__soul=soul)
    cited = citing(removed.memory_ids, removed.message_ids, removed.session_ids)
    doomed = [claim for claim in own if claim.pk in cited or statements.find(f"{claim.text}\n{claim.fault}")]
    for draft in Draft.objects.filter(pk__in={claim.draft_id for claim in doomed}):
        _clear(
            Actor(soul.owner, job="an erasure"),
            draft,
            [claim for claim in doomed if claim.draft_id == draft.pk],
        )
    for claim in own.exclude(replaces=""):
        claim.replaces = statements.cut(claim.replaces)
        claim.save(update_fields=["replaces"])
    for facet in soul.facets.all():
        facet.request = statements.cut(facet.request)
        # A model that is being asked now has seen the evidence, so its answer is not taken.
        facet.try_at = facet.try_at and timezone.now()
        facet.save()


def _clear(actor: Actor, draft: Draft, doomed: list[Claim]) -> None:
    proposal = draft.proposal
    if proposal and (offered := [claim.text for claim in doomed if not claim.fault]):
        drafts.withdraw(actor, draft, "Some of its evidence was hidden or erased.")
        unchanged = drafts.is_intact(draft, proposal)
        versions: list[Proposal | EarlierText] = [proposal, *proposal.earlier_texts.all()]
        for version in versions:
            for text in offered:
                version.content = version.content.replace(text, "")
            version.save(update_fields=["content"])
        draft.digest = digests.of_text(proposal.content) if unchanged else ""
        draft.save(update_fields=["digest"])
    Citation.objects.filter(claim__in=doomed).update(quote_start=None, quote_end=None, quote_hash="")
    for claim in doomed:
        # A second pass may have quoted the evidence in its reason.
        claim.fault = ERASED if claim.fault or not proposal else ""
        claim.text, claim.erased = "", True
        claim.save()
