"""What a person typed, from a Claude Code transcript. The format is internal, so nothing in it is trusted."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_NOT_TYPED_FLAGS = ("isMeta", "isCompactSummary", "isSidechain", "teamName")
_NOT_TYPED_STARTS = (
    *("<local-command-", "<session-start-hook>", "<tick>", "<goal>", "[Request interrupted by user"),
    *("<bash-", "<task-notification>", "Stop hook feedback:", "<hook_prompt", "<agent-message"),
)
_ADDED = re.compile(r"<(ide_opened_file|ide_selection|system-reminder)>.*?(?:</\1>|\Z)", re.DOTALL)


class Typed(NamedTuple):
    id: str
    text: str


def typed(path: Path) -> list[Typed]:
    """The person's messages on the conversation's last branch, in order."""
    entries = {entry["uuid"]: entry for entry in _entries(path) if isinstance(entry.get("uuid"), str)}
    main = [
        uuid for uuid, entry in entries.items() if not entry.get("isSidechain") and not entry.get("teamName")
    ]
    found = []
    uuid = main[-1] if main else None
    while isinstance(uuid, str) and (entry := entries.pop(uuid, None)):
        if text := _typed_text(entry):
            found.append(Typed(uuid, text))
        # Compaction starts a new chain, and notes where the old one ended.
        uuid = entry.get("parentUuid") or entry.get("logicalParentUuid")
    return found[::-1]


def tool_calls(path: Path) -> int:
    return sum(block.get("type") == "tool_use" for entry in _entries(path) for block in _blocks(entry))


def _entries(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        return
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                continue
            if isinstance(entry, dict):
                yield entry


def _blocks(entry: dict[str, Any]) -> list[dict[str, Any]]:
    content = entry["message"].get("content") if isinstance(entry.get("message"), dict) else None
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _typed_text(entry: dict[str, Any]) -> str:
    blocks = _blocks(entry)
    from_tool = any(block.get("type") == "tool_result" for block in blocks)
    if entry.get("type") != "user" or from_tool or any(entry.get(flag) for flag in _NOT_TYPED_FLAGS):
        return ""
    # A person's session may have been resumed by a piped run, or woken by a schedule.
    if str(entry.get("entrypoint")).startswith("sdk") or entry.get("promptSource") == "system":
        return ""
    texts = (block.get("text") for block in blocks if block.get("type") == "text")
    return as_typed("\n".join(text for text in texts if isinstance(text, str)))


def as_typed(prompt: str) -> str:
    """Without what the platform added; nothing, if it is all the platform's."""
    text = _ADDED.sub("", prompt).strip()
    return "" if "<command-name>" in text or text.startswith(_NOT_TYPED_STARTS) else text
