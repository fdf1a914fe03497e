"""Lists that are kept on disk, so that a large import needs little memory."""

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


class DiskList(Generic[Item]):
    """A list in an unnamed temporary file, which is deleted when its process ends. Reads return copies."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(MIB, dir=str(settings.SOULKEEP_HOME))  # noqa: SIM115
        self._offsets = array("q")
        weakref.finalize(self, _discard, self._file)
        self.extend(items)

    def extend(self, items: Iterable[Item]) -> None:
        with storage.convert_disk_errors():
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
        return isinstance(other, list | DiskList) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)!r})"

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
    """Load `count` items. Use it only on a file that `save` wrote, since a pickle can run code."""
    return (pickle.load(file) for _ in range(count))
