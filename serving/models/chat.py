import json

from django.db import models

from identity.models import Owned, Proposal
from memory.models import Message
from serving.models.turns import Turn


class Reply(Owned):
    """The state of the chat's reply to one turn, stored so that any process can show or stop the reply."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    turn = models.OneToOneField(Turn, models.CASCADE, related_name="chat_reply")
    state = models.CharField(max_length=8, choices=State, default=State.RUNNING)
    attempt = models.PositiveIntegerField(
        default=1, help_text="A writer of an earlier one may store nothing."
    )
    version = models.PositiveIntegerField(default=0, help_text="Advances with all but the draft.")
    draft = models.TextField(blank=True, help_text="The words that are arriving, until they are a message.")
    reason = models.TextField(blank=True, help_text="Why it ended before the model did.")
    left_out = models.PositiveIntegerField(
        default=0, help_text="Earlier messages that the model was not sent."
    )
    without_tools = models.BooleanField(default=False)
    tokens = models.PositiveBigIntegerField(default=0)
    estimated = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "replies"
        indexes = [models.Index(fields=["turn"], condition=models.Q(state="running"), name="running_replies")]

    def __str__(self) -> str:
        return f"Reply to turn {self.turn_id}"

    @property
    def running(self) -> bool:
        return self.state == self.State.RUNNING

    @property
    def broken_off(self) -> bool:
        return self.state in (self.State.STOPPED, self.State.FAILED)


class Step(Owned):
    """Something that the model said, or a tool that it called, with the result."""

    TOOL_CHARS = 100

    reply = models.ForeignKey(Reply, models.CASCADE, related_name="steps")
    round = models.PositiveIntegerField(help_text="The steps of one answer of the model's share it.")
    message = models.OneToOneField(Message, models.CASCADE, null=True, related_name="chat_step")
    tool = models.CharField(max_length=TOOL_CHARS, blank=True)
    call_id = models.TextField(blank=True)
    arguments = models.TextField(blank=True)
    result = models.TextField(blank=True)
    failed = models.BooleanField(default=False, help_text="The tool refused, or the words were broken off.")
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.tool or f"Message {self.message_id}"

    @property
    def shown_arguments(self) -> str:
        return _indent_json(self.arguments)

    @property
    def shown_result(self) -> str:
        return _indent_json(self.result)


def _indent_json(text: str) -> str:
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        return text
