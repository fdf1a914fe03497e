"""Which sessions belong to a project.

A connection gives a full name: a remote such as `github.com/acme/api`, or a path such as `~/work/api`.
Other callers, and sessions stored by release 0.2.0, may have a short one such as `api`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from identity.actors import Actor
from identity.errors import Forbidden
from identity.models import Soul
from identity.transactions import invalidate_bootstraps, lock_owner
from memory.models import Memory, Session
from memory.sessions import sessions
from memory.store_lock import writing


@dataclass(frozen=True)
class EarlierProjectNames:
    """What a connection knows of its project's earlier names."""

    paths: Sequence[str] = ()
    """The project's full names before it was moved or got a remote."""
    folder: str = ""
    """The project's short name, which other projects may have had too."""
    session_keys: Sequence[str] = ()
    """The sessions that this connection opened under the short name."""


def get_short_name(project: str) -> str:
    return project.rpartition("/")[2]


def build_filter(project: str) -> Q:
    """Build a filter for this project's sessions. A short name matches every full name that ends in it."""
    if not project or "/" in project:
        return Q(project=project)
    return Q(project=project) | Q(project__iendswith=f"/{project}")


def find_last_handoff(rows: QuerySet[Session], project: str) -> Session | None:
    """Find the session with the project's latest handoff.

    Fall back to a handoff under the project's short or full name, and then to one that names no project.
    """
    handoffs = _list_handoffs(rows)
    own = handoffs.filter(project=project).first()
    if own:
        return own
    if "/" in project:
        other = handoffs.filter(project__iexact=get_short_name(project)).first()
    else:
        same_short_name = handoffs.filter(build_filter(project))
        other = same_short_name.first()
        if other and same_short_name.exclude(project=other.project).exists():
            other = None
    return other or handoffs.filter(project="").first()


def move_from_earlier_names(actor: Actor, soul: Soul, project: str, earlier: EarlierProjectNames) -> None:
    """Move sessions from a project's earlier names to its present one. A read-only token moves none."""
    try:
        actor.require_writer(soul)
    except Forbidden:
        return
    project = sessions.clean_project(soul, project)
    if not project:
        return
    rows = soul.sessions.exclude(project__in=["", project])
    moving = Q(project__in=earlier.paths)
    latest = _list_handoffs(rows).filter(project=earlier.folder).first()
    if latest and latest.key and latest.key in earlier.session_keys:
        moving |= Q(project=earlier.folder, key__in=earlier.session_keys)
    elif latest and earlier.folder.lower() != get_short_name(project).lower():
        # The folder is not named after its repository, so `find_last_handoff` would miss this handoff.
        newer = soul.sessions.filter(project=project, handoff_at__gte=latest.handoff_at)
        if not newer.exists():
            moving |= Q(pk=latest.pk)
    if rows.filter(moving).exists():
        with transaction.atomic():
            lock_owner(soul)
            with writing(soul) as store:
                labelled = Q(session__in=rows.filter(moving)) | Q(project__in=earlier.paths)
                Memory.with_hidden.filter(labelled, soul=soul).exclude(project="").update(
                    project=project, version=store.version
                )
            rows.filter(moving).update(project=project)
            invalidate_bootstraps(soul)


def _list_handoffs(rows: QuerySet[Session]) -> QuerySet[Session]:
    return rows.filter(handoff_at__isnull=False).order_by("-handoff_at", "-pk")
