"""Read an OpenClaw transcript. One session can mix the owner's messages with others' and OpenClaw's own."""

import re
from collections.abc import Container, Iterable, Iterator

from transfer.history.conversations import Conversation, Item
from transfer.history.readers.assembly import Header, Said, TextCounter, build_conversation, follow_branch
from transfer.history.readers.fields import Fields, get_id, get_object, get_string, join_text
from transfer.history.readers.openclaw_senders import UNKNOWN_OWNER, Owner, find_sender
from transfer.platforms.openclaw_notes import NON_OWNER_SESSION_KEY

SOURCE = "openclaw"
NOT_THE_OWNERS = "It is a group chat, a scheduled run, a subagent's run or an incognito session."
UNKNOWN_SENDERS = (
    "Messages that may be someone else's are left out, since this older log does not mark yours. Add your id "
    "to commands.ownerAllowFrom in openclaw.json, and run `soulkeep connect openclaw` on that machine."
)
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
_ENVELOPE = re.compile(r"\A\[([A-Z][^\]\n]{,300}) \d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{,30}\] *")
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


def read(
    entries: Iterable[Fields], name: str, groups: Container[str] = (), owner: Owner = UNKNOWN_OWNER
) -> Iterator[Item]:
    """Read one session. `groups` has the ids of the chats that are not direct."""
    header, parents, said = Header(SOURCE, name), {}, {}
    last, reader, counter = "", _MessageReader(groups, owner), TextCounter()
    for number, entry in enumerate(entries):
        if recognises(entry):
            header = Header(SOURCE, entry["id"], "", get_string(entry.get("cwd")), entry.get("timestamp"))
            reader.names_senders = (
                isinstance(entry.get("version"), int) and entry["version"] >= _NAMES_SENDERS
            )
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
            said[key] = reader.read(entry)
        found = said.get(key)
        counter.count(key, found.text if found else "")
    conversation = build_conversation(header, filter(None, map(said.get, follow_branch(parents, last))))
    if isinstance(conversation, Conversation):
        header = header._replace(title=conversation.title)
    if isinstance(conversation, Conversation) or not reader.has_unknown_senders:
        yield conversation
    if reader.has_unknown_senders:
        yield header.skip(UNKNOWN_SENDERS)


class _MessageReader:
    def __init__(self, groups: Container[str], owner: Owner) -> None:
        self._groups, self._owner = groups, owner
        self.names_senders = self.has_unknown_senders = False

    def read(self, entry: Fields) -> Said | None:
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
        enveloped = _NOTICE.sub("", _CONTEXT.sub("", text)).strip()
        envelope, typed = _ENVELOPE.match(enveloped), _ENVELOPE.sub("", enveloped)
        is_generated = typed.startswith(_NOT_TYPED_STARTS) or (text.startswith("System") and not typed)
        sender = find_sender(text, envelope[1] if envelope else "")
        if is_generated or _FROM_OTHERS.search(text) or not self._is_from_owner(message, sender):
            return Said(key, "other")
        return Said(key, "user", typed, time)

    def _is_from_owner(self, message: Fields, sender: str) -> bool:
        details = get_object(message.get("__openclaw"))
        transport = get_object(details.get("transport"))
        is_external = get_object(message.get("provenance")).get("kind", "external_user") == "external_user"
        if not is_external or get_string(transport.get("conversationRef")) in self._groups:
            return False
        if isinstance(details.get("senderIsOwner"), bool):
            # A run of `openclaw agent` has the owner's rights, and no sender. A converted log has neither.
            is_script = self.names_senders and not (transport or "senderId" in details)
            return details["senderIsOwner"] and not is_script
        sender = get_id(details.get("senderId")) or sender
        is_owners = self._owner.has_sent(sender) if sender or not self.names_senders else True
        self.has_unknown_senders |= is_owners is None
        return bool(is_owners)
