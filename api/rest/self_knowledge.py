from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.mcp import tools
from api.rest.base import AgentView
from api.rest.formats import Text
from serving import self_knowledge
from serving.self_knowledge import sources


class Statement(serializers.Serializer[Any]):
    tier = serializers.ChoiceField(["design", "live", "uncertain"])
    topic = serializers.CharField()
    text = serializers.CharField()
    value = serializers.DictField(required=False, help_text="A live fact, for a program to read.")


class SelfKnowledge(serializers.Serializer[Any]):
    tiers = serializers.DictField(child=serializers.CharField(), help_text="What each tier means.")
    rules = serializers.ListField(child=serializers.CharField(), help_text="How to answer about yourself.")
    statements = Statement(many=True)


class SourceQuery(serializers.Serializer[Any]):
    q = Text(default="", allow_blank=True, help_text="Words to find on one line. Left out, files are listed.")
    prefix = Text(default="", allow_blank=True, help_text="Only paths that start so, such as `docs/`.")


class SourceEntry(serializers.Serializer[Any]):
    path = serializers.CharField()
    line = serializers.IntegerField(required=False)
    text = serializers.CharField(required=False)


class Sources(serializers.Serializer[Any]):
    results = SourceEntry(many=True)
    next = serializers.CharField(allow_null=True)
    notice = serializers.CharField(required=False, help_text="Says when a search found more than it shows.")


class SourcePath(serializers.Serializer[Any]):
    path = Text(default="docs/README.md")


class Source(serializers.Serializer[Any]):
    path = serializers.CharField()
    content = serializers.CharField()


class SelfKnowledgeView(AgentView):
    serializer_class = SelfKnowledge

    def get(self, request: Request) -> Response:
        """How you work, in statements that each have a tier. The live ones are read as you ask."""
        return self.answer(self_knowledge.describe(self.actor, self.soul, tools.ALL))


class SourceList(AgentView):
    serializer_class = Sources

    @extend_schema(parameters=[SourceQuery])
    def get(self, request: Request) -> Response:
        """List or search the installed docs and source."""
        query = self.query(SourceQuery)
        if query["q"]:
            return self.answer(sources.search(self.actor, self.soul, query["q"], query["prefix"]))
        found = sources.list_paths(self.actor, self.soul, query["prefix"])
        return self.answer({"results": [{"path": each} for each in found]})


class SourceDetail(AgentView):
    serializer_class = Source

    @extend_schema(parameters=[SourcePath])
    def get(self, request: Request) -> Response:
        """One file of the installed docs or source."""
        query = self.query(SourcePath)
        return self.answer(query | {"content": sources.read(self.actor, self.soul, query["path"])})


urlpatterns = [
    path("self-knowledge", SelfKnowledgeView.as_view(), name="self-knowledge"),
    path("self-knowledge/sources", SourceList.as_view(), name="sources"),
    path("self-knowledge/source", SourceDetail.as_view(), name="source"),
]
