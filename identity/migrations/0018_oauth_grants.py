from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("identity", "0017_first_baselines")]

    operations = [
        migrations.AddField(
            model_name="token",
            name="oauth_family",
            field=models.UUIDField(
                editable=False,
                help_text="For an OAuth grant: its refresh tokens' family.",
                null=True,
                unique=True,
            ),
        ),
    ]
