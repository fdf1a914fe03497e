"""The interface through which a caller reaches Soulkeep, so that prompts name only calls that it can make."""

from enum import StrEnum

from identity.actors import Actor


class Interface(StrEnum):
    REST = "rest"
    MCP = "mcp"
    CHAT = "chat"
    """MCP's tools, without those for the bootstrap, turns and sessions."""
    FILES = "files"
    """No calls at all: an export, or a connected tool that has no MCP."""

    def choose(self, route: str, tool: str) -> str:
        """Return the `route` wording for REST, and the `tool` wording otherwise."""
        return route if self is Interface.REST else tool

    def name_source(self, route: str, tool: str) -> str:
        """Name the call that returns omitted text, as the subject of a sentence."""
        return "Soulkeep's site" if self is Interface.FILES else self.choose(f"`GET {route}`", tool)

    def name_record(self, kind: str, id: object) -> str:
        """Name the call that returns one record of a kind that `look_up` lists."""
        return self.name_source(f"{kind}/{id}", f"`look_up` ({kind}, id {id})")

    def name_list(self, kind: str, status: str = "") -> str:
        if status:
            return self.name_source(f"{kind}?status={status}", f"`look_up` ({kind}, status {status})")
        return self.name_source(kind, f"`look_up` ({kind})")

    def lets_write(self, actor: Actor) -> bool:
        return self is not Interface.FILES and not is_read_only(actor)


def is_read_only(actor: Actor) -> bool:
    return bool(actor.token and actor.token.read_only)
