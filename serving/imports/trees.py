"""The files of a folder, a zip or a single file, read within limits. Nothing is unpacked to disk."""

import os
import posixpath
import re
import stat
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from identity.errors import Invalid, TooLarge
from identity.limits import MIB

MAX_BYTES = 200 * MIB
MAX_FILES = 20_000
MAX_NAME_CHARS = 4096
LINK_HOPS = 16
# Installed packages. They are listed and never imported, so their links, which often lead out, do no harm.
_VENDORED = re.compile(r"(?:^|/)(?:node_modules|\.?venv|site-packages|__pycache__|__MACOSX)/")
_SECRET = re.compile(
    r"(?:^|/)(?:\.env[^/]*|[^/]*\.(?:env|pem|key)|\.netrc|auth(?:-profiles)?\.json"
    r"|\.?(?:secrets?|credentials?|passwords?|api[-_ ]?keys?)(?:\.\w+|/.*)?)$",
    re.IGNORECASE,
)
SECRET = "It holds secrets, which are never imported."
_UTF8_NAMES = 0x800


@dataclass
class Tree:
    """Every path is POSIX, and relative to what was given."""

    files: dict[str, bytes] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    """Why, by path."""
    real: dict[str, str] = field(default_factory=dict)
    """For a path through a link to a folder, the file's own path."""
    name: str = ""
    size: int = 0

    def add(self, path: str, data: bytes) -> None:
        self.files[path] = data
        self.size += len(data)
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
    try:
        if path.is_dir():
            return _from_folder(path.resolve())
        if not path.is_file():
            raise Invalid(f"There is no folder or file at {path}.")
        with path.open("rb") as file:
            if is_zip(path.name, file.read(4)):
                return from_zip(file, path.stem)
        check_limits(1, path.stat().st_size)
        return Tree({path.name: path.read_bytes()})
    except OSError as error:
        raise Invalid(f"Cannot read {error.filename or path}: {error.strerror or error}.") from error


def is_zip(name: str, start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04") or name.lower().endswith((".zip", ".charx"))


def _from_folder(top: Path) -> Tree:
    tree, links, regular, size = Tree(name=top.name), {}, [], 0
    for count, (path, entry) in enumerate(_walk(top), start=1):
        if entry.is_symlink():
            links[path] = Path(os.path.relpath(os.path.realpath(entry), top)).as_posix()
        elif entry.is_file():
            regular.append(path)
            size += entry.stat().st_size
        else:
            tree.unread[path] = "It is not a regular file."
        check_limits(count, size)
    _require_inside(links)
    for path in sorted(regular):
        tree.add(path, (top / path).read_bytes())
    return _with_links(tree, links)


def _walk(top: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    waiting = [""]
    while waiting:
        folder = waiting.pop()
        with os.scandir(top / folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield folder + entry.name, entry
                elif entry.name != ".git":
                    waiting.append(f"{folder}{entry.name}/")


def from_zip(file: IO[bytes], title: str = "") -> Tree:
    tree, links = Tree(name=title), {}
    try:
        _check_entries(file)
        with zipfile.ZipFile(file) as archive:
            named = [(_member_name(member), member) for member in archive.infolist()]
            wanted = [(name, member) for name, member in named if name and "/.git/" not in f"/{name}"]
            check_limits(len(wanted), sum(member.file_size for _, member in wanted))
            for name, member in sorted(wanted, key=lambda pair: pair[0]):
                if name in tree.files or name in links:
                    raise Invalid(f"The zip has two files named {name!r}. Rename one, and zip it again.")
                data = _unpacked(archive, member)
                if stat.S_ISLNK(member.external_attr >> 16):
                    target = data[:MAX_NAME_CHARS].decode(errors="replace").replace("\\", "/")
                    links[name] = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
                else:
                    tree.add(name, data)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError) as error:
        raise Invalid(f"The zip is damaged ({error}). Make it again.") from error
    _require_inside(links)
    return _with_links(tree, links)


def _check_entries(file: IO[bytes]) -> None:
    """`zipfile` builds an object for every entry before any can be counted."""
    file.seek(0)
    entries = sum(part.count(b"PK\1\2") for part in iter(lambda: file.read(MIB), b""))
    # Folders and what is under .git are entries, and do not count as files.
    check_limits(entries // 10, 0)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Its path, or nothing for a folder."""
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_NAMES:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if name != "/" and (re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/")):
        raise Invalid(f"The zip has an absolute path or one with “..”: {name[:200]!r}. Nothing was imported.")
    if len(name) > MAX_NAME_CHARS:
        raise Invalid(f"The zip has a path of over {MAX_NAME_CHARS:,} characters. Shorten it.")
    return "" if name.endswith("/") else posixpath.normpath(name)


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these two can be stopped at a given size. A header that understates then fails the checksum.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
        raise Invalid("The zip has a password or an unusual compression. Make an ordinary zip.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _require_inside(links: dict[str, str]) -> None:
    for path, target in links.items():
        if re.match(r"/|[A-Za-z]:/|\.\.(?:/|$)", target) and not is_vendored(path):
            raise Invalid(
                f"{path} is a link that leads out of the folder, so nothing was imported. "
                "Remove the link, or put a copy in its place."
            )


def _with_links(tree: Tree, links: dict[str, str]) -> Tree:
    own = sorted(tree.files)
    for path in sorted(links):
        target = _followed(path, links)
        inside = own[bisect_left(own, f"{target}/") : bisect_left(own, f"{target}0")]
        if is_vendored(path):
            tree.unread[path] = "It is a link among installed packages."
        elif target in tree.files and is_secret(target):
            tree.unread[path] = SECRET
        elif target in tree.files:
            tree.add(path, tree.files[target])
        elif inside and not path.startswith(f"{target}/") and not is_secret(target):
            for file in inside:
                tree.real[alias := path + file.removeprefix(target)] = file
                tree.add(alias, tree.files[file])
        else:
            tree.unread[path] = "It is a link that leads to no file of its own."
    return tree


def _followed(path: str, links: dict[str, str]) -> str:
    for _ in range(LINK_HOPS):
        ends = (match.start() for match in re.finditer("/|$", path))
        if (link := next((path[:end] for end in ends if path[:end] in links), None)) is None:
            break
        path = posixpath.normpath(links[link] + path.removeprefix(link))
    return path
