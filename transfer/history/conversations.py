"""What the readers of histories yield. Times are in UTC, and text can be stored in any database."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Role = Literal["user", "assistant"]

# The tools with hooks have their platform's slug.
SOURCE_NAMES = {
    "chatgpt": "ChatGPT",
    "claude-ai": "Claude.ai",
    "claude-code": "Claude Code",
    "codex": "Codex",
    "openclaw": "OpenClaw",
    "mem0": "mem0",
}
MAX_ID_LENGTH = 100
MAX_TITLE_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Message:
    # Unique in its conversation, and the same in a later export.
    id: str
    role: Role
    text: str
    # A message without a time has that of its neighbour, or of the conversation.
    time: datetime


@dataclass(frozen=True, slots=True)
class Conversation:
    source: str
    # For a tool with hooks, this is the session id that the hooks are given.
    id: str
    # The start of the first message, if the source has no title.
    title: str
    # The folder that a coding agent ran in, as its machine writes it; or a project's name; or "".
    project: str
    started_at: datetime
    ended_at: datetime
    # In the order they were said. At least one is the person's.
    messages: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """A memory that another tool kept."""

    source: str
    id: str
    text: str
    created_at: datetime | None
    updated_at: datetime | None
    user_id: str = ""
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Skipped:
    # "" if the format is unknown.
    source: str
    # The conversation's title or id, or the file's name.
    name: str
    # A sentence for the owner.
    reason: str
    # False for what is left out by design, such as a scheduled run or a group chat.
    damaged: bool = True


Item = Conversation | Record | Skipped
