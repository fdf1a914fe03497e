"""Read a Claude Code transcript, for an import or a hook. The format is internal, so all is checked."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from transfer.history.conversations import Item
from transfer.history.readers import json_lines
from transfer.history.readers.assembly import Header, Said, TextCounter, build_conversation, follow_branch
from transfer.history.readers.fields import Fields, get_object, get_string, join_text, list_objects

SOURCE = "claude-code"
_NOT_TYPED_STARTS = (
    *("<local-command-", "<session-start-hook>", "<tick>", "<goal>", "[Request interrupted by user"),
    *("<bash-", "<task-notification>", "Stop hook feedback:", "<hook_prompt", "<agent-message"),
)
_ADDED = re.compile(r"<(ide_opened_file|ide_selection|system-reminder)>.*?(?:</\1>|\Z)", re.DOTALL)
# The person's own title comes first.
_TITLE_FIELDS = ("customTitle", "aiTitle", "summary")


class _Entry(NamedTuple):
    parent: str
    said: Said | None


def recognises(entry: Fields) -> bool:
    is_message = "sessionId" in entry and ("parentUuid" in entry or "message" in entry)
    return is_message or "leafUuid" in entry or entry.get("type") == "file-history-snapshot"


def read(entries: Iterable[Fields], name: str) -> Iterator[Item]:
    tree: dict[str, _Entry] = {}
    titles: dict[str, str] = {}
    summaries: dict[str, str] = {}
    session, folder, last, counter = "", "", "", TextCounter()
    for entry in entries:
        titles |= {field: entry[field] for field in _TITLE_FIELDS[:2] if get_string(entry.get(field))}
        if entry.get("type") == "summary":
            summaries[get_string(entry.get("leafUuid"))] = get_string(entry.get("summary"))
            counter.count(get_string(entry.get("leafUuid")), get_string(entry.get("summary")))
        if not _is_main(entry):
            continue
        # A resumed session's file may start with the entries of the earlier one.
        session = get_string(entry.get("sessionId")) or session
        folder = folder or get_string(entry.get("cwd"))
        parent, said = _get_parent(entry), _read_said(entry)
        counter.count(entry["uuid"], parent, said.text if said else "")
        # The parent's line may be damaged. An entry that is written again keeps its place.
        if entry["uuid"] not in tree:
            tree[entry["uuid"]] = _Entry(last if parent and parent not in tree else parent, said)
        last = entry["uuid"]
    branch = follow_branch({key: entry.parent for key, entry in tree.items()}, last)
    # A file may hold the summaries of other sessions too.
    titles["summary"] = next((summaries[key] for key in reversed(branch) if key in summaries), "")
    title = next(filter(None, map(titles.get, _TITLE_FIELDS)), "")
    header = Header(SOURCE, session or name, title, folder)
    yield build_conversation(header, filter(None, (tree[key].said for key in branch)))


def list_typed(path: Path) -> list[Said]:
    """List the person's messages on the conversation's last branch, in order.

    A resumed session's file may start with the entries of the earlier one, which is stored by itself.
    """
    parents, typed, sessions, last = {}, {}, {}, ""
    for entry in json_lines.read_path(path):
        key = entry.get("uuid")
        if isinstance(key, str):
            last = key if key not in parents and _is_main(entry) else last
            parents[key], typed[key] = _get_parent(entry), _extract_typed_text(entry)
            sessions[key] = get_string(entry.get("sessionId"))
    branch = follow_branch(parents, last)
    own = next(filter(None, map(sessions.get, reversed(branch))), "")
    return [Said(key, "user", typed[key]) for key in branch if typed[key] and sessions[key] in (own, "")]


def count_tool_calls(path: Path) -> int:
    entries = json_lines.read_path(path, ["tool_use"])
    return sum(block.get("type") == "tool_use" for entry in entries for block in _list_blocks(entry))


def strip_platform_text(prompt: str) -> str:
    """Remove what the platform added to a prompt. Return "" if the platform wrote all of it."""
    text = _ADDED.sub("", prompt).strip()
    return "" if _is_platform_text(text) else text


def _is_platform_text(text: str) -> bool:
    return "<command-name>" in text or text.startswith(_NOT_TYPED_STARTS)


def _is_main(entry: Fields) -> bool:
    return isinstance(entry.get("uuid"), str) and not entry.get("isSidechain") and not entry.get("teamName")


def _get_parent(entry: Fields) -> str:
    # Compaction starts a new chain, and notes where the old one ended.
    return get_string(entry.get("parentUuid") or entry.get("logicalParentUuid"))


def _get_content(entry: Fields) -> object:
    return get_object(entry.get("message")).get("content")


def _list_blocks(entry: Fields) -> list[Fields]:
    return list_objects(_get_content(entry))


def _is_prompt(entry: Fields) -> bool:
    from_tool = any(block.get("type") == "tool_result" for block in _list_blocks(entry))
    return entry.get("type") == "user" and _is_main(entry) and not from_tool


def _is_unattended(entry: Fields) -> bool:
    """A person's session may have been resumed by a piped run, or woken by a schedule."""
    return str(entry.get("entrypoint")).startswith("sdk") or entry.get("promptSource") == "system"


def _is_from_person(fields: Fields) -> bool:
    return get_object(fields.get("origin")).get("kind", "human") == "human"


def _extract_typed_text(entry: Fields) -> str:
    if not _is_prompt(entry) or _is_unattended(entry) or entry.get("isMeta") or entry.get("isCompactSummary"):
        return ""
    return strip_platform_text(join_text(_get_content(entry)))


def _read_said(entry: Fields) -> Said | None:
    key, time, text = entry["uuid"], entry.get("timestamp"), join_text(_get_content(entry))
    if entry.get("type") == "assistant":
        # Claude Code writes its own errors as replies.
        is_error = (
            entry.get("isApiErrorMessage") or get_object(entry.get("message")).get("model") == "<synthetic>"
        )
        return None if is_error else Said(key, "assistant", text, time)
    if queued := _extract_queued_text(entry):
        return Said(key, "user", queued, time)
    if not _is_prompt(entry) or entry.get("isCompactSummary"):
        return None
    if _is_unattended(entry) or not _is_from_person(entry) or _is_platform_text(_ADDED.sub("", text).strip()):
        return Said(key, "other")
    # A skill's text, for one, comes in the middle of a turn.
    return None if entry.get("isMeta") else Said(key, "user", _extract_typed_text(entry), time)


def _extract_queued_text(entry: Fields) -> str:
    """Return what the person typed while the agent was working, which is logged as an attachment."""
    queued = get_object(entry.get("attachment"))
    if queued.get("type") != "queued_command" or queued.get("commandMode", "prompt") != "prompt":
        return ""
    is_typed = _is_from_person(queued) and not queued.get("isMeta") and not _is_unattended(entry)
    return strip_platform_text(join_text(queued.get("prompt"))) if is_typed else ""
