"""Tell who sent a message that OpenClaw did not mark as its owner's or another's, as older versions don't.

The owner is found as the plugin finds them for live messages: in OpenClaw's settings.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from transfer.history.readers.fields import Fields, get_id, get_object
from transfer.platforms import openclaw_config

# The gateway's own chat, in a terminal or a browser, takes the gateway's credentials.
GATEWAY = "webchat"
_GATEWAY_CLIENTS = (GATEWAY, "webchat-ui", "openclaw-control-ui", "openclaw-tui", "gateway-client", "cli")
_NOT_CHANNELS = ("defaults", "modelByChannel")
_METADATA = re.compile(
    r"^(Conversation info|Sender)\b[^\n]{,60}\n```json\n(.*?)\n```$", re.DOTALL | re.MULTILINE
)
_ID_FIELDS = {
    "Conversation info": re.compile(r'"sender_id": ?"?([^",\n}]+)'),
    "Sender": re.compile(r'"id": ?"?([^",\n}]+)'),
}
# The last id counts, since the name before it is the sender's own choice.
_ENVELOPE_ID = re.compile(r".* id:(\S+)|\S+ (\+\d+)")
_GATEWAY_ENVELOPE = re.compile(r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)$|WebChat\b")


@dataclass(frozen=True)
class Owner:
    ids: frozenset[str] = frozenset()
    is_only_sender: bool = False
    """Whether the settings let nobody else write to the agent."""

    def has_sent(self, sender: str) -> bool | None:
        """Tell whether a message from `sender`, which may be "", is the owner's. None if that is unknown."""
        if sender in _GATEWAY_CLIENTS or _normalise(sender) in self.ids:
            return True
        if sender:
            return False if self.ids else None
        return self.is_only_sender or None


UNKNOWN_OWNER = Owner()


def load_owner(folder: Path) -> Owner:
    """Find the owner of the logs in `folder`, which OpenClaw has at `STATE/agents/AGENT/sessions`."""
    agents = folder.resolve().parent.parent
    settings = openclaw_config.read_settings(agents.parent) if agents.name == "agents" else {}
    if not settings:
        return UNKNOWN_OWNER
    allowed = [
        _list_ids(channel, "allowFrom")
        for name, channel in get_object(settings.get("channels")).items()
        if name not in _NOT_CHANNELS and isinstance(channel, dict) and channel.get("enabled") is not False
    ]
    named = _list_ids(get_object(settings.get("commands")), "ownerAllowFrom")
    ids = frozenset(named or set().union(*(senders for senders in allowed if len(senders) == 1))) - {"*"}
    return Owner(ids, all(senders and senders <= ids for senders in allowed))


def _list_ids(section: Fields, key: str) -> set[str]:
    listed = section[key] if isinstance(section.get(key), list) else []
    return {_normalise(get_id(each)) for each in listed} - {""}


def _normalise(sender: str) -> str:
    """Drop the channel from `telegram:123`, since a log seldom names it."""
    return re.sub(r"^[a-z]+:", "", sender.strip().lower())


def find_sender(prompt: str, envelope: str) -> str:
    """Return the id in what OpenClaw put around a message, or "". `envelope` is what precedes its date."""
    # What follows the envelope was typed by the sender.
    for title, fields in _METADATA.findall(prompt.partition(f"[{envelope}")[0] if envelope else prompt):
        if found := _ID_FIELDS[title].search(fields):
            return found[1]
    if found := _ENVELOPE_ID.match(envelope):
        return found[1] or found[2]
    return GATEWAY if _GATEWAY_ENVELOPE.match(envelope) else ""
