"""Small exports in ChatGPT's and mem0's formats, for the tests of what happens after reading."""

import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

MARCH = datetime(2023, 3, 14, 9, 30, tzinfo=UTC)


def conversation(name, *texts, title=None, start=MARCH):
    """The person and the assistant take turns, a minute apart."""
    mapping = {"0": {"id": "0", "parent": None, "children": [], "message": None}}
    last = "0"
    for number, text in enumerate(texts):
        node = f"{name}-{number}"
        message = {
            "id": node,
            "author": {"role": "assistant" if number % 2 else "user"},
            "create_time": (start + timedelta(minutes=number)).timestamp(),
            "content": {"content_type": "text", "parts": [text]},
        }
        mapping[last]["children"].append(node)
        mapping[node] = {"id": node, "parent": last, "children": [], "message": message}
        last = node
    return {
        "conversation_id": name,
        "title": name.capitalize() if title is None else title,
        "create_time": start.timestamp(),
        "current_node": last,
        "mapping": mapping,
    }


def record(name, text, day="2024-05-06"):
    return {"id": name, "memory": text, "created_at": f"{day}T10:00:00Z", "user_id": "olive"}


def zip_export(*conversations):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("conversations.json", json.dumps(conversations))
    return content.getvalue()


BEES = ("Which hive should I requeen first?", "Requeen the eastern hive, since its queen is three years old.")
BREAD = ("How long does rye sourdough proof?", "About twelve hours in a cool kitchen.")
