import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import serving.models.turns


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0002_drift_and_moderation"),
        ("memory", "0003_relationship"),
        ("serving", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Reply",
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
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                            ("failed", "Failed"),
                        ],
                        default="running",
                        max_length=8,
                    ),
                ),
                (
                    "attempt",
                    models.PositiveIntegerField(
                        default=1, help_text="A writer of an earlier one may store nothing."
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(default=0, help_text="Advances with all but the draft."),
                ),
                (
                    "draft",
                    models.TextField(
                        blank=True, help_text="The words that are arriving, until they are a message."
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it ended before the model did.")),
                (
                    "left_out",
                    models.PositiveIntegerField(
                        default=0, help_text="Earlier messages that the model was not sent."
                    ),
                ),
                ("without_tools", models.BooleanField(default=False)),
                ("tokens", models.PositiveBigIntegerField(default=0)),
                ("estimated", models.BooleanField(default=False)),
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
            ],
            options={
                "verbose_name_plural": "replies",
            },
        ),
        migrations.CreateModel(
            name="Step",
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
                    "round",
                    models.PositiveIntegerField(help_text="The steps of one answer of the model's share it."),
                ),
                ("tool", models.CharField(blank=True, max_length=100)),
                ("call_id", models.TextField(blank=True)),
                ("arguments", models.TextField(blank=True)),
                ("result", models.TextField(blank=True)),
                (
                    "failed",
                    models.BooleanField(
                        default=False, help_text="The tool refused, or the words were broken off."
                    ),
                ),
                (
                    "message",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chat_step",
                        to="memory.message",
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
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="identity.proposal",
                    ),
                ),
                (
                    "reply",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="serving.reply"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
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
                    "closings",
                    models.PositiveIntegerField(help_text="The session's, when this began. A close ends it."),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="The digest of its `Idempotency-Key`.", max_length=64
                    ),
                ),
                ("query", models.TextField(blank=True)),
                (
                    "effort",
                    models.CharField(
                        choices=[("low", "Low"), ("medium", "Medium"), ("high", "High")], max_length=8
                    ),
                ),
                ("by_hook", models.BooleanField(default=False)),
                (
                    "held_until",
                    models.DateTimeField(help_text="The end of its lease, while it has the lock.", null=True),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="memory.message"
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
                    "reply",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answered",
                        to="memory.message",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="turns", to="memory.session"
                    ),
                ),
                (
                    "soul",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="identity.soul",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Surfacing",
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
                    "place",
                    models.PositiveSmallIntegerField(
                        help_text="From 0; none if it was only cited.", null=True
                    ),
                ),
                (
                    "age",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Turns since a message itself called for it."
                    ),
                ),
                ("cited", models.BooleanField(default=False)),
                (
                    "memory",
                    models.ForeignKey(
                        on_delete=serving.models.turns.cascade_with_queries,
                        related_name="surfacings",
                        to="memory.memory",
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
                    "turn",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="surfacings",
                        to="serving.turn",
                    ),
                ),
            ],
            options={
                "ordering": ["place"],
            },
        ),
        migrations.AddField(
            model_name="reply",
            name="turn",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="chat_reply", to="serving.turn"
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("by_hook", False), ("held_until__isnull", False)),
                fields=("soul",),
                name="one_turn_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("held_until__isnull", False)),
                fields=("session",),
                name="one_turn_at_a_time_in_a_session",
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True),
                fields=("soul", "key"),
                name="one_turn_for_a_key",
            ),
        ),
        migrations.AddConstraint(
            model_name="surfacing",
            constraint=models.UniqueConstraint(fields=("turn", "memory"), name="one_surfacing_in_a_turn"),
        ),
        migrations.AddIndex(
            model_name="reply",
            index=models.Index(
                condition=models.Q(("state", "running")), fields=["turn"], name="running_replies"
            ),
        ),
    ]
