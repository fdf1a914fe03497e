from typing import Any

from drf_spectacular.utils import OpenApiResponse, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.comments import Comment
from api.rest.formats import FilePath, Id, PageQuery, Revision, Text
from identity import models, privacy
from identity.actors import Actor
from identity.files import passage_edits
from identity.limits import MAX_FILE_BYTES, MAX_NOTE_BYTES
from identity.proposals import proposal_groups, proposals
from identity.souls import observations
from identity.souls.recurring_observations import ObservationGroup
from presets import first_meeting
from serving import observation_replies

STATUSES = models.Proposal.Status.choices
_EDIT_FIELDS = ("content", "replace", "with", "append")


class Observation(serializers.Serializer[models.Observation]):
    id = Id(read_only=True)
    text = Text(MAX_NOTE_BYTES)
    created_at = serializers.DateTimeField(read_only=True)


class Recurrence(serializers.Serializer[ObservationGroup]):
    observations = serializers.ListField(
        child=Id(), source="ids", help_text="The ids to cite, with this one."
    )
    message = serializers.SerializerMethodField()

    def get_message(self, group: ObservationGroup) -> str:
        return (
            f"You have noticed this {len(group.ids)} times. If it calls for a change in how you work, "
            "send a proposal that cites these observations."
        )


class Observed(serializers.Serializer[observation_replies.Observed]):
    id = Id(source="observation.pk")
    text = Text(source="observation.text")
    created_at = serializers.DateTimeField(source="observation.created_at")
    recurs = Recurrence(allow_null=True, help_text="Set if earlier ones say the same.")


class Proposal(serializers.Serializer[models.Proposal]):
    id = Id()
    status = serializers.ChoiceField(STATUSES)
    flagged = serializers.BooleanField(
        help_text="A core value's words change, it may go against one, or the drift budget is exceeded. "
        "Unflagged does not mean checked."
    )
    group = Id(allow_null=True, help_text="The same for proposals that were sent together.")
    act = serializers.ChoiceField(
        models.Proposal.Act.choices, help_text="Yours are `write`. The others are acts of the owner."
    )
    path = serializers.CharField(source="shown_path", help_text="Empty for an act on the whole soul.")
    base_revision = serializers.IntegerField(source="base.number", allow_null=True)
    reason = serializers.CharField(source="own_reason")
    observations = serializers.SerializerMethodField()
    note = serializers.CharField(help_text="What the reviewer said.")
    edited = serializers.BooleanField(help_text="The reviewer changed the text before approving.")
    created_at = serializers.DateTimeField()
    decided_at = serializers.DateTimeField(allow_null=True)
    taken_back_at = serializers.DateTimeField(
        allow_null=True, help_text="Set if it was approved, and the file then went back to a text without it."
    )

    def get_observations(self, proposal: models.Proposal) -> list[str]:
        return [str(observation.pk) for observation in proposal.observations.all()]


class WholeProposal(Proposal):
    content = serializers.SerializerMethodField(help_text="Null for an act, or a file that self space hides.")
    approved_content = serializers.SerializerMethodField(
        help_text="The file as the approval left it, with any edits of the reviewer's."
    )
    comments = Comment(many=True)

    def get_approved_content(self, proposal: models.Proposal) -> str | None:
        return proposal.result.content if proposal.result and not proposal.out_of_use else None

    def get_content(self, proposal: models.Proposal) -> str | None:
        return proposal.content if proposal.is_text and not proposal.out_of_use else None


class GroupMember(Proposal):
    warnings = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="In a first meeting: what to revise."
    )


class ProposalGroup(serializers.Serializer[Any]):
    results = GroupMember(many=True)
    next = serializers.CharField(allow_null=True)


def describe_group(actor: Actor, soul: models.Soul, members: list[models.Proposal]) -> dict[str, Any]:
    results = [dict(Proposal(member).data) for member in members]
    for member, result in zip(members, results, strict=True):
        if member.first_meeting:
            result["warnings"] = first_meeting.check(actor, soul, member.path, member.content)
    return {"results": results, "next": None}


class ProposalQuery(PageQuery):
    status = serializers.ChoiceField(STATUSES, required=False)


def _build_edit_schema(*names: str) -> dict[str, Any]:
    """Return the JSON schema of an edit that has these fields, and the others omitted or null."""
    text = {"type": "string"}
    parts = {name: text if name in names else {"not": text} for name in _EDIT_FIELDS}
    return {"required": list(names), "properties": parts}


