"""Check whether conversations are captured, and whether any write is still unsent."""

from collections.abc import Iterator

from soulkeep.client import outbox
from soulkeep.client.connections import Connection
from soulkeep.client.status.findings import Result, format_connect_command, format_sync_command


def check_capture(connection: Connection, *, read_only: bool) -> Iterator[Result]:
    off = "Only what the agent saves with a tool is remembered."
    if read_only and (connection.prompt_hook or connection.send_transcript):
        turn_off = format_connect_command(connection, "connect", "--no-prompt-hook", "--no-send-transcript")
        remedy = f"Connect with a token that can write, or run `{turn_off}`."
        yield Result("capture", "fault", "On, but a read-only token stores nothing.", remedy)
    elif connection.prompt_hook:
        yield Result("capture", "ok", "On. Your prompts and the agent's replies are stored.")
    elif connection.send_transcript:
        yield Result("capture", "ok", "On. What you typed is stored when a session ends.")
    elif connection.platform.has_prompt_hook:
        turn_on = format_connect_command(connection, "connect", "--prompt-hook")
        yield Result("capture", "note", f"Off. {off}", f"To store conversations, run `{turn_on}`.")
    else:
        yield Result("capture", "note", "This tool's conversations cannot be captured.")


def check_outbox(connection: Connection) -> Iterator[Result]:
    count = len(outbox.list_pending(connection))
    if count:
        message = f"{count:,} {'write is' if count == 1 else 'writes are'} waiting to be sent."
        yield Result("outbox", "warning", message, f"Run `{format_sync_command(connection)}`.")
    else:
        yield Result("outbox", "ok", "Nothing is waiting to be sent.")
    rescued = connection.folder / "rescued"
    if any(path.is_file() for path in rescued.rglob("*")):
        message = f"Text that the server did not take is kept in {rescued}."
        yield Result("outbox", "warning", message, "Copy out what you need, and delete that folder.")
