"""A soul as it stood at an earlier moment. Revisions are never rewritten, so they alone say so."""

from datetime import datetime

from django.db.models import OuterRef, QuerySet, Subquery

from identity.files import revisions
from identity.models import Revision, Soul


def heads_at(soul: Soul, moment: datetime) -> QuerySet[Revision]:
    """The revision that each file, shared ones too, was at. It may be the one that archived the file."""
    last = Revision.objects.filter(file=OuterRef("pk"), created_at__lte=moment).order_by("-number")
    heads = revisions.files_of(soul).annotate(then=Subquery(last.values("pk")[:1]))
    return Revision.objects.filter(pk__in=heads.values("then"))
