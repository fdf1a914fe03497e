from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, Moment, PageQuery, Text
from memory import models, reminders


class Reminder(serializers.Serializer[models.Reminder]):
    id = Id()
    text = serializers.CharField()
    due_at = Moment()
    by_owner = serializers.BooleanField()
    completed_at = Moment(allow_null=True)


class ReminderQuery(PageQuery):
    status = serializers.ChoiceField(
        ["waiting", "due", "completed"],
        required=False,
        help_text="`waiting` is all that are not completed, and `due` those of them due by today.",
        error_messages={"invalid_choice": "Choose waiting, due or completed."},
    )


class NewReminder(serializers.Serializer[Any]):
    text = Text(models.Reminder.TEXT_CHARS)
    due_at = Moment(default=None, allow_null=True, help_text="Left out, it is due at once.")


class ReminderList(AgentView):
    serializer_class = Reminder

    @extend_schema(parameters=[ReminderQuery], responses=Reminder(many=True))
    def get(self, request: Request) -> Response:
        """Every reminder, oldest first."""
        rows = {
            None: reminders.list_reminders,
            "waiting": reminders.list_open,
            "due": reminders.list_due,
            "completed": reminders.list_completed,
        }[self.query(ReminderQuery).get("status")]
        return self.answer_page(rows(self.actor, self.soul))

    @extend_schema(request=NewReminder, responses={201: Reminder})
    def post(self, request: Request) -> Response:
        """Set a reminder. It is in working memory from its day until it is completed."""
        return self.answer(reminders.add(self.actor, self.soul, **self.body(NewReminder)), 201)


class ReminderCompletion(AgentView):
    serializer_class = Reminder

    @extend_schema(request=None)
    def post(self, request: Request, id: int) -> Response:
        """Complete a reminder. Doing it again changes nothing."""
        return self.answer(reminders.complete(self.actor, self.soul, id))
