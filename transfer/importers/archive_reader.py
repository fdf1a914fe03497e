"""Read a folder, a zip or a single file for import, within limits on size and number of files."""

import os
import posixpath
import re
import stat
import weakref
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from identity.errors import Invalid, TooLarge
from identity.limits import MIB

MAX_BYTES = 200 * MIB
MAX_FILES = 20_000
MAX_NAME_CHARS = 4096
MAX_LINK_HOPS = 16
# Installed packages. They are never imported, so their symlinks may safely point outside the folder.
_VENDORED = re.compile(r"(?:^|/)(?:node_modules|\.?venv|site-packages|__pycache__|__MACOSX)/")
_SECRET = re.compile(
    r"(?:^|/)(?:\.env[^/]*|[^/]*\.(?:env|pem|key)|\.netrc|auth(?:-profiles)?\.json"
    r"|\.?(?:secrets?|credentials?|passwords?|api[-_ ]?keys?)(?:\.\w+|/.*)?)$",
    re.IGNORECASE,
)
SECRET_REASON = "It holds secrets, which are never imported."
_UTF8_NAMES = 0x800


class Member(NamedTuple):
    size: int
    read: Callable[[], bytes]


class LazyFiles(Mapping[str, bytes]):
    """File contents by path. A file is read on each access, and is not cached."""

    def __init__(self) -> None:
        self.members: dict[str, Member] = {}

    def __getitem__(self, path: str) -> bytes:
        return self.members[path].read()

    def __contains__(self, path: object) -> bool:
        return path in self.members

    def __iter__(self) -> Iterator[str]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)


class Tree:
    """The files to import. Every path is POSIX, and relative to the folder or zip."""

    def __init__(self, contents: Mapping[str, bytes] | None = None, *, name: str = "") -> None:
        self.name, self.files, self.size = name, LazyFiles(), 0
        self.unread: dict[str, str] = {}
        """By path, the reason why a file was not read."""
        self.real_paths: dict[str, str] = {}
        """The real path of each file that is reached through a symlink to a folder."""
        for path, data in (contents or {}).items():
            self.add(path, Member(len(data), partial(bytes, data)))

    def add(self, path: str, member: Member) -> None:
        self.files.members[path] = member
        self.size += member.size
        check_limits(len(self.files), self.size)


def is_vendored(path: str) -> bool:
    return bool(_VENDORED.search(path))


def is_secret(path: str) -> bool:
    return bool(_SECRET.search(path))


