"""The installed docs and source. A caller's path is only ever a key into the list of what may be read."""

from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings

from identity.actors import Actor
from identity.errors import Invalid, NotFound
from identity.models import Soul

PACKAGES = ("soulkeep", "serving", "presets", "memory", "identity", "inference")
MOST_MATCHES = 50
MOST_WORDS = 20


def _places() -> Iterator[tuple[str, Path, str]]:
    """Each folder's name, where a checkout or a wheel has it, and which of its files may be read."""
    yield "docs", settings.ASSETS / "docs", "**/*.md"
    yield "templates", settings.ASSETS / "templates", "**/*.md"
    for package in PACKAGES:
        folder = Path(import_module(package).__path__[0])
        yield package, folder, "**/*.py"
        yield package, folder, "data/**/*.yaml"


def _installed() -> dict[str, Path]:
    home, found = settings.SOULKEEP_HOME.resolve(), {}
    for name, place, pattern in _places():
        folder = place.resolve()
        for file in sorted(folder.glob(pattern)):
            path = f"{name}/{file.relative_to(folder).as_posix()}"
            # An operator may have typed values into a settings file.
            private = "/." in path or (file.stem.endswith("settings") and file.suffix == ".py")
            in_home = home.is_relative_to(folder) and file.is_relative_to(home)
            if not (private or in_home) and file.resolve() == file and file.is_file():
                found[path] = file
    return found


def listing(actor: Actor, soul: Soul, prefix: str = "") -> list[str]:
    actor.require_reader(soul)
    return [path for path in _installed() if path.startswith(prefix)]


def read(actor: Actor, soul: Soul, path: str) -> str:
    actor.require_reader(soul)
    if file := _installed().get(path):
        return _text(file)
    raise NotFound("That is none of the installed docs and source files. List or search them for a path.")


def search(actor: Actor, soul: Soul, query: str, prefix: str = "") -> dict[str, Any]:
    """The first lines that have every word of `query`, in any case, the docs before the source."""
    actor.require_reader(soul)
    words = set(query.casefold().split())
    if not 0 < len(words) <= MOST_WORDS:
        raise Invalid(f"Search for between 1 and {MOST_WORDS} words.")
    matches = (
        {"path": path, "line": number, "text": line.strip()}
        for path, file in _installed().items()
        if path.startswith(prefix)
        for number, line in enumerate(_text(file).split("\n"), start=1)
        if all(word in line.casefold() for word in words)
    )
    found = list(islice(matches, MOST_MATCHES + 1))
    notice = "" if found else "No line has all of these words. Try fewer."
    if len(found) > MOST_MATCHES:
        notice = f"These are the first {MOST_MATCHES} lines. Add a word, or search one folder."
    return {"results": found[:MOST_MATCHES], "notice": notice}


def _text(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")
