from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id
from memory.models import Citation, Draft
from memory.relationship import briefs, claims, drafts, status


def _build_object_list(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=help_text)


class Standing(serializers.Serializer[status.FacetStatus]):
    kind = serializers.CharField(source="facet.kind")
    path = serializers.CharField(source="kind.path")
    state = serializers.CharField(
        help_text="`resting`, `agent`, `drafting`, `checking`, `proposed` or `off`."
    )
    days_left = serializers.IntegerField(help_text="Activity days until it can next come due.")
    proposal = Id(source="waiting.proposal_id", allow_null=True)
    error = serializers.CharField(source="facet.error", help_text="Why the last try failed.")


class Standings(serializers.Serializer[Any]):
    results = Standing(many=True)
    next = serializers.URLField(allow_null=True)


class Brief(serializers.Serializer[Any]):
    kind = serializers.CharField()
    path = serializers.CharField()
    due = serializers.BooleanField()
    revision = serializers.IntegerField(allow_null=True)
    task = serializers.CharField(help_text="What to write, and in what form.")
    text = serializers.CharField(help_text="The file as it stands.")
    text_chars_left_out = serializers.IntegerField()
    request = serializers.CharField(help_text="What the owner asked for.")
    sections = _build_object_list("For the user model, each `name` that a claim may give as its `section`.")
    evidence = _build_object_list("`id`, `date`, `text`, a message's `speaker`, and perhaps `superseded_by`.")
    waiting = _build_object_list("The claims of the draft that waits.")
    dropped = _build_object_list("What the critic dropped from the last draft: `text` and `fault`.")
    declined = _build_object_list("What was turned down: `text` and the reviewer's `note`.")


_LINE = {"type": "string", "maxLength": 5 * claims.MAX_CHARS}
_ID = {"type": "string", "maxLength": 50}
_GRADED = {
    "type": "object",
    "required": ["id"],
    "properties": {
        "id": _ID,
        "quote": _LINE,
        "grade": {"type": "string", "enum": Citation.Grade.values},
        "strength": {"type": "string", "enum": Citation.Strength.values},
    },
}
_CLAIM = {
    "type": "object",
    "required": ["text"],
    "properties": {
        "text": _LINE | {"pattern": r"\S"},
        "evidence": {
            "type": "array",
            "maxItems": 4 * claims.MAX_CITATIONS,
            "items": {"oneOf": [_ID, _GRADED]},
        },
        "section": _LINE,
        "replaces": _LINE,
    },
}


class Claims(serializers.ListField):
    """`claims.parse` validates the items, for both REST and MCP."""

    child = serializers.DictField()
    schema_rules = {"maxItems": claims.MAX_CLAIMS, "items": _CLAIM}


class NewDraft(serializers.Serializer[Any]):
    claims = Claims(
        help_text="Each has `text`, `evidence`, and perhaps `replaces`. For the user model, `section` too. "
        "Evidence is a list of `id` and `quote`; for the persona, with `grade` and `strength`."
    )


class JudgedDraft(serializers.Serializer[Draft]):
    """It repeats no claim, so that no receipt holds one."""

    status = serializers.SerializerMethodField(help_text="`proposed`, `checking`, `dropped` or `empty`.")
    proposal = Id(source="proposal_id", allow_null=True)
    dropped = serializers.SerializerMethodField(help_text="Each claim's `index`, from 0, and its `fault`.")

    def get_status(self, draft: Draft) -> str:
        if draft.proposal_id or draft.checking:
            return "checking" if draft.checking else "proposed"
        return "dropped" if draft.claims.exists() else "empty"

    def get_dropped(self, draft: Draft) -> list[dict[str, Any]]:
        faults = draft.claims.values_list("fault", flat=True)
        return [{"index": index, "fault": fault} for index, fault in enumerate(faults) if fault]


class StandingList(AgentView):
    serializer_class = Standings

    @extend_schema(operation_id="relationship_list")
    def get(self, request: Request) -> Response:
        """How the portrait, the user model and the persona stand."""
        return self.answer({"results": status.list_statuses(self.actor, self.soul), "next": None})


class BriefDetail(AgentView):
    serializer_class = Brief

    def get(self, request: Request, kind: str) -> Response:
        """All that you need to draft the `portrait`, the `user-model` or the `persona`."""
        return self.answer(briefs.build_for_agent(self.actor, self.soul, kind))


class DraftList(AgentView):
    serializer_class = JudgedDraft

    @extend_schema(request=NewDraft, responses={201: JudgedDraft})
    def post(self, request: Request, kind: str) -> Response:
        """Submit claims. Those that pass the critic become a proposal, in place of your earlier draft."""
        return self.answer(drafts.submit(self.actor, self.soul, kind, self.body(NewDraft)["claims"]), 201)


urlpatterns = [
    path("relationship", StandingList.as_view(), name="relationship"),
    path("relationship/<str:kind>", BriefDetail.as_view(), name="relationship-brief"),
    path("relationship/<str:kind>/drafts", DraftList.as_view(), name="relationship-drafts"),
]
