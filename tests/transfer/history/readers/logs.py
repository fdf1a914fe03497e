"""Small histories in each format."""

import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

from transfer.history import sources
from transfer.history.conversations import Conversation, Skipped

SECONDS = 1_772_357_400
TIME = "2026-03-01T09:30:00Z"
MOMENT = datetime.fromisoformat(TIME)
UUID = "0b6f1c1e-7a52-4d0c-9f0e-3c5d2a8b9e10"


def write(path, content):
    """Write bytes or text as they are, a list as the lines of a log if the name says so, and else JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(path.name, content))
    return path


def encode(name, content):
    if ".jsonl" in name and isinstance(content, list):
        content = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in content)
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, encode(name, content))
    return path


def list_conversations(*paths):
    return [item for item in sources.read(*paths) if isinstance(item, Conversation)]


def list_reasons(*paths):
    return [item.reason for item in sources.read(*paths) if isinstance(item, Skipped)]


def list_texts(*paths):
    return [message.text for each in list_conversations(*paths) for message in each.messages]


def chatgpt_node(parent, role, *parts, seconds=SECONDS, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    return {
        "parent": parent,
        "message": {"author": {"role": role}, "create_time": seconds, "content": content, **more},
    }


def chatgpt(key="c1", text="I keep bees.", **more):
    nodes = {
        "root": {"parent": None, "message": None},
        "u": chatgpt_node("root", "user", text),
        "a": chatgpt_node("u", "assistant", "How many hives?", seconds=SECONDS + 60),
    }
    return {"title": "Bees", "create_time": SECONDS, "id": key, "current_node": "a", "mapping": nodes, **more}


def claude_message(key, sender, text, **more):
    return {
        "uuid": key,
        "sender": sender,
        "created_at": TIME,
        "content": [{"type": "text", "text": text}],
        **more,
    }


def claude_ai(*messages):
    messages = messages or (
        claude_message("u", "human", "I row."),
        claude_message("a", "assistant", "Where?"),
    )
    return {"uuid": "k1", "name": "Rowing", "created_at": TIME, "chat_messages": list(messages)}


def claude_code(*entries, folder="/work/api", session=UUID):
    """Each entry is a role, the content and optional fields. It follows the one before it."""
    return [
        {
            "type": role,
            "uuid": f"e{number}",
            "parentUuid": f"e{number - 1}" if number else None,
            "sessionId": session,
            "timestamp": TIME,
            "cwd": folder,
            "message": {"role": role, "content": content},
            **(more[0] if more else {}),
        }
        for number, (role, content, *more) in enumerate(entries)
    ]


def codex(*payloads, first_ordinal=None, **meta):
    meta = {"id": UUID, "timestamp": TIME, "cwd": "/work/api", "source": "cli", **meta}
    lines = [
        {"type": "session_meta", "payload": meta},
        *({"type": "response_item" if "role" in each else "event_msg", "payload": each} for each in payloads),
    ]
    if first_ordinal is not None:
        lines = [line | {"ordinal": number} for number, line in enumerate(lines, first_ordinal)]
    return [line | {"timestamp": TIME} for line in lines]


def codex_item(kind, text):
    block = {"type": "text" if kind == "UserMessage" else "Text", "text": text}
    return {"type": "item_completed", "item": {"type": kind, "id": text, "content": [block]}}


def openclaw(*messages, session="s1", version=4):
    """Each message is a role, the content and optional fields. It follows the one before it."""
    return [
        {"type": "session", "version": version, "id": session, "timestamp": TIME, "cwd": "/work/claw"},
        *(
            {
                "type": "message",
                "id": f"m{number}",
                "parentId": f"m{number - 1}" if number else None,
                "timestamp": TIME,
                "message": {"role": role, "content": content, **(more[0] if more else {})},
            }
            for number, (role, content, *more) in enumerate(messages)
        ),
    ]


def open_database(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE session_windows (session_id, session_key);
        CREATE TABLE conversations (conversation_id, kind);
        CREATE TABLE transcript_events (session_id, seq, event_json, created_at, event_zstd);
    """)
    return closing(database)


def add_session(database, key, lines):
    session = lines[0]["id"]
    database.execute("INSERT INTO session_windows VALUES (?, ?)", (session, key))
    rows = [(session, number, json.dumps(line)) for number, line in enumerate(lines)]
    database.executemany("INSERT INTO transcript_events VALUES (?, ?, ?, 0, NULL)", reversed(rows))
