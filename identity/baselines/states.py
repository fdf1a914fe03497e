"""Which revisions make up a soul, now and at a baseline. No text is read here."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from identity import moments, paths, revisions, roles
from identity.models import Baseline, Revision, Soul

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


def versions(rows: QuerySet[Revision]) -> list[Version]:
    fields = ("pk", "file_id", "number", "path", "action", "created_at", "file__locked")
    return [Version(*row) for row in rows.order_by("created_at", "pk").values_list(*fields)]


@lru_cache(maxsize=50_000)
def counts(path: str, *, kept: bool) -> bool:
    """Whether a file is measured. `kept` is for one that the owner protected, or that is in the baseline.

    Self space has no say, so that nothing can be changed unseen while it is off.
    """
    role = roles.of(path)
    if paths.is_about_owner(path) or role is roles.GOALS or role is roles.DERIVATION:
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
    """The baseline's files. One that has no identity takes the first that the soul gets afterwards."""
    if baseline.pk:
        rows = versions(Revision.objects.filter(pk__in=baseline.files.values("revision")))
        state = {row.file_id: row for row in rows}
    else:
        state = _first_texts(soul)
    if all(version.path != paths.IDENTITY for version in state.values()):
        later = identities(soul).filter(created_at__gt=baseline.created_at).exclude(file__in=state)
        state |= state_of(versions(Revision.objects.filter(pk__in=later.values("pk")[:1])), {})
    return state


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
