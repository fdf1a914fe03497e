"""List and open the files in a folder or a zip, within limits. A file is read only when it is opened."""

import io
import lzma
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from transfer.history.conversations import Skipped
from transfer.history.readers.assembly import Unreadable, make_title

MAX_FILES = 200_000
MAX_FILE_BYTES = 8 * 2**30
RESERVED_BYTES = 256 * 2**20
"""What a copy or an upload must leave free on the disk, so that the database can still be written."""
ZIP_MAGIC = b"PK\x03\x04"
_BUFFER_BYTES = 2**16
# RuntimeError is for a password, and NotImplementedError, its subclass, for a method of compression.
_READ_ERRORS = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_IGNORED_FOLDERS = re.compile(r"(?:^|/)(?:\.git|node_modules|__MACOSX)/")


@dataclass
class File:
    path: str
    """In POSIX form, from the folder or zip that was given."""
    size: int
    open_raw: Callable[[], IO[bytes]]
    on_disk: Path | None = None
    on_read: Callable[[int], None] | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.removesuffix(self.name)

    def open(self) -> io.BufferedReader:
        with convert_errors():
            raw = self.open_raw()
        stream: io.BufferedReader = io.BufferedReader(_CheckedStream(raw, self.on_read), _BUFFER_BYTES)
        return decompress(stream) if self.name.endswith(".zst") else stream

    def starts_with(self, magic: bytes) -> bool:
        with self.open() as stream:
            return stream.read(len(magic)) == magic

    def copy(self, target: Path) -> None:
        if self.size + RESERVED_BYTES > shutil.disk_usage(target.parent).free:
            raise Unreadable("the disk has no room to unpack it")
        with self.open() as stream, convert_errors(), target.open("wb") as copy:
            shutil.copyfileobj(stream, copy)

    def skip(self, reason: str) -> Skipped:
        return Skipped("", make_title(self.name), reason)


class _CheckedStream(io.RawIOBase):
    """Counts and limits the bytes of a stream, and raises its errors as `Unreadable`."""

    def __init__(
        self, stream: IO[bytes], on_read: Callable[[int], None] | None, *errors: type[Exception]
    ) -> None:
        self._stream, self._on_read, self._errors, self._size = stream, on_read, errors, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with convert_errors(*self._errors):
            data = self._stream.read(len(buffer))
        self._size += len(data)
        if self._size > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than {MAX_FILE_BYTES // 2**30} GiB")
        if self._on_read:
            self._on_read(len(data))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()


@contextmanager
def convert_errors(*more: type[Exception]) -> Iterator[None]:
    caught: tuple[type[Exception], ...] = (*_READ_ERRORS, *more)
    try:
        yield
    except caught as error:
        if isinstance(error, OSError) and error.strerror:
            raise Unreadable(f"the system reported: {error.strerror}") from error
        if isinstance(error, RuntimeError):
            raise Unreadable("the zip has a password or an unusual compression. Unpack it first") from error
        raise Unreadable("it is damaged or cut off") from error


def decompress(stream: io.BufferedReader) -> io.BufferedReader:
    import zstandard

    reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
    return io.BufferedReader(_CheckedStream(reader, None, zstandard.ZstdError), _BUFFER_BYTES)


def describe(path: Path, name: str) -> File:
    with convert_errors():
        size = path.stat().st_size
    if not path.is_file():
        raise Unreadable("it is not a regular file")
    return File(name, size, lambda: path.open("rb"), path)


def list_folder(top: Path) -> tuple[list[File], list[Skipped]]:
    """List the regular files, and what cannot be read. No link is followed, since it may lead elsewhere."""
    found: list[File] = []
    unreadable: list[Skipped] = []
    pending = _list_entries(top)
    while pending:
        _check_count(len(found) + len(pending))
        entry = pending.pop()
        path = Path(entry)
        name = path.relative_to(top).as_posix()
        try:
            with convert_errors():
                if entry.is_file(follow_symlinks=False):
                    found.append(describe(path, name))
                elif entry.is_dir(follow_symlinks=False) and not _IGNORED_FOLDERS.search(f"{name}/"):
                    pending += _list_entries(path)
        except Unreadable as error:
            unreadable.append(Skipped("", make_title(name), error.explain()))
    return sorted(found, key=lambda file: file.path), sorted(unreadable, key=lambda each: each.name)


def _list_entries(folder: Path) -> list[os.DirEntry[str]]:
    with convert_errors(), os.scandir(folder) as entries:
        return list(islice(entries, MAX_FILES + 1))


def list_zip(file: File, stack: ExitStack, scratch: Path | None) -> list[File]:
    """List a zip's members, which can be opened until `stack` closes."""
    path = put_on_disk(file, stack, scratch)
    with convert_errors():
        archive = stack.enter_context(zipfile.ZipFile(path))
    _check_count(len(archive.infolist()))
    members = {member.filename.replace("\\", "/"): member for member in archive.infolist()}
    return [
        File(f"{file.path}/{name}", member.file_size, partial(archive.open, member))
        for name, member in sorted(members.items())
        if not name.endswith("/") and not _IGNORED_FOLDERS.search(name)
    ]


def put_on_disk(file: File, stack: ExitStack, scratch: Path | None) -> Path:
    """Return a path with the file's bytes. Seeking in a zip is slow, so a member is copied to `scratch`."""
    if file.on_disk:
        return file.on_disk
    with convert_errors():
        path = (
            Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="soulkeep-", dir=scratch))) / "file"
        )
    file.copy(path)
    return path


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise Unreadable(f"it has more than {MAX_FILES:,} files")
