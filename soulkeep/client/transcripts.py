"""Read what a person typed from a Claude Code transcript. The format is internal, so all is checked."""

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


class TypedMessage(NamedTuple):
    id: str
    text: str


def list_typed(path: Path) -> list[TypedMessage]:
    """List the person's messages on the conversation's last branch, in order."""
    entries = {entry["uuid"]: entry for entry in _read_entries(path) if isinstance(entry.get("uuid"), str)}
    main = [
        uuid for uuid, entry in entries.items() if not entry.get("isSidechain") and not entry.get("teamName")
    ]
    found = []
    uuid = main[-1] if main else None
    while isinstance(uuid, str) and (entry := entries.pop(uuid, None)):
        if text := _extract_typed_text(entry):
            found.append(TypedMessage(uuid, text))
        # Compaction starts a new chain, and notes where the old one ended.
        uuid = entry.get("parentUuid") or entry.get("logicalParentUuid")
    return found[::-1]


def count_tool_calls(path: Path) -> int:
    return sum(
        block.get("type") == "tool_use" for entry in _read_entries(path) for block in _list_blocks(entry)
    )


def _read_entries(path: Path) -> Iterator[dict[str, Any]]:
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


def _list_blocks(entry: dict[str, Any]) -> list[dict[str, Any]]:
    content = entry["message"].get("content") if isinstance(entry.get("message"), dict) else None
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content if isinstance(block, dict)] if isinstance(content, list) else []


def _extract_typed_text(entry: dict[str, Any]) -> str:
    blocks = _list_blocks(entry)
    from_tool = any(block.get("type") == "tool_result" for block in blocks)
    if entry.get("type") != "user" or from_tool or any(entry.get(flag) for flag in _NOT_TYPED_FLAGS):
        return ""
    # A person's session may have been resumed by a piped run, or woken by a schedule.
    if str(entry.get("entrypoint")).startswith("sdk") or entry.get("promptSource") == "system":
        return ""
    texts = (block.get("text") for block in blocks if block.get("type") == "text")
    return strip_platform_text("\n".join(text for text in texts if isinstance(text, str)))


def strip_platform_text(prompt: str) -> str:
    """Remove what the platform added to a prompt. Return "" if the platform wrote all of it."""
    text = _ADDED.sub("", prompt).strip()
    return "" if "<command-name>" in text or text.startswith(_NOT_TYPED_STARTS) else text
