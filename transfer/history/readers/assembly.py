"""Turn what a reader found into a conversation or a record, by the rules that all formats share."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from textlib.control_characters import make_storable
from transfer.history.conversations import (
    MAX_ID_LENGTH,
    MAX_TITLE_LENGTH,
    Conversation,
    Message,
    Role,
    Skipped,
)
from transfer.history.readers.fields import read_time

MAX_CONVERSATION_CHARS = 20_000_000
NO_PERSON = "It has no words of yours: it is empty, a scheduled or piped run, or someone else's."
_UNTITLED_LENGTH = 80


class Unreadable(Exception):
    """The message is a clause that says why, such as "it is cut off"."""

    def explain(self) -> str:
        return f"It was not read, because {self}."


class Said(NamedTuple):
    id: str
    role: Literal["user", "assistant", "other"]
    """`other` is a prompt that is not the owner's. It is left out, with its replies."""
    text: str = ""
    time: object = None


class Header(NamedTuple):
    source: str
    id: str
    title: str = ""
    project: str = ""
    started: object = None

    def skip(self, reason: str, *, damaged: bool = True) -> Skipped:
        return Skipped(self.source, make_title(self.title or self.id) or "Untitled", reason, damaged)


class TextCounter:
    """Stops the reading of a log whose messages would not fit in memory."""

    def __init__(self) -> None:
        self._size = 0

    def count(self, *texts: str) -> None:
        # Each entry takes memory even if it has no text.
        self._size += 20 + sum(map(len, texts))
        if self._size > 2 * MAX_CONVERSATION_CHARS:
            raise Unreadable(f"it has more than {MAX_CONVERSATION_CHARS:,} characters of messages")


def follow_branch(parents: Mapping[str, str], last: str) -> list[str]:
    """List the ids from the first message to `last`. Stop at an unknown parent, or in a loop."""
    branch: dict[str, None] = {}
    while last in parents and last not in branch:
        branch[last] = None
        last = parents[last]
    return list(reversed(branch))


def build_conversation(header: Header, said: Iterable[Said]) -> Conversation | Skipped:
    said = list(said)
    if {each.role for each in said} == {"assistant"}:
        return header.skip("It has replies, but no prompt in a known format.")
    kept = list(_keep_owners_turns(said))
    first_prompt = next((each.text for each in kept if each.role == "user"), "")
    if not first_prompt:
        return header.skip(NO_PERSON, damaged=False)
    header = header._replace(title=make_title(header.title) or make_title(first_prompt, _UNTITLED_LENGTH))
    if sum(len(each.text) for each in kept) > MAX_CONVERSATION_CHARS:
        return header.skip(f"It has more than {MAX_CONVERSATION_CHARS:,} characters of messages.")
    started = read_time(header.started)
    first_time = next(filter(None, (read_time(each.time) for each in kept)), started)
    if not first_time:
        return header.skip("It has no date that can be read.")
    messages = tuple(_build_messages(kept, started or first_time))
    times = [message.time for message in messages]
    return Conversation(
        source=header.source,
        id=make_id(header.id) or hash_text(f"{times[0].isoformat()} {first_prompt}"),
        title=header.title,
        project=make_storable(header.project),
        started_at=min(started or first_time, *times),
        ended_at=max(times),
        messages=messages,
    )


def _keep_owners_turns(said: Iterable[Said]) -> Iterator[Said]:
    answers_owner = True
    for each in said:
        if each.role != "assistant":
            answers_owner = each.role == "user"
        if answers_owner and each.text.strip():
            yield each._replace(text=make_storable(each.text.strip()))


def _build_messages(kept: list[Said], time: datetime) -> Iterator[Message]:
    seen: Counter[str] = Counter()
    for each in kept:
        role: Role = "user" if each.role == "user" else "assistant"
        key = make_id(each.id) or hash_text(f"{role} {each.text}")
        seen[key] += 1
        time = read_time(each.time) or time
        yield Message(key if seen[key] == 1 else hash_text(f"{key} {seen[key]}"), role, each.text, time)


def make_id(text: str) -> str:
    return text if len(text) <= MAX_ID_LENGTH and text.isprintable() else hash_text(text)


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def make_title(text: str, limit: int = MAX_TITLE_LENGTH) -> str:
    line = " ".join(make_storable(text.lstrip()[: 10 * limit]).split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
