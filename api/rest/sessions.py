from typing import Any

from django.urls import path
from drf_spectacular.utils import (
    OpenApiResponse,
    PolymorphicProxySerializer,
    extend_schema,
    extend_schema_field,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import remove_query_param, replace_query_param

from api.rest import reminders
from api.rest.base import AgentView
from api.rest.formats import Id, Moment, OptionalText, PageQuery, Text
from identity.errors import Invalid, Refusal
from identity.limits import MAX_NOTE_BYTES
from memory import models
from memory.extraction import facts
from memory.memories import memories
from memory.sessions import messages, projects, sessions
from transfer import connected_tools

NAME_CHARS = models.Session.NAME_CHARS


class Session(serializers.Serializer[models.Session]):
    id = Id()
    key = serializers.CharField()
    project = serializers.CharField()
    tool = serializers.SerializerMethodField(help_text="The platform that it came from, `chat`, or empty.")
    title = serializers.CharField(help_text="An imported conversation's, or empty.")
    imported = serializers.BooleanField(help_text="It came from a history, and has not been resumed.")
    status = serializers.CharField(help_text="`open` or `closed`.")
    summary = serializers.CharField()
    precis = serializers.CharField()
    summary_by = serializers.CharField(help_text="`agent`, `model`, `extract`, or empty.")
    handoff = serializers.CharField()
    pending = serializers.BooleanField(help_text="Its messages are waiting to be read for facts.")
    extracted_by = serializers.CharField(help_text="`model` once the `batch` route has read it for facts.")
    route_error = serializers.CharField(help_text="Why the `batch` route gave no facts or no summary.")
    created_at = Moment()
    active_at = Moment()
    closed_at = Moment(allow_null=True)

    def get_tool(self, session: models.Session) -> str:
        return connected_tools.find_tool(session)


class RefusedItem(serializers.Serializer[Any]):
    index = serializers.IntegerField(help_text="Its place in its list, from 0.")
    code = serializers.CharField()
    message = serializers.CharField()


class ClosedSession(Session):
    refused_goals = serializers.SerializerMethodField()
    refused_facts = serializers.SerializerMethodField()

    @extend_schema_field(RefusedItem(many=True))
    def get_refused_goals(self, session: models.Session) -> list[dict[str, Any]]:
        return _list_refusals(self.context["refused"].goals)

    @extend_schema_field(RefusedItem(many=True))
    def get_refused_facts(self, session: models.Session) -> list[dict[str, Any]]:
        return _list_refusals(self.context["refused"].facts)


def _list_refusals(refused: dict[int, Refusal]) -> list[dict[str, Any]]:
    return [
        {"index": index, "code": why.code, "message": why.message} for index, why in sorted(refused.items())
    ]


class Message(serializers.Serializer[models.Message]):
    id = Id()
    role = serializers.CharField()
    text = serializers.CharField()
    key = serializers.CharField()
    occurred_at = Moment()


class AddedMessage(serializers.Serializer[Any]):
    id = Id()
    memories = serializers.ListField(child=Id(), help_text="What it asked to have remembered, now stored.")


class AddedMessages(serializers.Serializer[Any]):
    results = AddedMessage(many=True)
    next = serializers.CharField(allow_null=True)


class MessageQuery(PageQuery):
    around = Id(required=False, help_text="A message's id. The page then has it in the middle.")


class SessionQuery(PageQuery):
    key = Text(required=False)
    project = Text(required=False)


class NewSession(serializers.Serializer[Any]):
    key = OptionalText(NAME_CHARS, help_text="The same key gives the same session.")
    project = OptionalText(NAME_CHARS, help_text="Handoffs are kept by project.")


class NewMessage(serializers.Serializer[Any]):
    role = serializers.ChoiceField(
        models.Message.Role.values,
        error_messages={"invalid_choice": "Choose user, assistant, system or tool."},
    )
    text = Text(sessions.MESSAGE_BYTES)
    key = OptionalText(NAME_CHARS, help_text="A message with a key that the session has is not stored again.")
    occurred_at = Moment(default=None, allow_null=True, help_text="When it was said, if that is not now.")


class Notes(serializers.Serializer[Any]):
    summary = OptionalText(MAX_NOTE_BYTES)
    precis = OptionalText(
        models.Session.PRECIS_CHARS, help_text="The summary in one line. Left out, it is the first sentence."
    )
    handoff = OptionalText(MAX_NOTE_BYTES)


class GoalUpdate(serializers.Serializer[Any]):
    id = Id(default=None, allow_null=True, help_text="Left out, it is the goal of that title, or a new one.")
    title = Text(default=None, allow_null=True)
    next_step = Text(default=None, allow_null=True, allow_blank=True)
    status = Text(default=None, allow_null=True, help_text="`active`, `deferred` or `done`.")


@extend_schema_field(GoalUpdate(many=True))
class GoalUpdates(serializers.Field[Any, Any, Any, Any]):
    """Turns each malformed update into a refusal. A `ListField` would fail the whole close instead."""

    def to_internal_value(self, data: Any) -> list[sessions.GoalUpdate | Refusal]:
        given = data if isinstance(data, list) else [data]
        # Keep one item past the limit, so that the service reports the excess.
        return [self._read(GoalUpdate(data=item)) for item in given[: sessions.MAX_GOAL_UPDATES + 1]]

    def _read(self, given: GoalUpdate) -> sessions.GoalUpdate | Refusal:
        if given.is_valid():
            return sessions.GoalUpdate(**given.validated_data)
        faulty = ", ".join(name for name in given.errors if name in given.fields) or "This update"
        return Invalid(
            f'{faulty} cannot be read. Send {{"id", "title", "next_step", "status"}}, each as text.'
        )


class OfferedFact(serializers.Serializer[Any]):
    text = Text(memories.MAX_TEXT_BYTES)
    quote = OptionalText(help_text="The user's words that it rests on, from one message of this session.")
    supersedes = Id(default=None, allow_null=True, help_text="A memory that this makes out of date.")


@extend_schema_field(OfferedFact(many=True))
class OfferedFacts(serializers.Field[Any, Any, Any, Any]):
    """Turns each malformed fact into a refusal, as `GoalUpdates` does."""

    def to_internal_value(self, data: Any) -> list[facts.Offered | Refusal]:
        given = data if isinstance(data, list) else [data]
        return [self._read(item) for item in given[: facts.MAX_FACTS_PER_CLOSE + 1]]

    def _read(self, item: object) -> facts.Offered | Refusal:
        if isinstance(item, dict) and item.get("supersedes") == "":
            item = {**item, "supersedes": None}
        given = OfferedFact(data=item)
        if given.is_valid():
            return facts.Offered(**given.validated_data)
        faulty = ", ".join(name for name in given.errors if name in given.fields) or "This fact"
        return Invalid(f'{faulty} cannot be read. Send {{"text", "quote", "supersedes"}}, each as text.')


class Closing(Notes):
    goals = GoalUpdates(default=None, allow_null=True)
    facts = OfferedFacts(default=None, allow_null=True)


class SessionList(AgentView):
    serializer_class = Session

    @extend_schema(parameters=[SessionQuery], responses=Session(many=True))
    def get(self, request: Request) -> Response:
        """Every session, newest first."""
        query = self.query(SessionQuery)
        rows = sessions.list_sessions(self.actor, self.soul)
        if "key" in query:
            rows = rows.filter(key=query["key"])
        if "project" in query:
            rows = rows.filter(projects.build_filter(query["project"]))
        return self.answer_page(rows)

    @extend_schema(request=NewSession, responses={200: Session, 201: Session})
    def post(self, request: Request) -> Response:
        """Open a session, or get the one that has this key."""
        session, new = sessions.start(self.actor, self.soul, **self.body(NewSession))
        return self.answer(session, 201 if new else 200)


class SessionDetail(AgentView):
    serializer_class = Session

    def get(self, request: Request, id: int) -> Response:
        """One session, with its whole summary and handoff."""
        return self.answer(sessions.get(self.actor, self.soul, id))

    @extend_schema(request=Notes)
    def patch(self, request: Request, id: int) -> Response:
        """Save a summary or a handoff, at any time. They are in the next bootstrap."""
        return self.answer(sessions.save_notes(self.actor, self.soul, id, **self.body(Notes)))


class MessageList(AgentView):
    serializer_class = Message
    prepares = True

    @extend_schema(parameters=[MessageQuery], responses=Message(many=True))
    def get(self, request: Request, id: int) -> Response:
        """A session's messages, in order. With `around`, 11 of them unless `limit` is given."""
        query, rows = self.query(MessageQuery), messages.list_messages(self.actor, self.soul, id)
        if "around" not in query:
            return self.answer_page(rows)
        count = query["limit"] if "limit" in request.query_params else messages.DEFAULT_AROUND_COUNT
        found = list(messages.list_around(rows, query["around"], count)[: count + 1])
        page, url = found[:count], remove_query_param(request.build_absolute_uri(), "around")
        next_url = replace_query_param(url, "after", page[-1].pk) if len(found) > count else None
        return Response({"results": [Message(each).data for each in page], "next": next_url})

    @extend_schema(
        request=PolymorphicProxySerializer(
            "NewMessages", [NewMessage, NewMessage(many=True)], None, many=False
        ),
        responses={
            201: OpenApiResponse(PolymorphicProxySerializer("Added", [AddedMessage, AddedMessages], None))
        },
    )
    def post(self, request: Request, id: int) -> Response:
        """Add a message, or a list of up to 1,000, all or none. A closed session opens again.

        A user's "remember this" is stored at once.
        """
        if not isinstance(request.data, list):
            added = sessions.add_message(self.actor, self.soul, id, **self.body(NewMessage))
            return Response(AddedMessage(_describe_added(*added)).data, 201)
        messages.require_one_batch(request.data)
        given = NewMessage(data=request.data, many=True)
        given.is_valid(raise_exception=True)
        new = [messages.NewMessage(**message) for message in given.validated_data]
        results = [_describe_added(*added) for added in messages.add_all(self.actor, self.soul, id, new)]
        return Response(AddedMessages({"results": results, "next": None}).data, 201)


def _describe_added(message: models.Message, remembered: list[models.Memory]) -> dict[str, Any]:
    return {"id": message.pk, "memories": [memory.pk for memory in remembered]}


class SessionClosing(AgentView):
    serializer_class = ClosedSession
    prepares = True

    @extend_schema(request=Closing)
    def post(self, request: Request, id: int) -> Response:
        """Close a session. A refused goal update or fact is listed in the answer, and undoes nothing else."""
        body = self.body(Closing)
        updates, offered = body.pop("goals") or [], body.pop("facts") or []
        session, refused = sessions.close(
            self.actor, self.soul, id, goal_updates=updates, offered_facts=offered, **body
        )
        return Response(ClosedSession(session, context={"refused": refused}).data)


urlpatterns = [
    path("sessions", SessionList.as_view(), name="sessions"),
    path("sessions/<int:id>", SessionDetail.as_view(), name="session"),
    path("sessions/<int:id>/messages", MessageList.as_view(), name="messages"),
    path("sessions/<int:id>/close", SessionClosing.as_view(), name="close"),
    path("reminders", reminders.ReminderList.as_view(), name="reminders"),
    path("reminders/<int:id>/complete", reminders.ReminderCompletion.as_view(), name="complete"),
]
