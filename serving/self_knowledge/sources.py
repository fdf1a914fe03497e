"""List, read and search the installed docs and source.

A caller's path is only a key into the list of readable files, and never reaches the file system.
"""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings

from identity.actors import Actor
from identity.errors import Invalid, NotFound
from identity.models import Soul
from soulkeep import PACKAGES

MAX_MATCHES = 50
MAX_WORDS = 20


def _list_folders() -> Iterator[tuple[str, Path, str]]:
    """Yield each folder's name, its location in a checkout or wheel, and the glob of its readable files."""
    yield "docs", settings.ASSETS / "docs", "**/*.md"
    yield "templates", settings.ASSETS / "templates", "**/*.md"
    for package in PACKAGES:
        folder = Path(import_module(package).__path__[0])
        yield package, folder, "**/*.py"
        yield package, folder, "data/**/*.yaml"


def _find_readable_files() -> dict[str, Path]:
    home, found = settings.SOULKEEP_HOME.resolve(), {}
    for name, place, pattern in _list_folders():
        folder = place.resolve()
        for file in sorted(folder.glob(pattern)):
            path = f"{name}/{file.relative_to(folder).as_posix()}"
            # An operator may have typed values into a settings file.
            private = "/." in path or (file.stem.endswith("settings") and file.suffix == ".py")
            in_home = home.is_relative_to(folder) and file.is_relative_to(home)
            if not (private or in_home) and file.resolve() == file and file.is_file():
                found[path] = file
    return found


def list_paths(actor: Actor, soul: Soul, prefix: str = "") -> list[str]:
    actor.require_reader(soul)
    return [path for path in _find_readable_files() if path.startswith(prefix)]


def read(actor: Actor, soul: Soul, path: str) -> str:
    actor.require_reader(soul)
    if file := _find_readable_files().get(path):
        return _read_text(file)
    raise NotFound("That is none of the installed docs and source files. List or search them for a path.")


def search(actor: Actor, soul: Soul, query: str, prefix: str = "") -> dict[str, Any]:
    """Find the first lines that have every word of `query`, ignoring case. Docs come before source."""
    actor.require_reader(soul)
    words = set(query.casefold().split())
    if not 0 < len(words) <= MAX_WORDS:
        raise Invalid(f"Search for between 1 and {MAX_WORDS} words.")
    matches = (
        {"path": path, "line": number, "text": line.strip()}
        for path, file in _find_readable_files().items()
        if path.startswith(prefix)
        for number, line in enumerate(_read_text(file).split("\n"), start=1)
        if all(word in line.casefold() for word in words)
    )
    found = list(islice(matches, MAX_MATCHES + 1))
    notice = "" if found else "No line has all of these words. Try fewer."
    if len(found) > MAX_MATCHES:
        notice = f"These are the first {MAX_MATCHES} lines. Add a word, or search one folder."
    return {"results": found[:MAX_MATCHES], "notice": notice}


def _read_text(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")
