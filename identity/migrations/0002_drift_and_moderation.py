import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("identity", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Baseline",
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
                    "affirmed_by",
                    models.CharField(
                        blank=True, help_text="Empty for what the soul began with.", max_length=200
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BaselineFile",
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Comment",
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
                ("text", models.TextField()),
                (
                    "author",
                    models.CharField(
                        help_text="A name, so that it outlives the account or token.", max_length=200
                    ),
                ),
                ("by_agent", models.BooleanField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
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
                ("message_id", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True,
                        default=django.utils.timezone.now,
                        null=True,
                        verbose_name="next attempt",
                    ),
                ),
                ("delivered_at", models.DateTimeField(null=True, verbose_name="delivered")),
                ("error", models.TextField(blank=True, verbose_name="last error")),
            ],
            options={
                "verbose_name": "webhook delivery",
                "verbose_name_plural": "webhook deliveries",
            },
        ),
        migrations.CreateModel(
            name="Dismissal",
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="EarlierText",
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
                ("content", models.TextField(blank=True)),
                ("reason", models.TextField()),
                ("replaced_by", models.CharField(max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Marking",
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
                    "marked",
                    models.JSONField(
                        help_text="Each value's wording now, and as it was first marked or affirmed."
                    ),
                ),
                (
                    "unmarked",
                    models.JSONField(help_text="Passages that their heading would mark, but for the owner."),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Reading",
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
                ("digest", models.CharField(help_text="Of all that went into the measure.", max_length=64)),
                ("change", models.FloatField()),
                ("growth", models.FloatField()),
            ],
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
                ("path", models.CharField(max_length=400)),
                ("key", models.CharField(max_length=400)),
                ("content", models.TextField(help_text="Null keeps the text.", null=True)),
                ("archived", models.BooleanField(default=False)),
                ("locked", models.BooleanField(help_text="Null keeps the protection.", null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                ("sealed_secret", models.TextField(editable=False)),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "webhook",
            },
        ),
        migrations.RemoveConstraint(
            model_name="proposal",
            name="only_approved_proposals_have_a_result",
        ),
        migrations.AddField(
            model_name="auditentry",
            name="proposal",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="identity.proposal",
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="act",
            field=models.CharField(
                choices=[
                    ("write", "Write"),
                    ("rename", "Rename"),
                    ("archive", "Archive"),
                    ("unprotect", "Unprotect"),
                    ("self_space", "Switch self space"),
                    ("rollback", "Return to an earlier moment"),
                ],
                default="write",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="by_person",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="proposal",
            name="first_approver",
            field=models.ForeignKey(
                help_text="Where two must approve.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="first_seal",
            field=models.CharField(blank=True, help_text="What the first approver saw.", max_length=100),
        ),
        migrations.AddField(
            model_name="proposal",
            name="moment",
            field=models.DateTimeField(help_text="What a rollback returns to.", null=True),
        ),
        migrations.AddField(
            model_name="proposal",
            name="self_space",
            field=models.BooleanField(help_text="What it switches self space to, if it does.", null=True),
        ),
        migrations.AddField(
            model_name="proposal",
            name="shared",
            field=models.BooleanField(default=False, help_text="It touches the shared layer."),
        ),
        migrations.AddField(
            model_name="soul",
            name="policy",
            field=models.CharField(
                choices=[
                    ("either", "The owner or a moderator"),
                    ("owner", "The owner"),
                    ("moderator", "A moderator"),
                    ("both", "The owner and a moderator"),
                ],
                default="either",
                max_length=16,
                verbose_name="approved by",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="soul",
            field=models.ForeignKey(
                help_text="Null for the account itself.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="audit_entries",
                to="identity.soul",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="verb",
            field=models.CharField(
                choices=[
                    ("soul.created", "created the soul"),
                    ("soul.copied", "copied the soul from"),
                    ("soul.renamed", "renamed the soul to"),
                    ("soul.archived", "archived the soul"),
                    ("soul.restored", "brought back the soul"),
                    ("soul.self_space", "switched self space"),
                    ("soul.policy", "set the policy to"),
                    ("soul.rolled_back", "returned the soul to"),
                    ("file.created", "created"),
                    ("file.edited", "edited"),
                    ("file.restored", "restored"),
                    ("file.renamed", "renamed a file to"),
                    ("file.archived", "archived"),
                    ("file.approved", "applied a proposal to"),
                    ("file.protected", "protected"),
                    ("file.unprotected", "unprotected"),
                    ("file.reviewed", "kept the agent's changes to"),
                    ("proposal.pending", "proposed a change to"),
                    ("proposal.half_approved", "gave the first of two approvals for"),
                    ("proposal.confirmed", "confirmed the flagged proposal for"),
                    ("proposal.approved", "approved the proposal for"),
                    ("proposal.rejected", "rejected the proposal for"),
                    ("proposal.withdrawn", "withdrew the proposal for"),
                    ("proposal.conflict", "overtook a proposal for"),
                    ("proposal.revised", "revised the proposal for"),
                    ("proposal.commented", "commented on the proposal for"),
                    ("baseline.affirmed", "affirmed a new baseline"),
                    ("value.marked", "marked a core value in"),
                    ("value.unmarked", "unmarked a core value in"),
                    ("soul.unprompted", "switched unprompted work"),
                    ("token.created", "created the token"),
                    ("token.revoked", "revoked the token"),
                    ("record.erased", "erased"),
                    ("account.role", "changed the role of"),
                ],
                max_length=32,
            ),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("act", "write"), ("result__isnull", False), ("status", "approved")),
                    models.Q(
                        models.Q(("act", "write"), ("status", "approved"), _negated=True),
                        ("result__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="only_approved_texts_have_a_result",
            ),
        ),
        migrations.AddField(
            model_name="baseline",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="baseline",
            name="soul",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="baselines", to="identity.soul"
            ),
        ),
        migrations.AddField(
            model_name="baselinefile",
            name="baseline",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="files", to="identity.baseline"
            ),
        ),
        migrations.AddField(
            model_name="baselinefile",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="baselinefile",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="identity.revision"
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="proposal",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="comments", to="identity.proposal"
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="proposal",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="delivery", to="identity.proposal"
            ),
        ),
        migrations.AddField(
            model_name="dismissal",
            name="observation",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="dismissal",
                to="identity.observation",
            ),
        ),
        migrations.AddField(
            model_name="dismissal",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="earliertext",
            name="base",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="identity.revision",
            ),
        ),
        migrations.AddField(
            model_name="earliertext",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="earliertext",
            name="proposal",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="earlier_texts",
                to="identity.proposal",
            ),
        ),
        migrations.AddField(
            model_name="marking",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="marking",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="identity.revision"
            ),
        ),
        migrations.AddField(
            model_name="marking",
            name="soul",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="markings", to="identity.soul"
            ),
        ),
        migrations.AddField(
            model_name="reading",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="reading",
            name="soul",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="readings", to="identity.soul"
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="base",
            field=models.ForeignKey(
                help_text="The file's head before the act.",
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="identity.revision",
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="file",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="identity.selffile",
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="owner",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="proposal",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="identity.proposal"
            ),
        ),
        migrations.AddConstraint(
            model_name="webhook",
            constraint=models.CheckConstraint(condition=models.Q(("id", 1)), name="one_webhook"),
        ),
        migrations.AddConstraint(
            model_name="reading",
            constraint=models.UniqueConstraint(fields=("soul", "digest"), name="one_reading_of_a_state"),
        ),
    ]
