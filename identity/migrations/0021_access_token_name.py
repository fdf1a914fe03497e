from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0020_import_verbs"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="token",
            options={"verbose_name": "access token"},
        ),
    ]
