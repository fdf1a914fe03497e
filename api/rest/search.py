from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, Moment, Text
from api.rest.memories import Speaker
from identity.errors import NotFound
from identity.models import Proposal
from identity.proposals import proposals
from memory import search
from memory.memories import entities
from memory.models import Memory
from memory.search.memories import MAX_RESULTS


class LastMoment(Moment):
    """A date alone is the end of that day."""

    def to_internal_value(self, value: Any) -> datetime:
        with suppress(ValueError):
            value = datetime.combine(date.fromisoformat(value), time.max)
        return super().to_internal_value(value)


class Query(serializers.Serializer[Any]):
    q = Text(help_text="Plain text in any language. Quotes and operators have no meaning.")
    limit = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, default=10)


class SearchQuery(Query):
    since = Moment(default=None)
    until = LastMoment(default=None, help_text="A date alone includes that day.")
    entity = Text(default=None, help_text="A name, an alias or an id.")
    source = Text(default=None)  # type: ignore[assignment]
    archived = serializers.BooleanField(default=None, allow_null=True, help_text="Left out, both are found.")
    kind = serializers.ChoiceField(Memory.Kind.values, default=None, help_text="Left out, both are found.")
    project = Text(
        default=None, help_text="Its memories rank first. Those of other projects are still found."
    )
    explain = serializers.BooleanField(default=False, help_text="Fill in `why`.")


class Hit(serializers.Serializer[search.Hit]):
    id = Id(source="memory.pk")
    text = serializers.CharField(source="memory.text_in_context")
    kind = serializers.CharField(source="memory.kind")
    message = Id(source="memory.message_id", allow_null=True)
    session = Id(source="memory.session_id", allow_null=True)
    speaker = Speaker(source="memory.speaker")
    project = serializers.CharField(source="memory.project")
    occurred_at = Moment(source="memory.occurred_at", allow_null=True)
    created_at = Moment(source="memory.created_at")
    source = serializers.CharField(source="memory.source")  # type: ignore[assignment]
    archived = serializers.SerializerMethodField()
    superseded_by = Id(allow_null=True)
    score = serializers.FloatField(help_text="Comparable within one search only.")
    why = serializers.DictField(
        child=serializers.FloatField(), help_text="What each signal adds to the score."
    )

    def get_archived(self, hit: search.Hit) -> bool:
        return hit.memory.archived_at is not None


def describe_hit(hit: search.Hit, zone: tzinfo) -> dict[str, Any]:
    """Serialize a hit as `Hit` does, by hand, since DRF's fields would take a tenth of a search's time."""
    memory = hit.memory
    return {
        "id": str(memory.pk),
        "text": memory.text_in_context,
        "kind": memory.kind,
        "message": memory.message_id and str(memory.message_id),
        "session": memory.session_id and str(memory.session_id),
        "speaker": memory.speaker or None,
        "project": memory.project,
        "occurred_at": memory.occurred_at and _format_time(memory.occurred_at, zone),
        "created_at": _format_time(memory.created_at, zone),
        "source": memory.source,
        "archived": memory.archived_at is not None,
        "superseded_by": hit.superseded_by and str(hit.superseded_by),
        "score": hit.score,
        "why": hit.why,
    }


def _format_time(moment: datetime, zone: tzinfo) -> str:
    return moment.astimezone(zone).isoformat().replace("+00:00", "Z")


class Hits(serializers.Serializer[Any]):
    results = Hit(many=True)
    next = serializers.CharField(allow_null=True)
    notice = serializers.CharField(allow_blank=True, help_text="Says when only keywords served, and why.")


class FileHit(serializers.Serializer[search.FileHit]):
    path = serializers.CharField()
    excerpt = serializers.CharField()
    score = serializers.FloatField()


class FileHits(serializers.Serializer[Any]):
    results = FileHit(many=True)
    next = serializers.CharField(allow_null=True)


class Status(serializers.Serializer[Any]):
    memories = serializers.IntegerField(help_text="Facts and passages, without those that are hidden.")
    unindexed = serializers.IntegerField(help_text="Those that await embedding. They are found by keyword.")
    pending_proposals = serializers.IntegerField()
    embedder = serializers.ChoiceField(["ready", "loading", "off", "failed"])
    model = serializers.CharField()
    error = serializers.CharField(allow_blank=True, help_text="Why the embedder failed.")


class MemorySearch(AgentView):
    serializer_class = Hits

    @extend_schema(parameters=[SearchQuery])
    def get(self, request: Request) -> Response:
        """The memories that best answer a query."""
        query = self.query(SearchQuery)
        entity_id = self._find_entity_id(query["entity"]) if query["entity"] else None
        filters = search.Filters(
            entity_id=entity_id,
            **{name: query[name] for name in ("since", "until", "source", "archived", "kind", "project")},
        )
        found = search.search(
            self.actor, self.soul, query["q"], limit=query["limit"], filters=filters, explain=query["explain"]
        )
        zone = self.soul.owner.zone
        results = [describe_hit(hit, zone) for hit in found.hits]
        return Response({"results": results, "next": None, "notice": found.notice})

    def _find_entity_id(self, name_or_id: str) -> int:
        """Return an entity's id, or 0 if it is unknown, so that the filter matches no memory."""
        with suppress(NotFound):
            return entities.get_by_name(self.actor, self.soul, name_or_id).pk
        with suppress(NotFound, serializers.ValidationError):
            return entities.get(self.actor, self.soul, Id().to_internal_value(name_or_id)).pk
        return 0


class SelfSearch(AgentView):
    serializer_class = FileHits

    @extend_schema(parameters=[Query])
    def get(self, request: Request) -> Response:
        """The self-files that best match a query. They never appear among memories."""
        query = self.query(Query)
        found = search.search_self(self.actor, self.soul, query["q"], limit=query["limit"])
        return self.answer({"results": found, "next": None})


class StatusView(AgentView):
    serializer_class = Status

    def get(self, request: Request) -> Response:
        """How many memories there are, and how far embedding has come."""
        waiting = proposals.list_proposals(self.actor, self.soul).filter(status=Proposal.Status.PENDING)
        return self.answer(
            {**vars(search.get_status(self.actor, self.soul)), "pending_proposals": waiting.count()}
        )


urlpatterns = [
    path("memories/search", MemorySearch.as_view(), name="search"),
    path("self/search", SelfSearch.as_view(), name="self-search"),
    path("status", StatusView.as_view(), name="status"),
]
