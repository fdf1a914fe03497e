from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from identity.souls import first_meeting
from presets import first_meeting as meeting


class FirstMeeting(serializers.Serializer[Any]):
    open = serializers.BooleanField(help_text="The invitation has been neither decided nor dismissed.")
    brief = serializers.CharField(
        help_text="What to ask, what to write and how to send it. Empty once it is over."
    )


class MeetingDetail(AgentView):
    serializer_class = FirstMeeting

    def get(self, request: Request) -> Response:
        """The brief for a new soul's first meeting with its owner."""
        brief = meeting.write_brief(self.actor, self.soul, over_rest=True)
        return self.answer({"open": bool(brief), "brief": brief})


class MeetingDismissal(AgentView):
    serializer_class = FirstMeeting

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """End the invitation, because the owner wants no first meeting."""
        first_meeting.dismiss(self.actor, self.soul)
        return self.answer({"open": False, "brief": ""})


urlpatterns = [
    path("first-meeting", MeetingDetail.as_view(), name="first-meeting"),
    path("first-meeting/dismiss", MeetingDismissal.as_view(), name="first-meeting-dismiss"),
]
