"""Build the chat model's prompt from stored rows alone, so that a retry works like a continuation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, repeat

from django.db.models import Q
from django.template.loader import render_to_string

from api.mcp.tools.base import STORED_DATA_NOTE
from chat import transcript
from identity.actors import Actor
from inference.llm.response import Answer, Message, ToolCall
from memory import models
from memory.forgetting import hiding
from serving import turns
from serving.bootstrap import bootstrap, sections
from serving.interfaces import Interface
from serving.models import Step, Turn

HISTORY_CHARS = 24_000
HISTORY_ENTRIES = 100
EARLIER_RESULT_CHARS = 600
_WORKING_MEMORY = re.compile('^<section name="working-memory">', re.MULTILINE)


@dataclass
class Prompt:
    bootstrap: str
    context: str
    message: str
    history: list[transcript.TranscriptEntry]
    """Oldest first."""
    left_out: int

    def shorten(self, chars: int) -> None:
        """Keep the latest history entries that fit in `chars`, starting at a user message."""
        sizes = [_count_chars(entry) for entry in self.history]
        while self.history and (sum(sizes) > chars or not self.history[0].is_users):
            sizes.pop(0)
            self.left_out += 1 + sum(bool(step.message_id) for step in self.history.pop(0).steps)

    def halve(self) -> None:
        self.shorten(sum(map(_count_chars, self.history)) // 2)

    def copy(self) -> "Prompt":
        return replace(self, history=list(self.history))

    def messages(
        self, steps: Sequence[Step], *, tools: bool, answers: Mapping[int, Answer] | None = None
    ) -> list[Message]:
        """Build the messages of one LLM request.

        `answers` holds the model's raw answers by round. They carry data that the provider needs back and
        that is not stored, such as reasoning.
        """
        frame = sections.build_section("chat", render_to_string("prompts/chat.md", {"tools": tools})).text
        gap = f"Not shown: {self.left_out:,} earlier messages of this conversation."
        # Sent with the message, so that the system prompt stays the same and the provider can cache it.
        data = (sections.build_section("history", gap).text if self.left_out else "") + self.context
        return _merge_same_role(
            [
                {"role": "system", "content": self.bootstrap + frame},
                *(message for entry in self.history for message in _format_history_entry(entry, tools)),
                {"role": "user", "content": data + self.message},
                # Interrupted text is left out, so that the model writes it again.
                *_format_steps(
                    [step for step in steps if not (step.message_id and step.failed)], tools, answers=answers
                ),
            ]
        )


def prepare(actor: Actor, turn: Turn) -> Prompt:
    built = bootstrap.build(actor, turn.soul, project=turn.session.project, interface=Interface.CHAT)
    # The bootstrap is as fresh as the turn, and has working memory already.
    context = _WORKING_MEMORY.split(turns.format_context(actor, turn.soul, turn, Interface.CHAT))[0]

    before = Q(created_at__lt=turn.created_at) & ~Q(pk=turn.message_id)
    latest = transcript.list_newest_first(turn.session_id).filter(before)[:HISTORY_ENTRIES]
    history = transcript.load_entries(latest)[::-1]
    total = turn.session.messages.filter(before).exclude(chat_step__reply__turn=turn).count()
    read = sum(1 + sum(bool(step.message_id) for step in entry.steps) for entry in history)
    # A message that is off the record is still answered. Later turns no longer have it.
    message = models.Message.objects.get(pk=turn.message_id)
    hiding.reveal([message])
    prompt = Prompt(built.prompt, context, message.text, history, max(total - read, 0))
    prompt.shorten(HISTORY_CHARS)
    return prompt


def _count_chars(entry: transcript.TranscriptEntry) -> int:
    return sum(len(str(message)) for message in _format_history_entry(entry, tools=True))


def _format_history_entry(entry: transcript.TranscriptEntry, tools: bool) -> Iterator[Message]:
    role, text = entry.message.role, entry.message.text
    if role in models.Message.SPEAKERS:
        yield {"role": role, "content": text}
    else:
        # A message of another role, from a session that began on another platform.
        yield {
            "role": "user",
            "content": sections.build_section(f"{role}-message", _quote_as_data(text)).text,
        }
    yield from _format_steps(entry.steps, tools, EARLIER_RESULT_CHARS)


def _format_steps(
    steps: Sequence[Step],
    tools: bool,
    result_chars: int | None = None,
    answers: Mapping[int, Answer] | None = None,
) -> Iterator[Message]:
    for round, group in groupby(steps, key=lambda step: step.round):
        answer = list(group)
        text = "".join(step.message.text for step in answer if step.message)
        called = [step for step in answer if not step.message_id]
        original = (answers or {}).get(round, Answer(""))
        extras = chain((call.extra_content for call in original.calls), repeat(None))
        calls = [ToolCall(step.call_id, step.tool, step.arguments, next(extras)) for step in called]
        results = [_quote_as_data(_truncate(step.result, result_chars)) for step in called]
        if tools:
            yield Answer(text, tuple(calls), reasoning=original.reasoning).message()
            yield from (call.result(result) for call, result in zip(calls, results, strict=True))
            continue
        if text:
            yield Answer(text).message()
        for call, result in zip(calls, results, strict=True):
            report = f"You called:\n{sections.quote_lines(f'{call.name} {call.arguments}')}\n{result}"
            yield {"role": "user", "content": sections.build_section("tool-result", report).text}


def _truncate(result: str, chars: int | None) -> str:
    if chars is None or len(result) <= chars:
        return result
    return f"{result[:chars]}… (Shortened, since it is from an earlier reply.)"


def _quote_as_data(text: str) -> str:
    return f"{STORED_DATA_NOTE}\n{sections.quote_lines(text)}"


def _merge_same_role(messages: list[Message]) -> list[Message]:
    """Merge consecutive messages of one role, which many local models' chat templates refuse."""
    joined: list[Message] = []
    for message in messages:
        if joined and message["role"] == joined[-1]["role"] != "tool":
            message = message | {"content": f"{joined.pop()['content']}\n\n{message['content']}".strip()}
        joined.append(message)
    return joined
