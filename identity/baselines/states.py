"""Which revisions make up a soul, now and at a baseline. No text is read here."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from identity import moments, paths, revisions, roles
from identity.models import Baseline, BaselineFile, Revision, Soul

Action = Revision.Action


class Version(NamedTuple):
    """A revision without its text."""

    pk: int
    file_id: int
    number: int
    path: str
    action: str
    created_at: datetime
    locked: bool


State = dict[int, Version]
"""By the file's id."""

_FIELDS = ("pk", "file_id", "number", "path", "action", "created_at", "file__locked")


def versions(rows: QuerySet[Revision]) -> list[Version]:
    return [Version(*row) for row in rows.order_by("created_at", "pk").values_list(*_FIELDS)]


@lru_cache(maxsize=50_000)
def counts(path: str, *, kept: bool) -> bool:
    """Whether a file is measured. `kept` is for one that the owner protected, or that is in the baseline.

    Self space has no say, so that nothing can be changed unseen while it is off.
    """
    role = roles.of(path)
    if paths.is_private(path) or role is roles.DERIVATION:
        return False
    return kept or role.right == roles.Right.PROPOSE


def state_of(heads: Iterable[Version], affirmed: State) -> State:
    return {
        head.file_id: head
        for head in heads
        if head.action != Action.ARCHIVED and counts(head.path, kept=head.locked or head.file_id in affirmed)
    }


def present(soul: Soul, affirmed: State) -> State:
    heads = Revision.objects.filter(pk__in=revisions.files_of(soul).values("head"))
    return state_of(versions(heads), affirmed)


def history(soul: Soul) -> list[Baseline]:
    """Oldest first. A soul that is older than baselines starts with one that is not stored."""
    stored = list(soul.baselines.order_by("pk"))
    if stored and not stored[0].affirmed_by:
        return stored
    return [Baseline(owner_id=soul.owner_id, soul=soul, created_at=soul.created_at), *stored]


def affirmed(soul: Soul, baseline: Baseline) -> State:
    return each_affirmed(soul, [baseline])[0]


def each_affirmed(soul: Soul, baselines: Sequence[Baseline]) -> list[State]:
    """Each baseline's files. One that has no identity takes the first that the soul gets afterwards."""
    found = {baseline.pk: {} if baseline.pk else _first_texts(soul) for baseline in baselines}
    rows = BaselineFile.objects.filter(baseline__in=found).order_by("revision__created_at", "revision")
    for pk, *fields in rows.values_list("baseline", *(f"revision__{name}" for name in _FIELDS)):
        version = Version(*fields)
        if not paths.is_private(version.path):
            found[pk][version.file_id] = version
    every_identity = cache(lambda: versions(identities(soul)))
    for baseline in baselines:
        state = found[baseline.pk]
        if all(version.path != paths.IDENTITY for version in state.values()):
            later = (each for each in every_identity() if each.created_at > baseline.created_at)
            state |= state_of([each for each in later if each.file_id not in state][:1], {})
    return list(found.values())


def _first_texts(soul: Soul) -> State:
    written = Revision.objects.filter(
        file__in=revisions.files_of(soul), number=1, action=Action.CREATED, by_agent=False
    )
    inherited = moments.heads_at(soul, soul.created_at).filter(file__soul=None)
    return state_of({row.file_id: row for row in (*versions(written), *versions(inherited))}.values(), {})


def identities(soul: Soul) -> QuerySet[Revision]:
    """Every text that has been the soul's identity, oldest first."""
    texts = Revision.objects.filter(file__soul=soul, path=paths.IDENTITY).exclude(action=Action.ARCHIVED)
    return texts.order_by("created_at", "pk")
