"""Summarise a session in a few sentences and in one line: with an LLM, or by quoting its messages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from identity import masking
from identity.models import Soul
from inference.llm.structured_output import Ask
from memory.forgetting import marks
from memory.models import Message, Session
from memory.sessions import passage_splitting
from textlib import sentences

MAX_LLM_SUMMARY_CHARS = 1500
MAX_QUOTE_CHARS = 140
MAX_MESSAGE_CHARS = 6000
# How many messages at each end of a session are searched for a sentence to quote.
END_MESSAGES = 5


@dataclass(frozen=True)
class Summary:
    text: str
    author: Session.Author
    precis: str = ""
    """The one-line form. It defaults to the first sentence of `text`."""


def set_summary(session: Session, summary: Summary, moment: datetime) -> bool:
    """Set a session's summary, unsaved, and return whether that changes it."""
    opening = sentences.split(" ".join(summary.text.split()))[0]
    new = (summary.text, sentences.shorten(summary.precis or opening, Session.PRECIS_CHARS), summary.author)
    if new == (session.summary, session.precis, session.summary_by):
        return False
    session.summary, session.precis, session.summary_by = new
    session.summary_at = moment
    return True


def build_extract(session: Session) -> Summary | None:
    """Build a summary that quotes a sentence from each end of the conversation.

    Return None if nobody spoke.
    """
    user_messages = session.messages.filter(role=Message.Role.USER)
    replies = session.messages.filter(role=Message.Role.ASSISTANT)
    count = user_messages.count() + replies.count()
    if not count:
        return None
    ends = (user_messages, user_messages.reverse(), replies.reverse())
    first, last, reply = (_pick_quote(end[:END_MESSAGES]) for end in ends)
    lines = [
        f"I had a conversation of {count:,} message{'s' * (count != 1)}.",
        first and f"Near its start I was told: “{first}”",
        last != first and last and f"Near its end: “{last}”",
        # With both speakers quoted, the extract of a short session would be its transcript.
        reply and (count > END_MESSAGES or not first) and f"One of my last replies: “{reply}”",
    ]
    opening = first or reply
    return Summary(
        " ".join(line for line in lines if line), Session.Author.EXTRACT, opening and f"“{opening}”"
    )


def refresh_extract(session: Session) -> None:
    """Rebuild the extract after messages changed.

    It keeps its timestamp, and so its order among summaries.
    """
    summary = build_extract(session)
    if summary:
        set_summary(session, summary, session.summary_at or session.active_at)
    else:
        session.summary = session.precis = session.summary_by = ""
        session.summary_at = None
    session.save(update_fields=["summary", "precis", "summary_by", "summary_at"])


def _pick_quote(messages: Iterable[Message]) -> str:
    """Return the first sentence that is longer than a greeting or a thank-you, or else the longest."""
    texts = (marks.ANY.sub("\n", passage_splitting.remove_injected(message.text)) for message in messages)
    said = [sentence for text in texts for sentence in sentences.list_typed(text[:MAX_MESSAGE_CHARS])]
    substantial = (sentence for sentence in said if len(sentence.encode()) >= 24)
    return sentences.shorten(next(substantial, max(said, key=len, default="")), MAX_QUOTE_CHARS)


class _Answer(BaseModel):
    summary: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LLM_SUMMARY_CHARS)
    ]
    precis: str = ""


def summarise_with_llm(ask: Ask, soul: Soul, earlier: str, messages: Sequence[Message]) -> Summary | None:
    """Extend the summary of a session's earlier part to cover `messages`."""
    spoken = [
        {"role": message.role, "text": _abridge(message.text)}
        for message in messages
        if message.role in Message.SPEAKERS and not marks.is_all_marks(message.text)
    ]
    if not spoken:
        return None
    answer = ask("summary", {"summary_so_far": earlier, "messages": spoken}, _Answer)
    return Summary(
        masking.mask(soul, answer.summary), Session.Author.MODEL, masking.mask(soul, answer.precis)
    )


def _abridge(text: str) -> str:
    if len(text) <= MAX_MESSAGE_CHARS:
        return text
    half = MAX_MESSAGE_CHARS // 2
    return f"{text[:half]}\n[{len(text) - MAX_MESSAGE_CHARS:,} characters left out]\n{text[-half:]}"
