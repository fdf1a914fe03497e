import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0002_drift_and_moderation"),
        ("memory", "0002_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="session",
            name="closed_through",
            field=models.PositiveBigIntegerField(default=0, help_text="The last message when it last did."),
        ),
        migrations.AddField(
            model_name="session",
            name="closings",
            field=models.PositiveIntegerField(default=0, help_text="How often it has closed."),
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("author", models.CharField(max_length=200)),
                (
                    "checking",
                    models.BooleanField(default=False, help_text="It waits for the critic's second pass."),
                ),
                (
                    "checked_by",
                    models.CharField(blank=True, help_text="The model of the second pass.", max_length=200),
                ),
                ("check_error", models.TextField(blank=True, help_text="Why the second pass was given up.")),
                (
                    "digest",
                    models.CharField(
                        blank=True,
                        help_text="Of the text that was proposed, which a proposal may outlive.",
                        max_length=64,
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "proposal",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="identity.proposal",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        blank=True, help_text="Empty if it drew on something withheld or since erased."
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        help_text="Of its words, to know it again without its text.", max_length=64
                    ),
                ),
                ("section", models.TextField(blank=True)),
                ("replaces", models.TextField(blank=True)),
                ("fault", models.TextField(blank=True, help_text="Why the critic dropped it.")),
                (
                    "erased",
                    models.BooleanField(default=False, help_text="The owner erased some of its evidence."),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "draft",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="memory.draft"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Facet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("portrait", "portrait"),
                            ("user-model", "user model"),
                            ("persona", "persona"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "active_day",
                    models.PositiveIntegerField(
                        help_text="The owner's count of activity days when it last came due or was drafted."
                    ),
                ),
                ("seen_at", models.DateTimeField(help_text="Evidence from after this is new.")),
                ("due", models.BooleanField(default=False)),
                ("request", models.TextField(blank=True, help_text="What the owner asked to have revised.")),
                ("asks_agent", models.BooleanField(default=False)),
                (
                    "try_at",
                    models.DateTimeField(
                        help_text="When the route is next tried; in the future too while it is being asked.",
                        null=True,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "soul",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="facets", to="identity.soul"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="draft",
            name="facet",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="drafts", to="memory.facet"
            ),
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "grade",
                    models.CharField(
                        blank=True,
                        choices=[("helped", "Helped"), ("hurt", "Hurt"), ("mixed", "Mixed")],
                        max_length=16,
                    ),
                ),
                (
                    "strength",
                    models.CharField(
                        blank=True,
                        choices=[("weak", "Weak"), ("moderate", "Moderate"), ("strong", "Strong")],
                        max_length=16,
                    ),
                ),
                (
                    "memory",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory.memory",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory.message",
                    ),
                ),
                (
                    "observation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="identity.observation",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="memory.session",
                    ),
                ),
                (
                    "claim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="citations",
                        to="memory.claim",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(
                                ("memory__isnull", False),
                                ("message__isnull", True),
                                ("observation__isnull", True),
                                ("session__isnull", True),
                            ),
                            models.Q(
                                ("memory__isnull", True),
                                ("message__isnull", True),
                                ("observation__isnull", True),
                                ("session__isnull", False),
                            ),
                            models.Q(
                                ("memory__isnull", True),
                                ("message__isnull", False),
                                ("observation__isnull", True),
                                ("session__isnull", True),
                            ),
                            models.Q(
                                ("memory__isnull", True),
                                ("message__isnull", True),
                                ("observation__isnull", False),
                                ("session__isnull", True),
                            ),
                            _connector="OR",
                        ),
                        name="a_citation_has_one_source",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="facet",
            index=models.Index(
                condition=models.Q(("try_at__isnull", False)), fields=["try_at"], name="facets_to_try"
            ),
        ),
        migrations.AddConstraint(
            model_name="facet",
            constraint=models.UniqueConstraint(fields=("soul", "kind"), name="one_facet_of_a_kind"),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                condition=models.Q(("checking", True)), fields=("facet",), name="one_draft_in_check"
            ),
        ),
    ]
