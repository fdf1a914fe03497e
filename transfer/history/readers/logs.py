"""Read one conversation's log, and report its damage."""

from collections.abc import Callable, Iterable, Iterator

from transfer.history.conversations import Conversation, Item
from transfer.history.readers.assembly import Header, Unreadable
from transfer.history.readers.fields import Fields

ReadLog = Callable[[Iterable[Fields], str], Iterator[Item]]


def read(header: Header, lines: Iterable[Fields | None], read_log: ReadLog) -> Iterator[Item]:
    """Yield what `read_log` finds in the lines that can be read. None stands for a line that cannot."""
    damaged = 0

    def list_entries() -> Iterator[Fields]:
        nonlocal damaged
        for entry in lines:
            if entry is None:
                damaged += 1
            else:
                yield entry

    try:
        items = list(read_log(list_entries(), header.id))
    except Unreadable as error:
        yield header.skip(error.explain())
        return
    yield from items
    if damaged:
        title = next((item.title for item in items if isinstance(item, Conversation)), "")
        count = "One line of its log is" if damaged == 1 else f"{damaged:,} lines of its log are"
        yield header._replace(title=title).skip(f"{count} damaged or too long. The rest was read.")
