"""A connection for status checks, which changes nothing on disk or on the server."""

from collections.abc import Mapping

from soulkeep.client.connections import Connection
from soulkeep.client.http import Server


class CheckingServer(Server):
    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 30,
    ) -> tuple[int, bytes]:
        if isinstance(body, dict):
            # Given a project's earlier names, a sync moves their sessions to the present one.
            body = {name: value for name, value in body.items() if name != "earlier"}
        # Without this header, the Connect page would show the check as the tool's own fetch.
        return super().send(method, path, body, {**(headers or {}), "X-Soulkeep-Check": "1"}, timeout)


class ReadOnlyConnection(Connection):
    @property
    def server(self) -> Server:
        return CheckingServer(**vars(super().server))

    def save(self) -> None:
        """Save nothing. A moved project is checked in its new place, and the next sync records the move."""
