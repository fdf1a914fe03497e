"""The curation queue: list findings, apply a verdict, and undo a verdict."""

from django.db.models import QuerySet
from django.utils import timezone

from identity.actors import Actor
from identity.errors import Conflict, Forbidden, Invalid, NotFound
from identity.models import Soul
from identity.transactions import lock_soul
from memory.curation import merges
from memory.memories import importance, links
from memory.models import Finding, Memory
from memory.store_lock import writing

Verdict = Finding.Verdict


def _exclude_hidden(rows: QuerySet[Finding]) -> QuerySet[Finding]:
    return rows.filter(memory__hidden=False).exclude(other__hidden=True)


def list_pending() -> QuerySet[Finding]:
    """List the findings that have no verdict.

    A finding is left out while one of its memories is archived, and a stale finding while its memory is
    pinned.
    """
    unjudged = Finding.objects.filter(verdict="", memory__archived_at=None, other__archived_at=None)
    return _exclude_hidden(unjudged).exclude(kind=Finding.Kind.STALE, memory__pinned=True)


def list_waiting(actor: Actor, soul: Soul) -> QuerySet[Finding]:
    """List the pending findings that `actor` may judge, oldest first."""
    actor.require_reader(soul)
    rows = list_pending().filter(soul=soul).select_related("memory", "other").order_by("pk")
    return rows if actor.is_person else rows.filter(reserved=False)


def list_judged(actor: Actor, soul: Soul) -> QuerySet[Finding]:
    actor.require_reader(soul)
    return (
        _exclude_hidden(soul.findings.all())
        .exclude(verdict="")
        .select_related("memory", "other")
        .order_by("-judged_at")
    )


def get(actor: Actor, soul: Soul, finding_id: int) -> Finding:
    actor.require_reader(soul)
    rows = _exclude_hidden(soul.findings.all()).select_related("memory", "other")
    if finding := rows.filter(pk=finding_id).first():
        return finding
    raise NotFound(f"There is no finding {finding_id}. One of its memories may have been erased.")


def judge(
    actor: Actor, soul: Soul, finding_id: int, verdict: str, prefer: int | None = None, text: str = ""
) -> Finding:
    """Record a verdict and apply it to the finding's memories.

    `prefer` is the memory that a merge keeps, or that a link starts from: by default the newer one. With
    `text`, a merge replaces both memories with a new memory of that wording.
    """
    actor.require_writer(soul)
    with lock_soul(soul), writing(soul):
        finding = _get_for_judging(actor, soul, finding_id)
        if finding.verdict:
            raise Conflict(f"This was decided by {finding.judge}. Undo that first.", code="already_decided")
        if any(memory.archived_at for memory in finding.memories):
            raise Conflict("One of these memories has been archived since, so there is nothing to decide.")
        if verdict not in finding.verdicts:
            raise Invalid(f"The verdict on this finding is one of: {', '.join(finding.verdicts)}.")
        if text.strip() and verdict != Verdict.MERGE:
            raise Invalid("A new wording goes with a merge only. Leave it out, or merge.")
        _apply_verdict(actor, soul, finding, verdict, _order_preferred_first(finding, prefer), text)
        return _save_verdict(actor, finding, verdict)


def _order_preferred_first(finding: Finding, prefer: int | None) -> list[Memory]:
    if prefer and prefer not in (finding.memory_id, finding.other_id):
        raise Invalid(f"Memory {prefer} is not in this finding. Prefer one that is.")
    oldest_first = finding.memories
    return oldest_first if oldest_first[0].pk == prefer else oldest_first[::-1]


def _apply_verdict(
    actor: Actor, soul: Soul, finding: Finding, verdict: str, ranked: list[Memory], text: str
) -> None:
    first, last = ranked[0], ranked[-1]
    if verdict == Verdict.MERGE:
        merges.merge(actor, soul, finding, first, last, text)
    elif verdict == Verdict.ARCHIVE:
        merges.archive(actor, first)
    elif verdict in links.Kind.values:
        if verdict == Verdict.SUPERSEDES:
            merges.require_unpinned(actor, last)
        links.get_or_create(actor, first, verdict, last, finding)
    elif finding.kind == Finding.Kind.STALE:
        importance.revive(first)


def undo(actor: Actor, soul: Soul, finding_id: int) -> Finding:
    """Reverse a verdict's effects. The finding is pending again, but the LLM is not asked about it."""
    actor.require_writer(soul)
    with lock_soul(soul), writing(soul):
        finding = _get_for_judging(actor, soul, finding_id)
        if not finding.verdict:
            raise Conflict("This has not been decided, so there is nothing to undo.")
        merges.undo(actor, finding)
        finding.links.all().delete()
        if finding.verdict == Verdict.ARCHIVE and finding.memory.archived_at:
            importance.revive(finding.memory)
        finding.asked_at = finding.asked_at or timezone.now()
        finding.note = "An earlier choice was undone."
        _save_verdict(actor, finding, "")
    return get(actor, soul, finding_id)


def _get_for_judging(actor: Actor, soul: Soul, finding_id: int) -> Finding:
    finding = get(actor, soul, finding_id)
    if finding.reserved and not actor.is_person:
        raise Forbidden("The owner has had a say on this finding. Ask them to change it.")
    return finding


def _save_verdict(actor: Actor, finding: Finding, verdict: str) -> Finding:
    finding.verdict, finding.reserved = verdict, actor.is_person
    finding.judge, finding.judged_at = (str(actor), timezone.now()) if verdict else ("", None)
    finding.save()
    return finding
