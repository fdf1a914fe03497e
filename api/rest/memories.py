from typing import Any

from django.db import transaction
from drf_spectacular.utils import (
    OpenApiResponse,
    PolymorphicProxySerializer,
    extend_schema,
    extend_schema_field,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, Moment, OptionalText, PageQuery, Text, require_any_of
from api.rest.health import Hinted
from identity.transactions import begin_deferred
from memory import models
from memory.forgetting import hiding
from memory.memories import access_counts, memories
from serving import health


@extend_schema_field({"type": "string", "enum": ["user", "assistant", None], "nullable": True})
class Speaker(serializers.ReadOnlyField):
    """Null for a fact."""

    def to_representation(self, value: str) -> str | None:
        return value or None


class Memory(serializers.Serializer[models.Memory]):
    id = Id()
    kind = serializers.CharField(help_text="`fact` or `passage`.")
    text = serializers.CharField(
        source="text_in_context",
        help_text="A key or password is masked. A passage has what it answers before it.",
    )
    message = Id(source="message_id", allow_null=True, help_text="The message that it came from.")
    speaker = Speaker()
    project = serializers.CharField()
    quote = serializers.CharField(help_text="The words of `message` that a fact came from.")
    occurred_at = Moment(allow_null=True)
    source = serializers.CharField()  # type: ignore[assignment]
    origin = serializers.ChoiceField(models.Memory.Origin.values)
    session = Id(source="session_id", allow_null=True)
    archived = serializers.SerializerMethodField()
    pinned = serializers.BooleanField()
    created_at = Moment()

    def get_archived(self, memory: models.Memory) -> bool:
        return memory.archived_at is not None


class EarlierText(serializers.Serializer[models.Correction]):
    text = serializers.CharField()
    occurred_at = Moment(allow_null=True)
    corrected_at = Moment(source="created_at")


class WholeMemory(Memory):
    history = EarlierText(source="corrections", many=True)


class NewMemory(Hinted, Memory):
    pass


class Remembered(Hinted):
    results = Memory(many=True)
    next = serializers.CharField(allow_null=True)


class Fact(serializers.Serializer[Any]):
    text = Text(memories.MAX_TEXT_BYTES)
    occurred_at = Moment(default=None, allow_null=True)
    source = OptionalText(models.Memory.SOURCE_CHARS)  # type: ignore[assignment]
    project = OptionalText(models.Session.NAME_CHARS, help_text="The project in which it was learnt.")


class MemoryQuery(PageQuery):
    kind = serializers.ChoiceField(models.Memory.Kind.values, default=models.Memory.Kind.FACT)
    archived = serializers.BooleanField(
        default=None, allow_null=True, help_text="Left out, both kinds are listed."
    )
    pinned = serializers.BooleanField(default=None, allow_null=True)
    source = Text(required=False)  # type: ignore[assignment]


class MemoryChange(serializers.Serializer[Any]):
    schema_rules = require_any_of("text", "occurred_at", "archived")

    text = Text(memories.MAX_TEXT_BYTES, required=False)
    occurred_at = Moment(required=False, allow_null=True)
    archived = serializers.BooleanField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs:
            raise serializers.ValidationError("Send text or occurred_at to correct it, or archived.")
        return attrs


class MemoryList(AgentView):
    serializer_class = Memory
    prepares = True

    @extend_schema(parameters=[MemoryQuery], responses=Memory(many=True))
    def get(self, request: Request) -> Response:
        """The facts, or the passages, newest first."""
        query, rows = self.query(MemoryQuery), memories.list_memories(self.actor, self.soul)
        rows = rows.filter(kind=query["kind"])
        if query["archived"] is not None:
            rows = rows.filter(archived_at__isnull=not query["archived"])
        if query["pinned"] is not None:
            rows = rows.filter(pinned=query["pinned"])
        return self.answer_page(rows.filter(source=query["source"]) if "source" in query else rows)

    @extend_schema(
        request=PolymorphicProxySerializer("Facts", [Fact, Fact(many=True)], None, many=False),
        responses={201: OpenApiResponse(PolymorphicProxySerializer("Stored", [NewMemory, Remembered], None))},
    )
    def post(self, request: Request) -> Response:
        """Remember one fact, or a list of up to 1,000, all or none."""
        many = isinstance(request.data, list)
        memories.require_one_batch(request.data if many else [])
        given = Fact(data=request.data, many=many)
        given.is_valid(raise_exception=True)
        facts = [memories.Fact(**fact) for fact in (given.validated_data if many else [given.validated_data])]
        self.actor.require_writer(self.soul)
        prepared = memories.prepare(self.soul, facts)
        begin_deferred()
        stored = memories.store_prepared(self.actor, self.soul, prepared)
        context = {"hints": health.list_memory_hints(self.actor, self.soul, stored)}
        if many:
            return Response(Remembered({"results": stored, "next": None}, context=context).data, 201)
        return Response(NewMemory(stored[0], context=context).data, 201)


class MemoryDetail(AgentView):
    serializer_class = WholeMemory

    def get(self, request: Request, id: int) -> Response:
        """One memory, with what it said before each correction."""
        memory = memories.get(self.actor, self.soul, id)
        access_counts.record(self.soul, [memory.pk])
        return self.answer(memory)

    @extend_schema(request=MemoryChange)
    @transaction.atomic
    def patch(self, request: Request, id: int) -> Response:
        """Correct a memory, archive it or bring it back. Only the owner can erase one."""
        body = self.body(MemoryChange)
        date = body.get("occurred_at")
        undated = "occurred_at" in body and date is None
        memory = memories.correct(self.actor, self.soul, id, body.get("text"), date, undated=undated)
        if "archived" in body:
            memory = memories.set_archived(self.actor, self.soul, id, body["archived"])
        return self.answer(memory)


class Forgotten(serializers.Serializer[Any]):
    id = Id()
    hidden = serializers.BooleanField()


class MemoryForgetting(AgentView):
    serializer_class = Forgotten

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Hide a memory and the words that it came from, until the owner erases or restores it."""
        hiding.forget(self.actor, self.soul, id)
        return self.answer({"id": id, "hidden": True})
