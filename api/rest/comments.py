from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, PageQuery, Text
from identity.limits import MAX_NOTE_BYTES
from identity.models import comments as models
from identity.proposals import comments


class Comment(serializers.Serializer[models.Comment]):
    id = Id(read_only=True)
    text = Text(MAX_NOTE_BYTES)
    author = serializers.CharField(read_only=True)
    by_agent = serializers.BooleanField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class CommentList(AgentView):
    serializer_class = Comment

    @extend_schema(parameters=[PageQuery], responses=Comment(many=True))
    def get(self, request: Request, id: int) -> Response:
        """What you and the reviewers have said about a proposal, oldest first."""
        return self.answer_page(comments.list_comments(self.actor, self.soul, id))

    @extend_schema(responses={201: Comment})
    def post(self, request: Request, id: int) -> Response:
        """Answer a reviewer, or add to a pending proposal's reason."""
        return self.answer(comments.add_by_agent(self.actor, self.soul, id, **self.body(Comment)), 201)


urlpatterns = [path("proposals/<int:id>/comments", CommentList.as_view(), name="comments")]
