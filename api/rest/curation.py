from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest import entities, importance, links
from api.rest.base import AgentView
from api.rest.formats import Id, Moment, PageQuery, Text
from api.rest.memories import Memory
from memory import models
from memory.curation import findings
from memory.memories.memories import MAX_TEXT_BYTES

VERDICTS = models.Finding.Verdict.values


class Merge(serializers.Serializer[models.Merge]):
    folded = Id(source="folded_id")
    into = Id(source="kept_id")
    undone_at = Moment(allow_null=True)


class Finding(serializers.Serializer[models.Finding]):
    id = Id()
    suspicion = serializers.ChoiceField(models.Finding.Kind.values, source="kind")
    reason = serializers.CharField()
    memories = Memory(many=True, help_text="One or two, oldest first.")
    verdicts = serializers.ListField(child=serializers.CharField(), help_text="Those that it can be given.")
    verdict = serializers.CharField(help_text="Empty while it waits.")
    judge = serializers.CharField()
    merges = Merge(many=True)


class FindingQuery(PageQuery):
    judged = serializers.BooleanField(default=False, help_text="List those with a verdict instead.")


class Judgement(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(
        VERDICTS, error_messages={"invalid_choice": f"Choose {', '.join(VERDICTS)}."}
    )
    prefer = Id(
        required=False,
        allow_null=True,
        help_text="The memory that a merge keeps, or that a link starts from. By default the newer one.",
    )
    text = Text(
        MAX_TEXT_BYTES,
        required=False,
        allow_blank=True,
        help_text="For a merge: a new wording to fold both into.",
    )


class FindingList(AgentView):
    serializer_class = Finding

    @extend_schema(parameters=[FindingQuery], responses=Finding(many=True))
    def get(self, request: Request) -> Response:
        """The likely duplicates, conflicts and stale memories that wait for a judge."""
        listing = findings.list_judged if self.query(FindingQuery)["judged"] else findings.list_waiting
        return self.answer_page(listing(self.actor, self.soul).prefetch_related("merges"))


class FindingVerdict(AgentView):
    serializer_class = Finding

    @extend_schema(request=Judgement)
    def post(self, request: Request, id: int) -> Response:
        """Judge a finding."""
        self.actor.require_writer(self.soul)
        finding = findings.get(self.actor, self.soul, id)
        return self.answer(findings.judge(self.actor, self.soul, finding.pk, **self.body(Judgement)))


class FindingUndo(AgentView):
    serializer_class = Finding

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Take back a verdict and all that it did, unless it was the owner's."""
        return self.answer(findings.undo(self.actor, self.soul, id))


urlpatterns = [
    path("memories/<int:id>/links", links.LinkList.as_view(), name="memory-links"),
    path("memories/<int:id>/importance", importance.MemoryImportance.as_view(), name="memory-importance"),
    path("memories/<int:id>/cite", importance.Citation.as_view(), name="memory-cite"),
    path("links/<int:id>", links.LinkDetail.as_view(), name="link"),
    path("entities", entities.EntityList.as_view(), name="entities"),
    path("entities/<int:id>", entities.EntityDetail.as_view(), name="entity"),
    path("entities/<int:id>/memories", entities.EntityMemories.as_view(), name="entity-memories"),
    path("entities/<int:id>/aliases", entities.AliasList.as_view(), name="entity-aliases"),
    path("curation", FindingList.as_view(), name="curation"),
    path("curation/<int:id>/verdict", FindingVerdict.as_view(), name="curation-verdict"),
    path("curation/<int:id>/undo", FindingUndo.as_view(), name="curation-undo"),
]
