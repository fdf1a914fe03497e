"""Store a first baseline for each soul that was created before baselines existed."""

import unicodedata
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Min, OuterRef, Q, Subquery

# The rules about paths are copied here, so that a later change to them does not change this migration.
NEVER_MEASURED = ("owner/", "self/goals.md", "self/relationships.md", "self/journal/", "self/sessions/")
DERIVATION = "ops/derivation.md"
AGENT_FOLDERS = ("index", "self/memory")


def is_measured(path: str, locked: bool) -> bool:
    key = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", path).casefold())
    if key.startswith(NEVER_MEASURED) or key == DERIVATION:
        return False
    return locked or key.rpartition("/")[0] not in AGENT_FOLDERS


def list_first_revisions(apps: Apps, soul: Any) -> list[int]:
    """List the first text of each file that a person created, and the shared files as the soul got them."""
    revisions = apps.get_model("identity", "Revision").objects
    files = apps.get_model("identity", "SelfFile").objects.filter(
        Q(soul=soul) | Q(soul=None, owner_id=soul.owner_id)
    )
    created = revisions.filter(file__in=files, number=1, action="created", by_agent=False)
    earlier = revisions.filter(file=OuterRef("pk"), created_at__lte=soul.created_at).order_by("-number")
    shared = files.filter(soul=None).annotate(then=Subquery(earlier.values("pk")[:1]))
    inherited = revisions.filter(pk__in=shared.values("then"))

    fields = ("file_id", "pk", "path", "action", "file__locked")
    by_file = {file: row for file, *row in (*created.values_list(*fields), *inherited.values_list(*fields))}
    return [
        pk
        for pk, path, action, locked in by_file.values()
        if action != "archived" and is_measured(path, locked)
    ]


def add_first_baselines(apps: Apps, schema_editor: object) -> None:
    revisions = apps.get_model("identity", "Revision").objects
    baseline_file = apps.get_model("identity", "BaselineFile")
    for soul in apps.get_model("identity", "Soul").objects.order_by("pk"):
        later = list(soul.baselines.order_by("pk"))
        if later and not later[0].affirmed_by:
            continue
        # A copy's history is older than the copy, and a rollback cannot go back past the first baseline.
        began = revisions.filter(file__soul=soul).aggregate(at=Min("created_at"))["at"] or soul.created_at
        first = soul.baselines.create(owner_id=soul.owner_id, created_at=min(began, soul.created_at))
        baseline_file.objects.bulk_create(
            baseline_file(owner_id=soul.owner_id, baseline=first, revision_id=pk)
            for pk in list_first_revisions(apps, soul)
        )
        # Baselines are ordered by id, so those that the owner affirmed get new ids after the first.
        for old in later:
            new = soul.baselines.create(
                owner_id=soul.owner_id, affirmed_by=old.affirmed_by, created_at=old.created_at
            )
            old.files.update(baseline=new)
            old.delete()


class Migration(migrations.Migration):
    dependencies = [("identity", "0016_imports")]

    operations = [migrations.RunPython(add_first_baselines, migrations.RunPython.noop)]
