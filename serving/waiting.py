"""List and count all that waits for a person's decision, in one of their souls or in all of them."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from identity.actors import Actor
from identity.files import unreviewed
from identity.models import Secret, SelfFile, Soul
from identity.proposals import reviews
from identity.souls import souls
from memory.curation import findings
from memory.models import Finding, Hiding
from serving.background import inbox
from serving.models import Run


class Waiting(NamedTuple):
    """What only a soul's owner decides. Proposals, which a moderator may decide, have their own queue."""

    writes: QuerySet[SelfFile]
    messages: QuerySet[Run]
    hidings: QuerySet[Hiding]
    secrets: QuerySet[Secret]
    findings: QuerySet[Finding]


def list_waiting(actor: Actor, soul: Soul | None = None) -> Waiting:
    """Each list is in the order of its own page. With no soul named, archived souls are left out."""
    owned = souls.list_souls(actor)
    chosen = owned.filter(pk=soul.pk) if soul else owned.filter(archived_at=None)
    return Waiting(
        writes=unreviewed.list_in_souls(chosen),
        messages=Run.objects.filter(inbox.UNREAD, soul__in=chosen).order_by("-pk"),
        hidings=Hiding.objects.filter(soul__in=chosen).order_by("-pk"),
        secrets=Secret.objects.filter(soul__in=chosen, restored=False).order_by("-pk"),
        findings=findings.list_pending().filter(soul__in=chosen).order_by("pk"),
    )


def count_by_soul(actor: Actor) -> Counter[int]:
    """Count what waits for this person, by the soul's id. A moderator's count has others' proposals too."""
    first, *others = (_count_by_soul(rows) for rows in list_waiting(actor))
    counts = Counter[int]()
    for soul_id, count in (*_count_by_soul(reviews.list_waiting_for(actor)), *first.union(*others, all=True)):
        counts[soul_id] += count
    return counts


def _count_by_soul(rows: QuerySet[Any]) -> QuerySet[Any, tuple[int, int]]:
    return rows.order_by().values_list("soul_id").annotate(count=Count("pk"))
