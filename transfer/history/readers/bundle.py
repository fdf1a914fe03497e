"""Write and read the file in which `connect` hands over a tool's conversations.

Unlike the logs, it has only what was said: no tool's output, and none of the keys in OpenClaw's database.
"""

import json
from collections.abc import Iterator

from transfer.history.conversations import SOURCE_NAMES, Conversation, Item
from transfer.history.readers.assembly import Header, Said, build_conversation
from transfer.history.readers.fields import Fields, get_string, list_objects

VERSION = 1
KEY = "soulkeep_conversation"
KEYS = (KEY,)


def format_line(conversation: Conversation) -> str:
    fields = {
        KEY: VERSION,
        "source": conversation.source,
        "id": conversation.id,
        "title": conversation.title,
        "project": conversation.project,
        "started_at": conversation.started_at.isoformat(),
        "messages": [
            {"id": message.id, "role": message.role, "text": message.text, "time": message.time.isoformat()}
            for message in conversation.messages
        ],
    }
    return json.dumps(fields, ensure_ascii=False) + "\n"


def recognises(item: Fields) -> bool:
    return KEY in item


def read(item: Fields) -> Iterator[Item]:
    source, key, title, project = (
        get_string(item.get(name)) for name in ("source", "id", "title", "project")
    )
    if item[KEY] != VERSION or source not in SOURCE_NAMES:
        yield Header("", key, title).skip("A newer Soulkeep wrote it. Upgrade this one.")
        return
    said = (
        Said(get_string(each.get("id")), each["role"], get_string(each.get("text")), each.get("time"))
        for each in list_objects(item.get("messages"))
        if each.get("role") in ("user", "assistant")
    )
    yield build_conversation(Header(source, key, title, project, item.get("started_at")), said)
