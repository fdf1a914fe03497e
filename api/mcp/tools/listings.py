"""The `look_up` tool, which lists files, goals, proposals and the other kinds of record."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from django.db.models import QuerySet
from pydantic import Field
from rest_framework.serializers import Serializer

from api.mcp.tools.base import Id, Offset, Result, Text, build_page, read_tool
from api.mcp.tools.files import describe_file
from api.rest.curation import Finding
from api.rest.goals import Goal
from api.rest.health import HealthFinding
from api.rest.proposals import Observation, Proposal, WholeProposal
from api.rest.reminders import Reminder
from api.rest.sessions import Session
from identity import models
from identity.actors import Actor
from identity.errors import Invalid, NotFound
from identity.files import files, paths
from identity.models import Soul
from identity.proposals import proposals
from identity.souls import goals, observations
from memory import reminders
from memory.curation import findings
from memory.sessions import sessions
from serving import health

Listing = Callable[[Actor, Soul], QuerySet[Any]]


class RecordKind(NamedTuple):
    serializer: type[Serializer[Any]]
    listing: Listing
    statuses: dict[str, Listing]


def _build_status_filters(listing: Listing, statuses: list[str]) -> dict[str, Listing]:
    def filter_by(status: str) -> Listing:
        return lambda actor, soul: listing(actor, soul).filter(status=status)

    return {status: filter_by(status) for status in statuses}


def _list_proposals(actor: Actor, soul: Soul) -> QuerySet[models.Proposal]:
    rows = proposals.list_proposals(actor, soul).select_related("base").prefetch_related("observations")
    return rows.defer("content", "base__content")


def _with_merges(listing: Listing) -> Listing:
    return lambda actor, soul: listing(actor, soul).prefetch_related("merges")


KINDS = {
    "goals": RecordKind(
        Goal, goals.list_goals, _build_status_filters(goals.list_goals, models.Goal.Status.values)
    ),
    "proposals": RecordKind(
        Proposal, _list_proposals, _build_status_filters(_list_proposals, models.Proposal.Status.values)
    ),
    "observations": RecordKind(Observation, observations.list_observations, {}),
    "reminders": RecordKind(
        Reminder,
        reminders.list_reminders,
        {"waiting": reminders.list_open, "due": reminders.list_due, "completed": reminders.list_completed},
    ),
    "sessions": RecordKind(Session, sessions.list_sessions, {}),
    "findings": RecordKind(
        Finding, _with_merges(findings.list_waiting), {"judged": _with_merges(findings.list_judged)}
    ),
}


@read_tool()
def look_up(
    actor: Actor,
    soul: Soul,
    kind: Literal[
        "files", "goals", "proposals", "observations", "reminders", "sessions", "findings", "health"
    ],
    id: Id | None = None,
    status: Text = "",
    prefix: Text = "",
    limit: Annotated[int, Field(ge=1, le=1000)] = 50,
    offset: Offset = 0,
) -> Result:
    """List records, or get one by `id`. For memories, `recall`."""
    if kind == "files":
        entries = [describe_file(soul, file) for file in files.list_in_use(actor, soul).order_by("key")]
        matching = [
            entry for entry in entries if paths.make_key(entry["path"]).startswith(paths.make_key(prefix))
        ]
        return build_page(matching[offset : offset + limit], offset, len(matching))
    if kind == "health":
        found = health.examine(actor, soul)
        return build_page(list(HealthFinding(found[offset:][:limit], many=True).data), offset, len(found))
    serializer, listing, statuses = KINDS[kind]
    if status and status not in statuses:
        choices = f"Choose {', '.join(statuses)}, or leave" if statuses else "Leave"
        raise Invalid(f"That is no status of {kind}. {choices} `status` out.")
    rows = statuses.get(status, listing)(actor, soul)
    if id is not None:
        rows = rows.filter(pk=id)
        if serializer is Proposal:
            serializer = WholeProposal
    total = rows.count()
    if id is not None and not total:
        raise NotFound(f"None of these {kind} has the id {id}. Call again without `id` to list them.")
    if not rows.ordered:
        rows = rows.order_by("pk")
    rows = rows[min(offset, total) :][:limit]
    return build_page(list(serializer(rows, many=True).data), offset, total)
