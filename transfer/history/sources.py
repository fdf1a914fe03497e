"""Find and read the histories in a file, a zip or a folder."""

from collections.abc import Callable, Iterator
from pathlib import Path

from transfer.history.conversations import Item

# Called with the bytes read so far, and the bytes to read in all.
OnProgress = Callable[[int, int], None]


def is_history(path: Path) -> bool:
    """Tell whether `path` holds a history, and is no agent's workspace or vault."""
    raise NotImplementedError


def read(*paths: Path, on_progress: OnProgress | None = None) -> Iterator[Item]:
    """Yield every item in `paths`, in the same order each time. Bad input is yielded as `Skipped`.

    Each path is a file, a zip, or a folder of either. An id comes twice if two files hold its conversation.
    """
    raise NotImplementedError
