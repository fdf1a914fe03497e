"""How a proposal stands against its file, and how it ends."""

from django.utils import timezone

from identity import diffs, limits
from identity.actors import Actor
from identity.changes import Verb, record, touch
from identity.models import Proposal, SelfFile


def outcome(proposal: Proposal, file: SelfFile) -> str | None:
    """What `file` would hold if the proposal were approved now, or None if the two conflict."""
    base = proposal.base
    if base is None:
        return None if file.live_revision else proposal.content
    if base.file_id != file.pk or file.key != proposal.key or not file.live_revision:
        return None
    merged = diffs.merge(base.content, file.content, proposal.content)
    return merged.text if merged.clean and len(merged.text.encode()) <= limits.FILE_BYTES else None


def close(actor: Actor, proposal: Proposal, status: Proposal.Status, note: str = "") -> None:
    proposal.status, proposal.note = status, note
    proposal.decided_at, proposal.decided_by = timezone.now(), str(actor)
    proposal.save()
    record(actor, proposal.soul, Verb(f"proposal.{status}"), proposal.path)
    touch(proposal.soul)


def close_overtaken(actor: Actor, file: SelfFile) -> None:
    """Mark the pending proposals that a change to `file` has left unable to apply."""
    pending = Proposal.objects.filter(status=Proposal.Status.PENDING, decided_at=None)
    if file.soul_id:
        pending = pending.filter(soul_id=file.soul_id)
    for proposal in (pending.filter(key=file.key) | pending.filter(base__file=file)).select_related(
        "base", "soul"
    ):
        if outcome(proposal, file) is None:
            close(actor, proposal, Proposal.Status.CONFLICT)
