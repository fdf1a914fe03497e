"""Read a conversation, or the memory, of a Claude.ai export."""

import re
from collections.abc import Iterator

from textlib import frontmatter
from textlib.control_characters import make_storable
from transfer.history.conversations import Item, Record
from transfer.history.readers.assembly import Header, Said, build_conversation, follow_branch, hash_text
from transfer.history.readers.fields import (
    Fields,
    get_id,
    get_object,
    get_string,
    join_text,
    list_objects,
    read_time,
)

SOURCE = "claude-ai"
KEYS = ("chat_messages", "conversations_memory", "project_memories", "memory_files")
_HEADING = re.compile(r"^(?:#+ .*|\*{1,2}[^*\n]+\*{1,2}|-{3,})[ \t]*$", re.MULTILINE)
_NEXT_MEMORY = re.compile(r"\n\n|^[-*] ", re.MULTILINE)


def recognises(item: Fields) -> bool:
    has_memory_files = "memory_files" in item and "account_uuid" in item
    return has_memory_files or any(key in item for key in KEYS if key != "memory_files")


def read(item: Fields) -> Iterator[Item]:
    if "chat_messages" not in item:
        yield from _read_memories(item)
        return
    project = get_string(get_object(item.get("project")).get("name"))
    header = Header(
        SOURCE, get_id(item.get("uuid")), get_string(item.get("name")), project, item.get("created_at")
    )
    if isinstance(item["chat_messages"], list):
        yield build_conversation(header, _read_messages(_keep_branch(item)))
    else:
        yield header.skip("Its messages are missing.")


def _keep_branch(item: Fields) -> list[Fields]:
    """An export lists every edit and retry. Older ones name no parents, and are kept whole."""
    messages = list_objects(item["chat_messages"])
    by_id = {get_id(message.get("uuid")): message for message in messages}
    parents = {key: get_id(message.get("parent_message_uuid")) for key, message in by_id.items()}
    if len(by_id) < len(messages) or not any(parent and parent in by_id for parent in parents.values()):
        return messages
    root, previous = next(iter(parents.values())), ""
    for key, parent in parents.items():
        # A message from before parents were recorded, or after a lost one, follows the one listed before it.
        if not parent or (parent not in by_id and parent != root):
            parents[key] = previous
        previous = key
    current = get_id(item.get("current_leaf_message_uuid"))
    return [
        by_id[key] for key in follow_branch(parents, current if current and current in by_id else previous)
    ]


def _read_messages(messages: list[Fields]) -> Iterator[Said]:
    for message in messages:
        if message.get("sender") not in ("human", "assistant"):
            continue
        # `text` has the thinking too, and a notice in place of each tool call.
        text = join_text(message.get("content") or message.get("text"), "\n\n")
        key, time = get_id(message.get("uuid")), message.get("created_at")
        if message["sender"] == "human":
            yield Said(key, "user", text or get_string(message.get("text")), time)
        else:
            yield Said(key, "assistant", text, time)


def _read_memories(item: Fields) -> Iterator[Record]:
    """Yield a record for each paragraph or list item of what Claude remembered."""
    summaries = [item.get("conversations_memory"), *get_object(item.get("project_memories")).values()]
    for file in [*({"content": text} for text in summaries), *list_objects(item.get("memory_files"))]:
        body = frontmatter.parse(make_storable(get_string(file.get("content")))).body
        time = read_time(file.get("updated_at"))
        for text in filter(None, map(str.strip, _NEXT_MEMORY.split(_HEADING.sub("", body)))):
            yield Record(SOURCE, hash_text(text), text, time, time)