class RevisedProposal(serializers.Serializer[Any]):
    schema_rules = {
        "oneOf": [
            _build_edit_schema("content"),
            _build_edit_schema("append"),
            _build_edit_schema("replace", "with"),
        ]
    }

    reason = Text(MAX_NOTE_BYTES, default="", allow_blank=True, help_text="Left out, the earlier one stays.")
    content = Text(
        MAX_FILE_BYTES, default=None, allow_null=True, allow_blank=True, help_text="The whole new text."
    )
    append = Text(default=None, allow_null=True, help_text="A passage to add at the end.")
    replace = Text(default=None, allow_null=True, help_text="A passage that is in the file exactly once.")
    base_revision = Revision(
        help_text="The revision that you read; null for a new file. A passage needs none."
    )
    observations = serializers.ListField(child=Id(), default=list, max_length=1000)

    def get_fields(self) -> dict[str, Any]:
        # `with` cannot be the name of an attribute.
        replacement = Text(default=None, allow_null=True, allow_blank=True, help_text="What replaces it.")
        return {**super().get_fields(), "with": replacement}


class NewProposal(RevisedProposal):
    path = FilePath()
    reason = Text(MAX_NOTE_BYTES)


def _parse_edit(body: dict[str, Any]) -> dict[str, Any]:
    edit = passage_edits.Edit(*(body.pop(name) for name in _EDIT_FIELDS))
    return {**body, "edit": edit}


class ObservationList(AgentView):
    serializer_class = Observation

    @extend_schema(parameters=[PageQuery], responses=Observation(many=True))
    def get(self, request: Request) -> Response:
        """Every observation, newest first."""
        return self.answer_page(observations.list_observations(self.actor, self.soul))

    @extend_schema(responses={201: Observed})
    def post(self, request: Request) -> Response:
        """Record something that you noticed about how you work, to cite in a proposal."""
        observed = observation_replies.observe(self.actor, self.soul, **self.body(Observation))
        return Response(Observed(observed).data, 201)


class ProposalList(AgentView):
    serializer_class = Proposal

    @extend_schema(parameters=[ProposalQuery], responses=Proposal(many=True))
    def get(self, request: Request) -> Response:
        """Every proposal, newest first."""
        rows = (
            proposals.list_proposals(self.actor, self.soul)
            .select_related("base")
            .defer("content", "base__content")
        )
        rows = rows.annotate(own_reason=privacy.select_own_reason())  # type: ignore[no-redef]
        status = self.query(ProposalQuery).get("status")
        return self.answer_page(
            (rows.filter(status=status) if status else rows).prefetch_related("observations")
        )

    @extend_schema(
        request=PolymorphicProxySerializer(
            "NewProposals", [NewProposal, NewProposal(many=True)], None, many=False
        ),
        responses={
            201: OpenApiResponse(PolymorphicProxySerializer("Proposed", [Proposal, ProposalGroup], None))
        },
    )
    def post(self, request: Request) -> Response:
        """Ask a person to change a file. Give one of `content`, `append`, and `replace` with `with`.

        A list of up to 20 is stored all or none, and reviewed together.
        """
        if not isinstance(request.data, list):
            return self.answer(
                passage_edits.propose(self.actor, self.soul, **_parse_edit(self.body(NewProposal))), 201
            )
        self.actor.require_writer(self.soul)
        proposal_groups.require_size(request.data)
        given = NewProposal(data=request.data, many=True)
        given.is_valid(raise_exception=True)
        changes = []
        for number, item in enumerate(given.validated_data, start=1):
            with proposal_groups.numbered_errors(number):
                changes.append(proposal_groups.ProposedChange(**_parse_edit(dict(item))))
        members = proposal_groups.propose(self.actor, self.soul, changes)
        return Response(describe_group(self.actor, self.soul, members), 201)


class ProposalDetail(AgentView):
    serializer_class = WholeProposal

    def get(self, request: Request, id: int) -> Response:
        """One proposal, with its text and comments."""
        return self.answer(proposals.get(self.actor, self.soul, id))

    @extend_schema(request=RevisedProposal)
    def patch(self, request: Request, id: int) -> Response:
        """Replace the change in a pending or conflicting proposal. A passage applies to the file."""
        return self.answer(
            passage_edits.revise(self.actor, self.soul, id, **_parse_edit(self.body(RevisedProposal)))
        )


class ProposalWithdrawal(AgentView):
    serializer_class = Proposal

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Take back a proposal that is pending or in conflict."""
        return self.answer(proposals.withdraw(self.actor, self.soul, id))
