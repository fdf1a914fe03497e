from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Id, PageQuery, Text, require_any_of
from identity import models
from identity.souls import goals

STATUSES = models.Goal.Status.choices


class Goal(serializers.Serializer[models.Goal]):
    id = Id()
    title = serializers.CharField()
    status = serializers.ChoiceField(STATUSES)
    next_step = serializers.CharField()
    updated_at = serializers.DateTimeField()


class GoalQuery(PageQuery):
    status = serializers.ChoiceField(STATUSES, required=False)


class NewGoal(serializers.Serializer[Any]):
    title = Text(models.Goal.TITLE_CHARS)
    next_step = Text(models.Goal.NEXT_STEP_CHARS, required=False, allow_blank=True, allow_null=True)
    status = serializers.ChoiceField(
        STATUSES, required=False, error_messages={"invalid_choice": "Choose active, deferred or done."}
    )

    def validate_next_step(self, value: str | None) -> str:
        return value or ""


class GoalChange(NewGoal):
    schema_rules = require_any_of("title", "next_step", "status")

    title = Text(models.Goal.TITLE_CHARS, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs:
            raise serializers.ValidationError("Send at least one of title, next_step and status.")
        return attrs


class GoalList(AgentView):
    serializer_class = Goal

    @extend_schema(parameters=[GoalQuery], responses=Goal(many=True))
    def get(self, request: Request) -> Response:
        """Every goal, oldest first."""
        rows = goals.list_goals(self.actor, self.soul)
        status = self.query(GoalQuery).get("status")
        return self.answer_page(rows.filter(status=status) if status else rows)

    @extend_schema(request=NewGoal, responses={201: Goal})
    def post(self, request: Request) -> Response:
        """Add a goal."""
        return self.answer(goals.add(self.actor, self.soul, **self.body(NewGoal)), 201)


class GoalDetail(AgentView):
    serializer_class = Goal

    def get(self, request: Request, id: int) -> Response:
        """One goal."""
        return self.answer(goals.get(self.actor, self.soul, id))

    @extend_schema(request=GoalChange)
    def patch(self, request: Request, id: int) -> Response:
        """Change a goal's title, next step or status."""
        return self.answer(goals.update(self.actor, self.soul, id, **self.body(GoalChange)))
