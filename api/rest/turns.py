from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest import idempotency
from api.rest.base import AgentView
from api.rest.formats import Id, OptionalText, Text
from identity.actors import Actor
from identity.models import Soul
from memory.models import Memory, Session
from memory.sessions.sessions import MESSAGE_BYTES
from serving import turns
from serving.interfaces import Interface
from serving.models import Turn


class NewTurn(serializers.Serializer[Any]):
    message = Text(MESSAGE_BYTES)
    key = OptionalText(
        Session.NAME_CHARS, help_text="A message with a key that the session has is not stored again."
    )
    by_hook = serializers.BooleanField(
        default=False, help_text="Lock only this session, and let its next turn end this one."
    )
    known_digest = OptionalText(
        help_text="An earlier turn's `digest`. Working memory is left out of `context` unless it has changed."
    )


class SurfacedMemory(serializers.Serializer[Any]):
    id = Id()
    text = serializers.CharField(help_text="Of a long memory, a part that says where the rest is.")
    kind = serializers.CharField(help_text="`fact` or `passage`.")
    message = Id(allow_null=True, help_text="The message in which it was said.")
    speaker = serializers.CharField(allow_null=True, help_text="A passage's: `user` or `assistant`.")
    project = serializers.CharField(allow_blank=True)


class StartedTurn(serializers.Serializer[Any]):
    id = Id()
    query = serializers.CharField(help_text="The message, with what it leaves unsaid.")
    effort = serializers.CharField(help_text="`low`, `medium` or `high`.")
    memories = SurfacedMemory(many=True)
    context = serializers.CharField(  # type: ignore[assignment]
        help_text="The memories and working memory, to be put before the message."
    )
    digest = serializers.CharField(help_text="Of working memory, to send as the next `known_digest`.")


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class Citations(serializers.Field[Any, Any, Any, Any]):
    """Accepts any value, so that a malformed id does not stop the reply from being stored."""

    def to_internal_value(self, data: Any) -> list[str]:
        return list(dict.fromkeys(str(item)[:40] for item in (data if isinstance(data, list) else [data])))


class Reply(serializers.Serializer[Any]):
    reply = Text(MESSAGE_BYTES, allow_blank=True, help_text="Blank ends the turn with no reply.")
    cited = Citations(default=None, allow_null=True, help_text="The memories that the reply rested on.")


class FinishedTurn(serializers.Serializer[Any]):
    id = Id()
    cited = serializers.ListField(child=Id(), help_text="The memories that this turn has credited.")
    unknown = serializers.ListField(
        child=serializers.CharField(), help_text="Those in `cited` that are not ids of this soul's memories."
    )


def describe_started_turn(
    actor: Actor, soul: Soul, turn: Turn, interface: Interface, known_digest: str
) -> dict[str, Any]:
    written = turns.build_context(actor, soul, turn, interface, known_digest)
    return {
        "id": str(turn.pk),
        "query": turn.query,
        "effort": str(turn.effort),
        "memories": [_describe_memory(memory, text) for memory, text in written.excerpts],
        "context": written.context,
        "digest": written.digest,
    }


def _describe_memory(memory: Memory, text: str) -> dict[str, str | None]:
    return {
        "id": str(memory.pk),
        "text": text,
        "kind": str(memory.kind),
        "message": str(memory.message_id) if memory.message_id else None,
        "speaker": memory.speaker or None,
        "project": memory.project,
    }


def finish_and_describe_turn(
    actor: Actor, soul: Soul, session_id: int, turn_id: int, reply: str, cited: list[str] | None
) -> dict[str, Any]:
    cited = cited or []
    ids = {given: int(given) for given in cited if given.isascii() and given.isdigit() and len(given) < 19}
    turn = turns.finish(actor, soul, session_id, turn_id, reply, list(ids.values()))
    credited = turns.list_cited_ids(turn)
    unknown = [given.encode(errors="replace").decode() for given in cited if ids.get(given) not in credited]
    return {"id": str(turn.pk), "cited": list(map(str, credited)), "unknown": unknown}


class TurnList(AgentView):
    serializer_class = StartedTurn
    keeps_receipts = False

    @extend_schema(request=NewTurn, responses={201: StartedTurn})
    def post(self, request: Request, id: int) -> Response:
        """Store the user's message, and get the memories that bear on it. 409 while another turn runs."""
        body = self.body(NewTurn)
        turn = turns.start(
            self.actor,
            self.soul,
            id,
            body["message"],
            by_hook=body["by_hook"],
            message_key=body["key"],
            key=request.headers.get(idempotency.HEADER),
        )
        headers = idempotency.REPLAYED_HEADERS if turn.replayed else None
        # A hook's context goes to an LLM that has the MCP tools, and no token for REST.
        interface = Interface.MCP if body["by_hook"] else Interface.REST
        answer = describe_started_turn(self.actor, self.soul, turn, interface, body["known_digest"])
        return Response(answer, 201, headers=headers)


class TurnFinishing(AgentView):
    serializer_class = FinishedTurn
    prepares = True

    @extend_schema(request=Reply)
    def post(self, request: Request, id: int, turn_id: int) -> Response:
        """Store the reply, credit the memories that it cited, and let the next turn start."""
        return Response(finish_and_describe_turn(self.actor, self.soul, id, turn_id, **self.body(Reply)))


urlpatterns = [
    path("sessions/<int:id>/turns", TurnList.as_view(), name="turns"),
    path("sessions/<int:id>/turns/<int:turn_id>/finish", TurnFinishing.as_view(), name="finish"),
]
