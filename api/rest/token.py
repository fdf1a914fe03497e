from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from identity.models import Token


class OwnToken(serializers.Serializer[Token]):
    name = serializers.CharField()
    soul = serializers.CharField(source="soul.slug")
    # DRF takes declared fields off the class, so this does not hide its attribute of the same name.
    read_only = serializers.BooleanField()  # type: ignore[assignment]


class TokenView(AgentView):
    serializer_class = OwnToken

    def get(self, request: Request) -> Response:
        """The caller's token: its name, its soul, and whether it is read-only."""
        return self.answer(self.actor.token)
