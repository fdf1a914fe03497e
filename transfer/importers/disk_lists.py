"""Long lists that are kept on disk."""

import os
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

from django.conf import settings

from identity.limits import MIB
from transfer.importers import storage

Item = TypeVar("Item")


class Spool(Generic[Item]):
    """A list in a temporary file, which has no name and so goes with its process. It gives out copies."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(MIB, dir=str(settings.SOULKEEP_HOME))  # noqa: SIM115
        self._offsets = array("q")
        weakref.finalize(self, _discard, self._file)
        self.extend(items)

    def extend(self, items: Iterable[Item]) -> None:
        with storage.refusing_disk_errors():
            self._file.seek(0, os.SEEK_END)
            for item in items:
                self._offsets.append(self._file.tell())
                pickle.dump(item, self._file)
            self._file.flush()

    def sort(self, key: Callable[[Item], Any]) -> None:
        self._offsets = array("q", sorted(self._offsets, key=lambda offset: key(self._load(offset))))

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[Item]:
        return map(self._load, self._offsets)

    def __getitem__(self, index: int) -> Item:
        return self._load(self._offsets[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | Spool) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Spool({list(self)!r})"

    def _load(self, offset: int) -> Item:
        self._file.seek(offset)
        item: Item = pickle.load(self._file)
        return item


def _discard(file: IO[bytes]) -> None:
    # Closing flushes, which fails again on a full disk.
    with suppress(OSError):
        file.close()


def save(items: Iterable[object], file: IO[bytes]) -> None:
    for item in items:
        pickle.dump(item, file)


def load(file: IO[bytes], count: int) -> Iterator[Any]:
    """Only for a file that `save` wrote: a pickle can run code."""
    return (pickle.load(file) for _ in range(count))
