from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id
from memory.memories import activity_days, importance, memories


class MemoryStanding(serializers.Serializer[Any]):
    id = Id()
    importance = serializers.FloatField(help_text="From 0 to 1, today.")
    accesses = serializers.IntegerField(help_text="Counted some seconds after they happen.")
    citations = serializers.IntegerField()


class ImportanceView(AgentView):
    serializer_class = MemoryStanding

    def answer_importance(self, memory_id: int) -> Response:
        memory = memories.get(self.actor, self.soul, memory_id)
        today = importance.compute_current(memory, activity_days.count(memory.owner_id))
        return self.answer({**vars(memory), "importance": today})


class MemoryImportance(ImportanceView):
    def get(self, request: Request, id: int) -> Response:
        """How important a memory is, and what has earned that."""
        return self.answer_importance(id)


class Citation(ImportanceView):
    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Say that a reply rested on this memory. It gains importance, and returns if it was archived."""
        self.actor.require_writer(self.soul)
        importance.cite(self.soul, [memories.get(self.actor, self.soul, id).pk])
        return self.answer_importance(id)