def check_limits(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise TooLarge(f"An import may have at most {MAX_FILES:,} files. Give only the agent's own folder.")
    if size > MAX_BYTES:
        raise TooLarge(
            f"An import may be at most {MAX_BYTES // MIB} MiB unpacked. Give only the agent's own folder."
        )


def read(path: Path) -> Tree:
    with _convert_read_errors(path):
        if path.is_dir():
            return _read_folder(path.resolve())
        if not path.is_file():
            raise Invalid(f"There is no folder or file at {path}.")
        with path.open("rb") as file:
            if is_zip(path.name, file.read(4)):
                return open_zip(path, path.stem)
        tree = Tree()
        tree.add(path.name, Member(path.stat().st_size, partial(_read_file, path)))
        return tree


def _read_file(path: Path) -> bytes:
    with _convert_read_errors(path):
        return path.read_bytes()


@contextmanager
def _convert_read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(f"Cannot read {error.filename or path}: {error.strerror or error}.") from error


def is_zip(name: str, start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04") or name.lower().endswith((".zip", ".charx"))


def _read_folder(top: Path) -> Tree:
    tree = Tree(name=top.name)
    links, regular, size = {}, {}, 0
    for count, (path, entry) in enumerate(_walk(top), start=1):
        if entry.is_symlink():
            links[path] = Path(os.path.relpath(os.path.realpath(entry), top)).as_posix()
        elif entry.is_file():
            regular[path] = entry.stat().st_size
            size += regular[path]
        else:
            tree.unread[path] = "It is not a regular file."
        check_limits(count, size)
    _require_inside(links)
    for path in sorted(regular):
        tree.add(path, Member(regular[path], partial(_read_file, top / path)))
    return _resolve_links(tree, links)


def _walk(top: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    pending = [""]
    while pending:
        folder = pending.pop()
        with os.scandir(top / folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield folder + entry.name, entry
                elif entry.name != ".git":
                    pending.append(f"{folder}{entry.name}/")


def open_zip(path: Path, title: str = "") -> Tree:
    """Read a zip on disk. It stays open for as long as the tree's files are in use."""
    file = path.open("rb")
    try:
        tree = read_zip(file, title)
    except BaseException:
        file.close()
        raise
    weakref.finalize(tree.files, file.close)
    return tree


def read_zip(file: IO[bytes], title: str = "") -> Tree:
    tree, links = Tree(name=title), {}
    with _convert_zip_errors():
        _check_entry_count(file)
        archive = zipfile.ZipFile(file)
        named = [(_get_member_path(member), member) for member in archive.infolist()]
        wanted = [(name, member) for name, member in named if name and "/.git/" not in f"/{name}"]
        check_limits(len(wanted), sum(member.file_size for _, member in wanted))
        for name, member in sorted(wanted, key=lambda pair: pair[0]):
            if name in tree.files or name in links:
                raise Invalid(f"The zip has two files named {name!r}. Rename one, and zip it again.")
            _verify(archive, member)
            if stat.S_ISLNK(member.external_attr >> 16):
                target = _unpack(archive, member, MAX_NAME_CHARS).decode(errors="replace").replace("\\", "/")
                links[name] = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            else:
                tree.add(name, Member(member.file_size, partial(_unpack, archive, member, member.file_size)))
    _require_inside(links)
    return _resolve_links(tree, links)


@contextmanager
def _convert_zip_errors() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
        raise Invalid(f"The zip is damaged ({error}). Make it again.") from error


def _check_entry_count(file: IO[bytes]) -> None:
    """Estimate the count from the raw bytes, since `zipfile` builds an object for every entry at once."""
    file.seek(0)
    entries = sum(part.count(b"PK\1\2") for part in iter(lambda: file.read(MIB), b""))
    # Folders and what is under .git are entries, and do not count as files.
    check_limits(entries // 10, 0)


def _get_member_path(member: zipfile.ZipInfo) -> str:
    """Return the member's checked path, or "" for a folder."""
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_NAMES:
        # macOS and Linux write UTF-8 without setting the flag.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if name != "/" and (re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/")):
        raise Invalid(f"The zip has an absolute path or one with “..”: {name[:200]!r}. Nothing was imported.")
    if len(name) > MAX_NAME_CHARS:
        raise Invalid(f"The zip has a path of over {MAX_NAME_CHARS:,} characters. Shorten it.")
    return "" if name.endswith("/") else posixpath.normpath(name)


def _verify(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    # Only these two methods can stop unpacking at a given size. A header that understates the size then
    # fails the checksum.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise Invalid("The zip has a password or an unusual compression. Make an ordinary zip.")
    with archive.open(member) as file:
        while file.read(MIB):
            pass


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, max_bytes: int) -> bytes:
    with _convert_zip_errors(), archive.open(member) as file:
        return file.read(max_bytes)


def _require_inside(links: dict[str, str]) -> None:
    for path, target in links.items():
        if re.match(r"/|[A-Za-z]:/|\.\.(?:/|$)", target) and not is_vendored(path):
            raise Invalid(
                f"{path} is a link that leads out of the folder, so nothing was imported. "
                "Remove the link, or put a copy in its place."
            )


def _resolve_links(tree: Tree, links: dict[str, str]) -> Tree:
    """Add the files that each symlink points at under the link's path, or record why not."""
    own = sorted(tree.files)
    for path in sorted(links):
        target = _follow_link(path, links)
        # "0" is the character after "/", so this slice is the files under `target`.
        inside = own[bisect_left(own, f"{target}/") : bisect_left(own, f"{target}0")]
        if is_vendored(path):
            tree.unread[path] = "It is a link among installed packages."
        elif target in tree.files and is_secret(target):
            tree.unread[path] = SECRET_REASON
        elif target in tree.files:
            tree.add(path, tree.files.members[target])
        elif inside and not path.startswith(f"{target}/") and not is_secret(target):
            for file in inside:
                alias = path + file.removeprefix(target)
                tree.real_paths[alias] = file
                tree.add(alias, tree.files.members[file])
        else:
            tree.unread[path] = "It is a link that leads to no file of its own."
    return tree


def _follow_link(path: str, links: dict[str, str]) -> str:
    for _ in range(MAX_LINK_HOPS):
        ends = (match.start() for match in re.finditer("/|$", path))
        link = next((path[:end] for end in ends if path[:end] in links), None)
        if link is None:
            break
        path = posixpath.normpath(links[link] + path.removeprefix(link))
    return path
