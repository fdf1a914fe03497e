from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from identity import models, observations, passages, proposals
from serving.api.base import AgentView
from serving.api.formats import Id, PageQuery, Text

STATUSES = models.Proposal.Status.choices


class Observation(serializers.Serializer[models.Observation]):
    id = Id(read_only=True)
    text = Text()
    created_at = serializers.DateTimeField(read_only=True)


class Proposal(serializers.Serializer[models.Proposal]):
    id = Id()
    status = serializers.ChoiceField(STATUSES)
    flagged = serializers.BooleanField(help_text="It removes, rewords or weakens a core value.")
    path = serializers.CharField(source="shown_path")
    base_revision = serializers.IntegerField(source="base.number", allow_null=True)
    reason = serializers.CharField()
    observations = serializers.SerializerMethodField()
    note = serializers.CharField(help_text="What the reviewer said.")
    edited = serializers.BooleanField(help_text="The reviewer changed the text before approving.")
    created_at = serializers.DateTimeField()
    decided_at = serializers.DateTimeField(allow_null=True)

    def get_observations(self, proposal: models.Proposal) -> list[str]:
        return [str(observation.pk) for observation in proposal.observations.all()]


class WholeProposal(Proposal):
    content = serializers.CharField()


class ProposalQuery(PageQuery):
    status = serializers.ChoiceField(STATUSES, required=False)


class NewProposal(serializers.Serializer[Any]):
    path = Text()
    reason = Text()
    content = Text(default=None, allow_null=True, allow_blank=True, help_text="The whole new text.")
    append = Text(default=None, allow_null=True, help_text="A passage to add at the end.")
    replace = Text(default=None, allow_null=True, help_text="A passage that is in the file exactly once.")
    base_revision = serializers.IntegerField(
        default=None,
        allow_null=True,
        help_text="The revision that you read; null for a new file. A passage needs none.",
    )
    observations = serializers.ListField(child=Id(), default=list, max_length=1000)

    def get_fields(self) -> dict[str, Any]:
        # `with` cannot be the name of an attribute.
        replacement = Text(default=None, allow_null=True, allow_blank=True, help_text="What replaces it.")
        return {**super().get_fields(), "with": replacement}


class ObservationList(AgentView):
    serializer_class = Observation

    @extend_schema(parameters=[PageQuery], responses=Observation(many=True))
    def get(self, request: Request) -> Response:
        """Every observation, newest first."""
        return self.answer_page(observations.listing(self.actor, self.soul))

    @extend_schema(responses={201: Observation})
    def post(self, request: Request) -> Response:
        """Record something that you noticed about how you work, to cite in a proposal."""
        return self.answer(observations.add(self.actor, self.soul, **self.body(Observation)), 201)


class ProposalList(AgentView):
    serializer_class = Proposal

    @extend_schema(parameters=[ProposalQuery], responses=Proposal(many=True))
    def get(self, request: Request) -> Response:
        """Every proposal, newest first."""
        rows = (
            proposals.listing(self.actor, self.soul).select_related("base").defer("content", "base__content")
        )
        status = self.query(ProposalQuery).get("status")
        return self.answer_page(
            (rows.filter(status=status) if status else rows).prefetch_related("observations")
        )

    @extend_schema(request=NewProposal, responses={201: Proposal})
    def post(self, request: Request) -> Response:
        """Ask a person to change a file. Give one of `content`, `append`, and `replace` with `with`."""
        body = self.body(NewProposal)
        edit = passages.Edit(*(body.pop(name) for name in ("content", "replace", "with", "append")))
        return self.answer(passages.propose(self.actor, self.soul, edit=edit, **body), 201)


class ProposalDetail(AgentView):
    serializer_class = WholeProposal

    def get(self, request: Request, id: int) -> Response:
        """One proposal, with its text."""
        return self.answer(proposals.get(self.actor, self.soul, id))


class ProposalWithdrawal(AgentView):
    serializer_class = Proposal

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Take back a pending proposal."""
        return self.answer(proposals.withdraw(self.actor, self.soul, id))
