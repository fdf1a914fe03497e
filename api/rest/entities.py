from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, PageQuery, Text
from api.rest.memories import Memory
from memory import models
from memory.memories import entities, memories


class Alias(serializers.Serializer[Any]):
    name = Text(models.Entity.NAME_CHARS)


class Entity(serializers.Serializer[models.Entity]):
    id = Id()
    name = serializers.CharField()
    aliases = Alias(many=True, help_text="Every name, the main one too.")
    memories = serializers.IntegerField(source="mentioned", help_text="How many mention it.")


class EntityQuery(PageQuery):
    q = Text(default="", allow_blank=True, help_text="Part of any of its names.")


class EntityList(AgentView):
    serializer_class = Entity

    @extend_schema(parameters=[EntityQuery], responses=Entity(many=True))
    def get(self, request: Request) -> Response:
        """The people, places and things that memories mention."""
        return self.answer_page(entities.list_entities(self.actor, self.soul, self.query(EntityQuery)["q"]))

    @extend_schema(request=Alias, responses={201: Entity})
    def post(self, request: Request) -> Response:
        """Add a name that has no capital to be found by. A known name gives its entity."""
        self.actor.require_writer(self.soul)
        return self.answer(entities.add(self.actor, self.soul, **self.body(Alias)), 201)


class EntityDetail(AgentView):
    serializer_class = Entity

    def get(self, request: Request, id: int) -> Response:
        """One entity."""
        return self.answer(entities.get(self.actor, self.soul, id))


class EntityMemories(AgentView):
    serializer_class = Memory

    @extend_schema(parameters=[PageQuery], responses=Memory(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The memories that mention an entity, newest first."""
        entity = entities.get(self.actor, self.soul, id)
        return self.answer_page(memories.list_memories(self.actor, self.soul).filter(mentions__entity=entity))


class AliasList(AgentView):
    serializer_class = Entity

    @extend_schema(request=Alias, responses={201: Entity})
    def post(self, request: Request, id: int) -> Response:
        """Give an entity another name. An entity that has the name already is joined to this one."""
        self.actor.require_writer(self.soul)
        entity = entities.get(self.actor, self.soul, id)
        return self.answer(entities.add_alias(self.actor, self.soul, entity.pk, **self.body(Alias)), 201)
