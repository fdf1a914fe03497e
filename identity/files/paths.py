"""Paths of self-files: which are valid, and when two are the same."""

import re
import unicodedata
from pathlib import PurePosixPath

from identity.errors import Invalid

IDENTITY = "self/identity.md"
INSTRUCTIONS = "instructions.md"
METHODOLOGY = "self/methodology.md"
GOALS = "self/goals.md"
DERIVATION = "ops/derivation.md"
DESCRIPTION = "owner/description.md"
PRIVATE_INSTRUCTIONS = "owner/instructions.md"
PORTRAIT = "owner/portrait.md"
SHARED_INSTRUCTIONS = "shared/instructions.md"

# With self space off these two stay in use, under a second name. They are stored under the first.
TWINS = {GOALS: "ops/goals.md", METHODOLOGY: "ops/methodology/methodology.md"}
_STORED_AS = {twin: stored for stored, twin in TWINS.items()}

PRIVATE = ("owner/", GOALS, "self/relationships.md", "self/journal/", "self/sessions/")
"""How the paths begin that hold the owner's life. No moderator reads these, so the owner alone decides."""

MAX_CHARS = 400
MAX_NAME_BYTES = 255
# Control characters, line separators, overrides of the writing direction, and surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def key(path: str) -> str:
    """The form in which paths are compared."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", path).casefold())


def clean(path: str) -> str:
    """Return `path` in composed form, or refuse it."""
    if len(path) > MAX_CHARS:
        raise _refusal(f"may be at most {MAX_CHARS} characters")
    if found := _UNSAFE.search(path):
        raise _refusal(f"cannot hold the control character U+{ord(found[0]):04X}")
    # Checked as compared, since a full-width dot or slash is then the plain one.
    folded = key(path)
    *folders, name = parts = folded.split("/")
    if folded.startswith("/") or re.match("[a-z]:", folded):
        raise _refusal("is relative to the soul, like core/history.md, and cannot be absolute")
    if "\\" in folded or folded.count("/") != path.count("/"):
        raise _refusal("separates its folders with a plain /")
    if any(not part.strip(". ") for part in parts):
        raise _refusal('cannot have an empty part, "." or ".."')
    if any(part != part.strip() for part in parts):
        raise _refusal("cannot have a space at either end of a name")
    if not name.endswith(".md") or name == ".md" or any(folder.endswith(".md") for folder in folders):
        raise _refusal("names a Markdown file, so its last part, and no other, ends in .md")
    if any(len(part.encode()) > MAX_NAME_BYTES for part in [*parts, *path.split("/")]):
        raise _refusal(f"may have names of at most {MAX_NAME_BYTES} bytes, as on a disk")
    if len(folded) > MAX_CHARS:
        raise _refusal(f"may be at most {MAX_CHARS} characters")
    return unicodedata.normalize("NFC", path)


def _refusal(rule: str) -> Invalid:
    return Invalid(f"A path {rule}.", code="invalid_path")


def stored(path: str) -> str:
    """The path under which the file at `path` is kept."""
    return _STORED_AS.get(key(path), path)


def served(path: str, self_space: bool) -> str | None:
    """Where the file kept at `path` appears, or None while self space hides it."""
    if self_space or not key(path).startswith("self/"):
        return path
    return TWINS.get(path)


def shown(path: str, self_space: bool) -> str:
    """What to call a file, hidden or not."""
    return served(path, self_space) or path


def is_shared(path: str) -> bool:
    return key(path).startswith("shared/")


def is_about_owner(path: str) -> bool:
    return key(path).startswith("owner/")


def is_private(path: str) -> bool:
    return key(stored(path)).startswith(PRIVATE)


def stem(path: str) -> str:
    return PurePosixPath(path).stem
