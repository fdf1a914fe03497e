from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0004_account_access"),
    ]

    operations = [
        migrations.AddField(
            model_name="observation",
            name="shared",
            field=models.BooleanField(default=False, help_text="The owner lets moderators read it."),
        ),
        migrations.AddField(
            model_name="proposal",
            name="quotes_private",
            field=models.BooleanField(
                default=False,
                help_text="It repeats an observation that is not shared, so no moderator sees it.",
            ),
        ),
    ]
