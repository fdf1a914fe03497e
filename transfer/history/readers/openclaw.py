"""Read an OpenClaw transcript. One session can mix the owner's messages with others' and OpenClaw's own."""

import re
from collections.abc import Container, Iterable, Iterator

from transfer.history.conversations import Item
from transfer.history.readers.assembly import Header, Said, TextCounter, build_conversation, follow_branch
from transfer.history.readers.fields import Fields, get_object, get_string, join_text
from transfer.platforms.openclaw_notes import NON_OWNER_SESSION_KEY

SOURCE = "openclaw"
NOT_THE_OWNERS = "It is a group chat, a scheduled run, a subagent's run or an incognito session."
# From this version on, a message from a chat names its sender.
_NAMES_SENDERS = 4
_NOT_TYPED_STARTS = (
    *(
        "[cron:",
        "[Subagent ",
        "[System Message]",
        "[Inter-session message]",
        "[OpenClaw ",
        "[Queued announce",
    ),
    *("Read HEARTBEAT.md", "Run the following periodic tasks", "A new session was started via"),
    *("A scheduled reminder has been triggered", "An async command you ran", "Pre-compaction memory flush"),
    *("A background task ", "A subagent task ", "You are running a boot check"),
    *("<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "OpenClaw runtime context"),
)
# Older versions store the whole prompt, with these around the person's words.
_CONTEXT = re.compile(
    r"^[^\n]{,100}(?:\(untrusted[^\n)]{,40}\):|⟦openclaw:ctx⟧)\n```json\n.*?(?:\n```$|\Z)"
    r"|^Untrusted context \(metadata.*|<(relevant-memories|active_memory_plugin)>.*?(?:</\1>|\Z)",
    re.DOTALL | re.MULTILINE,
)
_NOTICE = re.compile(
    r"^(?:System(?: \(untrusted\))?: \[|\[message_id: |\[media attached|To send an image back, ).*\n?",
    re.MULTILINE,
)
_ENVELOPE = re.compile(r"\A\[[A-Z][^\]\n]{,300} \d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{,30}\] *")
_FROM_OTHERS = re.compile(
    r'"is_group_chat": true|"group_(?:subject|channel)": |^\[Chat messages since your last reply|^\[from: '
    r"|^\[[A-Z][^\]\n]{,200}(?: id:-\d|@g\.us| #\w)[^\]\n]{,200} \d{4}-\d\d-\d\d"
    r"|^SECURITY NOTICE: The following content is from an EXTERNAL",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(r"\[\[ ?(?:reply_to[^\]\n]{,100}|audio_as_voice ?)\]\]|</?final>")


def recognises(entry: Fields) -> bool:
    return entry.get("type") == "session" and isinstance(entry.get("id"), str)


def is_owners_session(key: str) -> bool:
    return not NON_OWNER_SESSION_KEY.search(f":{key}") and ":incognito-" not in key


def list_others_sessions(index: Fields) -> set[str]:
    """List the ids of the sessions that are not the owner's, from an older version's `sessions.json`."""
    sessions = ((key, get_object(session)) for key, session in index.items())
    return {
        get_string(session.get("sessionId"))
        for key, session in sessions
        if not is_owners_session(key) or session.get("chatType") in ("group", "channel")
    }


def read(entries: Iterable[Fields], name: str, groups: Container[str] = ()) -> Iterator[Item]:
    """Read one session. `groups` has the ids of the chats that are not direct."""
    header, parents, said = Header(SOURCE, name), {}, {}
    last, names_senders, counter = "", False, TextCounter()
    for number, entry in enumerate(entries):
        if recognises(entry):
            header = Header(SOURCE, entry["id"], "", get_string(entry.get("cwd")), entry.get("timestamp"))
            names_senders = isinstance(entry.get("version"), int) and entry["version"] >= _NAMES_SENDERS
            continue
        key = get_string(entry.get("id")) or f"line {number}"
        if key in parents:
            continue
        # A `leaf` entry goes back to an earlier message. The oldest logs have no parents.
        parent = get_string(entry.get("targetId" if entry.get("type") == "leaf" else "parentId"))
        parents[key] = parent if parent in parents or entry.get("type") == "leaf" else last
        if entry.get("appendMode") != "side" or entry.get("type") == "leaf":
            last = key
        if entry.get("type") == "message":
            said[key] = _read_said(entry, groups, names_senders)
        found = said.get(key)
        counter.count(key, found.text if found else "")
    yield build_conversation(header, filter(None, map(said.get, follow_branch(parents, last))))


def _read_said(entry: Fields, groups: Container[str], names_senders: bool) -> Said | None:
    message = get_object(entry.get("message"))
    key, text = get_string(entry.get("id")), join_text(message.get("content"))
    time = entry.get("timestamp") or message.get("timestamp")
    if message.get("role") == "assistant":
        text = _DIRECTIVE.sub("", text).strip()
        # OpenClaw logs its own notices, and a copy of each reply that it delivers, under its own name.
        is_reply = message.get("provider") != "openclaw" and text not in ("NO_REPLY", "HEARTBEAT_OK")
        return Said(key, "assistant", text, time) if is_reply else None
    if message.get("role") != "user":
        return None
    typed = _ENVELOPE.sub("", _NOTICE.sub("", _CONTEXT.sub("", text)).strip())
    is_generated = typed.startswith(_NOT_TYPED_STARTS) or (text.startswith("System") and not typed)
    if is_generated or _FROM_OTHERS.search(text) or not _is_from_owner(message, groups, names_senders):
        return Said(key, "other")
    return Said(key, "user", typed, time)


def _is_from_owner(message: Fields, groups: Container[str], names_senders: bool) -> bool:
    details = get_object(message.get("__openclaw"))
    transport = get_object(details.get("transport"))
    return (
        get_object(message.get("provenance")).get("kind", "external_user") == "external_user"
        and details.get("senderIsOwner") is not False
        and get_string(transport.get("conversationRef")) not in groups
        # A run of `openclaw agent` has the owner's rights, and no sender. A converted log has neither.
        and not (names_senders and details.get("senderIsOwner") and not (transport or "senderId" in details))
    )
