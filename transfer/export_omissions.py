"""Describe what an export for a platform leaves out."""

from typing import Any

from django.db.models import QuerySet

from identity.actors import Actor
from identity.files import files, paths, roles
from identity.models import Revision, Soul
from memory.models import Link, Message
from transfer.platforms.base import Platform

NEVER_EXPORTED = (
    "which files are protected, core-value marks and the versions that you confirmed",
    "the soul's settings, access tokens and masked passwords",
    "records of review, tidying up and background work",
    "the log",
)


def describe(actor: Actor, soul: Soul, platform: Platform) -> list[str]:
    actor.require_owner(soul)
    self_files = soul.files.filter(key__startswith="self/", archived_at=None).exclude(
        key__in=paths.ALTERNATE_PATHS
    )
    rows: dict[str, QuerySet[Any]] = {
        "files under self/, as personality is off": self_files.none() if soul.self_space else self_files,
        "archived files": soul.files.exclude(archived_at=None),
        "earlier revisions": Revision.objects.filter(file__soul=soul, number__gt=1),
        "proposals": soul.proposals.all(),
        "observations": soul.observations.all(),
        "archived memories": soul.memories.exclude(archived_at=None),
        "links between memories": Link.objects.filter(source__soul=soul),
        "conversations, beyond the latest summaries": soul.sessions.all(),
        "messages in conversations": Message.objects.filter(session__soul=soul),
        "hidden words": soul.hidings.all(),
        "reminders, beyond those due today": soul.reminders.all(),
    }
    never_loaded = files.list_in_use(actor, soul).filter(load=roles.Load.NEVER).values_list("path", flat=True)
    counts = {what: found.count() for what, found in rows.items()}
    counted = [f"{what} ({number:,})" for what, number in counts.items() if number]
    left_out = [*never_loaded, *counted, *NEVER_EXPORTED]
    lines = [f"A copy for {platform.title} leaves out: {'; '.join(left_out)}."]
    if platform.has_groups:
        lines.append(
            "It has no plugin for group chats. They load none of your private text, but an agent with file "
            "tools can still open it there. Connecting prevents that."
        )
    return lines
