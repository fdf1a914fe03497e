"""Read Codex's session logs, for an import or a hook. The format is internal, so all is checked."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from transfer.history.conversations import Item
from transfer.history.readers import claude_code, json_lines
from transfer.history.readers.assembly import Header, Said, TextCounter, build_conversation
from transfer.history.readers.fields import Fields, get_object, get_string, join_text

SOURCE = "codex"
TOOL_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
# Editors and the app put the open files and the selection above the request.
_ADDED = re.compile(r"\A\s*# .*?^## My request(?: for Codex)?:", re.DOTALL | re.MULTILINE)
_NOT_TYPED = re.compile(
    r"\s*<(?:environment_context|user_instructions|user_action|user_shell_command|turn_aborted|heartbeat"
    r"|subagent_notification)>|Automation: .*\nAutomation ID: "
)


class _Line(NamedTuple):
    ordinal: int
    kind: str
    said: Said


def recognises(entry: Fields) -> bool:
    return entry.get("type") == "session_meta" and isinstance(entry.get("payload"), dict)


def get_thread_id(entry: Fields) -> str:
    """Return the id in a log's first entry. Going back to an earlier prompt continues it in a new file."""
    return get_string(entry["payload"].get("id")) or get_string(entry["payload"].get("session_id"))


def has_person(turn: Fields) -> bool:
    if turn.get("thread_source", "user") != "user":
        return False
    # Prefer the turn's trigger, since `codex exec` can resume a person's session.
    if trigger := turn.get("turn_trigger"):
        return trigger in ("user", "composer")
    return turn.get("source") in ("cli", "vscode")


def describe_turn(log: Path) -> Fields:
    """Return the session's `source` and `thread_source`, and the latest `turn_trigger`, if logged."""
    session: Fields = {}
    turn: Fields = {}
    for entry in json_lines.read_path(log, ("session_meta", "task_started")):
        payload = get_object(entry.get("payload"))
        if entry.get("type") == "session_meta":
            # Keep the first entry: a fork's log continues with a copy of its parent's.
            session = session or payload
        elif payload.get("type") == "task_started":
            turn = get_object(payload.get("turn_attribution"))
    return session | turn


def count_tool_calls(log: Path) -> int:
    items = (entry for entry in json_lines.read_path(log, TOOL_CALLS) if entry.get("type") == "response_item")
    return sum(get_object(item.get("payload")).get("type") in TOOL_CALLS for item in items)


def read(entries: Iterable[Fields], name: str) -> Iterator[Item]:
    """Read one thread, from the entries of its files in the order they were written."""
    header: Header | None = None
    session: Fields = {}
    turn: Fields = {}
    lines: list[_Line] = []
    title, counter = "", TextCounter()
    for entry in entries:
        payload = get_object(entry.get("payload"))
        if recognises(entry) and not header:
            started = payload.get("timestamp") or entry.get("timestamp")
            header = Header(SOURCE, get_thread_id(entry) or name, "", get_string(payload.get("cwd")), started)
            # The earliest versions name only the program.
            session = {"source": "exec" if payload.get("originator") == "codex_exec" else "cli"} | payload
        elif header and recognises(entry) and get_thread_id(entry) == header.id:
            _go_back(lines, entry)
        elif payload.get("type") == "task_started":
            turn = get_object(payload.get("turn_attribution"))
            if not has_person(session | turn):
                lines.append(_Line(_get_number(entry.get("ordinal")), "turn", Said("", "other")))
                counter.count()
        elif payload.get("type") == "thread_rolled_back":
            _roll_back(lines, _get_number(payload.get("num_turns")))
        elif payload.get("type") == "thread_name_updated":
            title = get_string(payload.get("thread_name"))
        elif said := _read_said(entry, payload, has_person(session | turn)):
            lines.append(_Line(_get_number(entry.get("ordinal")), payload["type"], said))
            counter.count(said.text)
    yield build_conversation((header or Header(SOURCE, name))._replace(title=title), _drop_repeats(lines))


def _get_number(value: object) -> int:
    return value if isinstance(value, int) else 0


def _go_back(lines: list[_Line], meta: Fields) -> None:
    """Keep what a thread's next file continues from: up to its `history_base`, or nothing."""
    # Older logs have no ordinals, and repeat this entry when the session's settings change.
    if "ordinal" in meta:
        base = get_object(meta["payload"].get("history_base"))
        end = _get_number(base.get("end_ordinal_exclusive", meta["ordinal"]))
        while lines and lines[-1].ordinal >= end:
            lines.pop()


def _roll_back(lines: list[_Line], prompts: int) -> None:
    while lines and prompts > 0:
        line = lines.pop()
        prompts -= line.said.role != "assistant" and line.kind != "turn"


def _read_said(entry: Fields, payload: Fields, by_person: bool) -> Said | None:
    """Older logs give messages no id, and Codex converts them, so the ids are left to come from the text."""
    kind, item, time = payload.get("type"), get_object(payload.get("item")), entry.get("timestamp")
    if entry.get("type") == "response_item":
        # A user's item here may be injected context.
        is_reply = kind == "message" and payload.get("role") == "assistant"
        return Said("", "assistant", join_text(payload.get("content")), time) if is_reply else None
    if entry.get("type") != "event_msg":
        return None
    text = get_string(payload.get("message"))
    if kind == "item_completed":
        kind, text = item.get("type"), join_text(item.get("content"))
    elif kind not in ("agent_message", "user_message"):
        return None
    if kind in ("agent_message", "AgentMessage"):
        return Said("", "assistant", text, time)
    if kind not in ("user_message", "UserMessage"):
        return None
    if not by_person or _NOT_TYPED.match(text):
        return Said("", "other")
    typed = claude_code.strip_platform_text(_ADDED.sub("", text))
    return Said("", "user" if typed or not text.strip() else "other", typed, time)


def _drop_repeats(lines: list[_Line]) -> Iterator[Said]:
    """A reply is logged as an event and again as the model's item, and some versions log two events."""
    if any(line.said.role == "assistant" and line.kind != "message" for line in lines):
        lines = [line for line in lines if line.kind != "message"]
    previous = None
    for line in lines:
        words = (line.said.role, line.said.text)
        if not (
            previous and previous.kind != line.kind and (previous.said.role, previous.said.text) == words
        ):
            previous = line
            yield line.said
