from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F


def fill(apps: Apps, schema_editor: object) -> None:
    proposals = apps.get_model("identity", "Proposal").objects
    proposals.filter(author=F("owner__username")).update(by_person=True)
    proposals.filter(key__startswith="shared/").update(shared=True)
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="Moderators")
    for user in apps.get_model("identity", "User").objects.filter(is_staff=True):
        user.groups.add(group)


class Migration(migrations.Migration):
    dependencies = [("identity", "0002_drift_and_moderation")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
