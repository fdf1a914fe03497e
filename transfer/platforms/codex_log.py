"""Read Codex's session log. The format is internal, so unexpected lines are skipped."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TOOL_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")


def describe_turn(log: Path) -> dict[str, Any]:
    """Return the session's `source` and `thread_source`, and the latest `turn_trigger`, if logged."""
    session: dict[str, Any] = {}
    turn: object = None
    for kind, payload in _read_entries(log, "session_meta", "task_started"):
        if kind == "session_meta":
            # Keep the first entry: a fork's log continues with a copy of its parent's.
            session = session or payload
        elif payload.get("type") == "task_started":
            turn = payload.get("turn_attribution")
    return session | (turn if isinstance(turn, dict) else {})


def count_tool_calls(log: Path) -> int:
    entries = _read_entries(log, *TOOL_CALLS)
    return sum(kind == "response_item" and payload.get("type") in TOOL_CALLS for kind, payload in entries)


def _read_entries(log: Path, *words: str) -> Iterator[tuple[object, dict[str, Any]]]:
    """Yield entries' types and payloads. Parse only lines with one of `words`, since a log can be large."""
    if not log.is_file():
        return
    with log.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if not any(f'"{word}"' in line for word in words):
                continue
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(entry, dict) and isinstance(entry.get("payload"), dict):
                yield entry.get("type"), entry["payload"]
