"""Find the revisions that make up a soul, now and at a baseline, without loading their text."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from django.db.models import Max, QuerySet

from identity.files import paths, revisions, roles
from identity.models import AuditEntry, Baseline, BaselineFile, Revision, Soul

Action = Revision.Action


class RevisionInfo(NamedTuple):
    """A revision without its text."""

    pk: int
    file_id: int
    number: int
    path: str
    action: str
    created_at: datetime
    locked: bool
    by_agent: bool


Snapshot = dict[int, RevisionInfo]
"""One revision of each file, by file id."""

_FIELDS = ("pk", "file_id", "number", "path", "action", "created_at", "file__locked", "by_agent")


def list_revisions(rows: QuerySet[Revision]) -> list[RevisionInfo]:
    return [RevisionInfo(*row) for row in rows.order_by("created_at", "pk").values_list(*_FIELDS)]


@lru_cache(maxsize=50_000)
def is_measured(path: str, *, kept: bool) -> bool:
    """Tell whether drift is measured on a file. `kept` means protected by the owner, or in the baseline.

    The self-space setting is ignored, so that no file can change unmeasured while it is off.
    """
    role = roles.get_role(path)
    if paths.is_private(path) or role is roles.DERIVATION:
        return False
    return kept or role.right == roles.Right.PROPOSE


def build_snapshot(heads: Iterable[RevisionInfo], affirmed: Snapshot) -> Snapshot:
    """Build a snapshot of the `heads` that are measured and not archived."""
    return {
        head.file_id: head
        for head in heads
        if head.action != Action.ARCHIVED
        and is_measured(head.path, kept=head.locked or head.file_id in affirmed)
    }


def load_current(soul: Soul, affirmed: Snapshot) -> Snapshot:
    heads = Revision.objects.filter(pk__in=revisions.list_all_files(soul).values("head"))
    return build_snapshot(list_revisions(heads), affirmed)


def load_first_texts(baseline: Baseline, affirmed: Snapshot, present: Snapshot) -> Snapshot:
    later = present.keys() - affirmed.keys()
    return find_first_texts(list_revisions(Revision.objects.filter(file__in=later)), baseline.created_at)


def find_first_texts(history: Iterable[RevisionInfo], since: datetime) -> Snapshot:
    """Find the revision from which each file is guarded, for files that the baseline lacks.

    `since` is the time of the baseline, and `history` is oldest first.
    """
    first: Snapshot = {}
    for version in history:
        # The agent can write a file only while it is unprotected, so protection began after its last text.
        if version.by_agent or version.created_at <= since:
            first.pop(version.file_id, None)
        if version.file_id not in first:
            first |= build_snapshot([version], {})
    return first


def find_last_erasure(soul: Soul) -> datetime | None:
    """Find when history was last erased. Erasure rewrites revisions, so caches of text depend on this."""
    erasures = AuditEntry.objects.filter(owner_id=soul.owner_id, verb=AuditEntry.Verb.HISTORY_ERASED)
    return erasures.aggregate(last=Max("created_at"))["last"]


def list_baselines(soul: Soul) -> list[Baseline]:
    """List the soul's baselines, oldest first. Every soul has at least one."""
    return list(soul.baselines.order_by("pk"))


def load_baseline(soul: Soul, baseline: Baseline) -> Snapshot:
    return load_baselines(soul, [baseline])[0]


def load_baselines(soul: Soul, baselines: Sequence[Baseline]) -> list[Snapshot]:
    """Load each baseline's snapshot. One without an identity gets the first identity written after it."""
    found: dict[int, Snapshot] = {baseline.pk: {} for baseline in baselines}
    rows = BaselineFile.objects.filter(baseline__in=found).order_by("revision__created_at", "revision")
    for pk, *fields in rows.values_list("baseline", *(f"revision__{name}" for name in _FIELDS)):
        version = RevisionInfo(*fields)
        if not paths.is_private(version.path):
            found[pk][version.file_id] = version
    every_identity = cache(lambda: list_revisions(query_identities(soul)))
    for baseline in baselines:
        state = found[baseline.pk]
        if all(version.path != paths.IDENTITY for version in state.values()):
            later = (each for each in every_identity() if each.created_at > baseline.created_at)
            state |= build_snapshot([each for each in later if each.file_id not in state][:1], {})
    return list(found.values())


def query_identities(soul: Soul) -> QuerySet[Revision]:
    """Query every revision that has been the soul's identity, oldest first."""
    texts = Revision.objects.filter(file__soul=soul, path=paths.IDENTITY).exclude(action=Action.ARCHIVED)
    return texts.order_by("created_at", "pk")
