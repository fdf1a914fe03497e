"""Look up a soul's files at an earlier time. Revisions are never rewritten, so no snapshot is needed."""

from datetime import datetime

from django.db.models import OuterRef, QuerySet, Subquery

from identity.files import revisions
from identity.models import Revision, Soul


def list_heads_at(soul: Soul, moment: datetime) -> QuerySet[Revision]:
    """List the latest revision of each file at `moment`, including shared and archived files."""
    last = Revision.objects.filter(file=OuterRef("pk"), created_at__lte=moment).order_by("-number")
    heads = revisions.list_all_files(soul).annotate(then=Subquery(last.values("pk")[:1]))
    return Revision.objects.filter(pk__in=heads.values("then"))
