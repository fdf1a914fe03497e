from django.apps.registry import Apps
from django.db import migrations


def mark(apps: Apps, schema_editor: object) -> None:
    spoken = apps.get_model("memory", "Message").objects.values("session")
    apps.get_model("memory", "Session").objects.filter(pk__in=spoken).update(needs_passages=True)


class Migration(migrations.Migration):
    dependencies = [("memory", "0004_passages")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
