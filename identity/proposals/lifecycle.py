"""A proposal's state changes: submit, replace its text, mark a conflict, reopen and close."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from identity import limits, scope
from identity.actors import Actor
from identity.errors import Conflict
from identity.files import change_sets
from identity.models import Proposal, SelfFile, Soul, Step
from identity.proposals.second_opinion import requests as opinion_requests
from identity.transactions import Verb, invalidate_bootstraps, record
from textlib import diffs, digests

Status = Proposal.Status


def submit(actor: Actor, proposal: Proposal) -> None:
    require_below_limit(proposal.soul)
    proposal.author, proposal.by_person = str(actor), actor.is_person
    proposal.save()
    log(actor, proposal, Verb.PROPOSAL_PENDING)
    opinion_requests.request_for_proposal(proposal)


def require_below_limit(soul: Soul) -> None:
    if soul.proposals.filter(status__in=Proposal.OPEN).count() >= limits.MAX_PENDING_PROPOSALS:
        raise Conflict(
            f"A soul may have {limits.MAX_PENDING_PROPOSALS} pending proposals, with those in conflict. "
            "Wait, or withdraw some.",
            code="too_many_proposals",
        )


def log(actor: Actor, proposal: Proposal, verb: Verb) -> None:
    subject = proposal.path if proposal.is_text else f"the soul: “{proposal.title}”"
    record(actor, proposal.soul, verb, subject, proposal=proposal)


def merge_with_file(proposal: Proposal, file: SelfFile) -> str | None:
    """Return the text that `file` would have if the proposal were approved now, or None on a conflict."""
    base = proposal.base
    if base is None:
        return None if file.live_revision else proposal.content
    if base.file_id != file.pk or file.key != proposal.key or not file.live_revision:
        return None
    return merge_into(proposal, file.content)


def merge_into(proposal: Proposal, text: str) -> str | None:
    """Return `text` with the proposal's change applied, or None on a conflict."""
    if proposal.base is None:
        return None
    merged = diffs.merge_additions(proposal.base.content, text, proposal.content)
    return merged.text if merged.clean and len(merged.text.encode()) <= limits.MAX_FILE_BYTES else None


def make_seal(proposal: Proposal, file: SelfFile, after: str) -> str:
    """Make a review's fingerprint, from the file's revision, the proposal's version and the resulting text.

    The review page sends this "seal" back with an approval, so that only what was shown can be applied.
    """
    # Private earlier texts count too, so that the owner and a moderator get the same seal.
    with scope.on_behalf_of(proposal.owner_id):
        version = proposal.earlier_texts.count()
    return f"{file.revision}-{version}-{digests.hash_text(after)}"


def replace_text(actor: Actor, proposal: Proposal, content: str) -> None:
    """Keep the current text as an earlier one, set `content`, and drop any first approval.

    The caller saves the proposal.
    """
    proposal.earlier_texts.create(
        owner_id=proposal.owner_id,
        base=proposal.base,
        content=proposal.content,
        reason=proposal.reason,
        replaced_by=str(actor),
    )
    proposal.content, proposal.first_approver, proposal.first_seal = content, None, ""


def close(actor: Actor, proposal: Proposal, status: Proposal.Status, note: str = "") -> None:
    proposal.status, proposal.note = status, note
    proposal.decided_at, proposal.decided_by = timezone.now(), str(actor)
    proposal.save()
    log(actor, proposal, Verb(f"proposal.{status}"))
    invalidate_bootstraps(proposal.soul)


def reopen(proposal: Proposal) -> None:
    """Make a proposal pending again, once its text applies to the file. The caller saves it."""
    proposal.status, proposal.decided_at, proposal.decided_by = Status.PENDING, None, ""


def mark_conflicts(actor: Actor, file: SelfFile) -> None:
    """After a change to `file`, mark the proposals that conflict with it, and cancel first approvals."""
    pending = Proposal.objects.filter(owner_id=file.owner_id, status=Status.PENDING, decided_at=None)
    if not pending.exists():
        return
    same_layer = pending.filter(soul_id=file.soul_id) if file.soul_id else pending
    texts = same_layer.filter(key=file.key) | pending.filter(base__file=file)
    steps = Step.objects.filter(Q(proposal__in=pending, file=file) | Q(proposal__in=same_layer, key=file.key))

    conflicting = [
        text for text in texts.select_related("base", "soul") if merge_with_file(text, file) is None
    ]
    conflicting += _find_conflicting_acts(steps, file)
    for proposal in conflicting:
        proposal.first_approver, proposal.first_seal = None, ""
        close(actor, proposal, Status.CONFLICT, proposal.note)
    affected = pending.filter(Q(pk__in=texts.values("pk")) | Q(pk__in=steps.values("proposal")))
    affected.exclude(first_seal="").update(first_approver=None, first_seal="")


def _find_conflicting_acts(steps: QuerySet[Step], file: SelfFile) -> set[Proposal]:
    """Find the proposals whose steps cannot apply. `steps` change `file`, or move a file to its path."""
    found = list(steps.select_related("base", "proposal__soul").defer("content", "base__content"))
    applicable = {
        step.proposal for step in found if step.file_id == file.pk and change_sets.can_apply(step, file)
    }
    return {step.proposal for step in found} - applicable
