from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, PageQuery
from api.rest.memories import Memory
from memory import models
from memory.memories import links, memories

KINDS = models.Link.Kind.values


class Link(serializers.Serializer[models.Link]):
    id = Id()
    source = Memory()  # type: ignore[assignment]
    kind = serializers.ChoiceField(KINDS)
    target = Memory()


class NewLink(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(KINDS, error_messages={"invalid_choice": f"Choose {', '.join(KINDS)}."})
    target = Id()


class LinkList(AgentView):
    serializer_class = Link

    @extend_schema(parameters=[PageQuery], responses=Link(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The links from and to a memory."""
        return self.answer_page(links.list_for_memory(memories.get(self.actor, self.soul, id)))

    @extend_schema(request=NewLink, responses={201: Link})
    def post(self, request: Request, id: int) -> Response:
        """Say that this memory supports, contradicts, supersedes, refines or relates to `target`."""
        self.actor.require_writer(self.soul)
        memory, body = memories.get(self.actor, self.soul, id), self.body(NewLink)
        return self.answer(links.add(self.actor, self.soul, memory.pk, body["kind"], body["target"]), 201)


class LinkDetail(AgentView):
    serializer_class = Link

    def delete(self, request: Request, id: int) -> Response:
        """Remove a link. Its memories stay."""
        links.remove(self.actor, self.soul, id)
        return Response(status=204)
