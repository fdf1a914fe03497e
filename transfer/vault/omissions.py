"""Describe everything that a soul's vault leaves out, to tell the owner before an export."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, Q, QuerySet

from identity.files import paths, revisions
from identity.models import BaselineFile, Comment, Revision, Soul
from identity.models.comments import Dismissal
from memory.models import Claim, Correction, Entity, Memory, Merge, Message
from presets.models import Draft
from serving.models import Heartbeat

# A soul's tables, by model label. A table in none of these sets is reported under its verbose name.
_EXPORTED = {
    "identity.Baseline",
    "identity.Marking",
    "identity.Goal",
    "identity.Observation",
    "memory.Reminder",
}
_REBUILT = {
    "identity.Reading",
    "memory.Store",
    "memory.Embedding",
    "memory.EmbeddingCursor",
    "memory.IndexSegment",
    "identity.Opinion",
    "memory.Facet",
}
_DESCRIBED_BELOW = {
    *(
        "identity.SelfFile",
        "identity.Token",
        "identity.Secret",
        "identity.AuditEntry",
        "presets.Seed",
        "presets.Draft",
    ),
    *("memory.Memory", "memory.Hiding", "memory.Session", "memory.Entity", "memory.Alias", "memory.Finding"),
    *("serving.Heartbeat", "serving.Run"),
}


def describe(soul: Soul) -> Iterator[str]:
    self_files = soul.files.filter(key__startswith="self/", archived_at=None).exclude(
        key__in=paths.ALTERNATE_PATHS
    )
    if not soul.self_space and (number := self_files.count()):
        yield (
            f"Personality is off, so the files under self/ ({number:,}) are left out, with their core values "
            "and their part of each version that you confirmed. Turn it on first."
        )
    tables = _find_rows(soul) | _find_other_rows(soul)
    counts = {what: rows.count() for what, rows in tables.items()}
    left = [f"{what} ({number:,})" for what, number in counts.items() if number]
    if soul.policy != Soul.Policy.EITHER:
        left.append(f"approval policy ({soul.get_policy_display().lower()})")
    yield f"The folder holds the soul as it is now. It does not carry its {', '.join([*left, 'log'])}."


def _find_rows(soul: Soul) -> dict[str, QuerySet[Any]]:
    files, facts = revisions.list_all_files(soul), soul.memories.filter(kind=Memory.Kind.FACT)
    affirmed = BaselineFile.objects.filter(baseline__soul=soul).values("revision")
    earlier = Revision.objects.filter(file__in=files, number__lt=F("file__revision"))
    return {
        "earlier revisions": earlier.exclude(pk__in=affirmed),
        "archived files": files.exclude(archived_at=None),
        "comments on proposals": Comment.objects.filter(proposal__soul=soul),
        "dismissals of observations": Dismissal.objects.filter(observation__soul=soul),
        "masked passwords and keys": soul.secrets.filter(restored=False),
        "hidden words": soul.hidings.all(),
        "memories' projects": facts.exclude(project=""),
        "access tokens": soul.tokens.filter(revoked_at=None),
        "earlier answers to the wizard": soul.seeds.order_by("-pk")[1:],
        "unfinished answers to the wizard": Draft.objects.filter(soul=soul),
        "messages in conversations": Message.objects.filter(session__soul=soul),
        "conversations with no summary": soul.sessions.filter(summary="", handoff=""),
        "earlier texts of corrected memories": Correction.objects.filter(memory__soul=soul),
        "links from memories to their conversations": facts.exclude(session=None),
        "records of which import brought what": soul.history_imports.all(),
        "counts of memories' use": facts.filter(Q(accesses__gt=0) | Q(citations__gt=0)),
        "edits to people and things": soul.entities.filter(
            state__in=[Entity.State.NAMED, Entity.State.DISMISSED]
        ),
        "decisions on duplicates and conflicts": soul.findings.exclude(verdict=""),
        "records of merged memories": Merge.objects.filter(kept__soul=soul, undone_at=None),
        "evidence for statements about the relationship": Claim.objects.filter(draft__facet__soul=soul),
        "settings for background work": Heartbeat.objects.filter(soul=soul),
        "messages and answers from background work": soul.runs.all(),
    }


def _find_other_rows(soul: Soul) -> dict[str, QuerySet[Any]]:
    found = {}
    for relation in Soul._meta.related_objects:
        table = relation.field.model
        if table._meta.label not in _EXPORTED | _REBUILT | _DESCRIBED_BELOW:
            rows = table._default_manager.filter(**{relation.field.name: soul})
            found[str(table._meta.verbose_name_plural)] = rows
    return found
