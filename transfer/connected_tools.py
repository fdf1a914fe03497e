"""List the tools that use a soul, and find the tool that a session came from."""

from dataclasses import dataclass
from datetime import datetime

from identity.accounts import token_uses, tokens
from identity.accounts.token_uses import Use
from identity.actors import Actor
from identity.models import Soul, Token
from memory.models import Session
from transfer import platforms

CHAT = "chat"


@dataclass(frozen=True)
class ConnectedTool:
    token: Token
    title: str
    """Empty for a caller that named no tool."""
    fetched: Use | None
    sent: Use | None

    @property
    def active_at(self) -> datetime:
        return max(use.at for use in (self.fetched, self.sent) if use)


def list_connected(actor: Actor, soul: Soul) -> list[ConnectedTool]:
    """List each tool that has used an unrevoked token, most recently active first."""
    found = []
    for token in tokens.list_tokens(actor, soul).filter(revoked_at=None):
        for tool in token.uses:
            fetched, sent = (token_uses.find_last(token, kind, tool) for kind in ("fetched", "sent"))
            found.append(ConnectedTool(token, get_title(tool), fetched, sent))
        if token.last_fetched_at and not token.uses:
            # Release 0.2.0 stored only the time.
            found.append(ConnectedTool(token, "", Use("fetched", token.last_fetched_at), None))
    return sorted(found, key=lambda tool: tool.active_at, reverse=True)


def find_tool(session: Session) -> str:
    """Return the tool's slug, or "". Hooks and the chat also prefix a session's key with their slug."""
    prefix, colon, _ = session.key.partition(":")
    return session.tool or (prefix if colon and prefix in (*platforms.SLUGS, CHAT) else "")


def get_title(tool: str) -> str:
    if tool in platforms.SLUGS:
        return platforms.get(tool).title
    return "the chat" if tool == CHAT else ""
