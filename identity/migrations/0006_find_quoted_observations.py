from django.apps.registry import Apps
from django.db import migrations

from identity.privacy import find_quoted


def mark_proposals(apps: Apps, schema_editor: object) -> None:
    proposals = apps.get_model("identity", "Proposal").objects
    for pk in list(proposals.filter(act="write").values_list("pk", flat=True)):
        if find_quoted(proposals.get(pk=pk)):
            proposals.filter(pk=pk).update(quotes_private=True)


class Migration(migrations.Migration):
    dependencies = [("identity", "0005_private_observations")]

    operations = [migrations.RunPython(mark_proposals, migrations.RunPython.noop)]
