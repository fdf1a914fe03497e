"""Validate, normalise and classify the paths of self-files."""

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

# With self space off, these two files are served at an alternate path. They are stored at the usual one.
ALTERNATE_PATHS = {GOALS: "ops/goals.md", METHODOLOGY: "ops/methodology/methodology.md"}
_STORED_AS = {alternate: stored for stored, alternate in ALTERNATE_PATHS.items()}

PRIVATE = ("owner/", GOALS, "self/relationships.md", "self/journal/", "self/sessions/")
"""Path prefixes of the owner's private files. No moderator reads these, so the owner alone decides."""

MAX_CHARS = 400
MAX_NAME_BYTES = 255
# Control characters, line separators, overrides of the writing direction, and surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def make_key(path: str) -> str:
    """Return the case-folded, normalised form in which paths are compared."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", path).casefold())


def clean(path: str) -> str:
    """Validate `path`, and return it in Unicode's composed form (NFC)."""
    if len(path) > MAX_CHARS:
        raise _build_error(f"may be at most {MAX_CHARS} characters")
    if found := _UNSAFE.search(path):
        raise _build_error(f"cannot hold the control character U+{ord(found[0]):04X}")
    # Check the normalised form, in which a full-width dot or slash has become the plain one.
    folded = make_key(path)
    *folders, name = parts = folded.split("/")
    if folded.startswith("/") or re.match("[a-z]:", folded):
        raise _build_error("is relative to the soul, like core/history.md, and cannot be absolute")
    if "\\" in folded or folded.count("/") != path.count("/"):
        raise _build_error("separates its folders with a plain /")
    if any(not part.strip(". ") for part in parts):
        raise _build_error('cannot have an empty part, "." or ".."')
    if any(part != part.strip() for part in parts):
        raise _build_error("cannot have a space at either end of a name")
    if not name.endswith(".md") or name == ".md" or any(folder.endswith(".md") for folder in folders):
        raise _build_error("names a Markdown file, so its last part, and no other, ends in .md")
    if any(len(part.encode()) > MAX_NAME_BYTES for part in [*parts, *path.split("/")]):
        raise _build_error(f"may have names of at most {MAX_NAME_BYTES} bytes, as on a disk")
    if len(folded) > MAX_CHARS:
        raise _build_error(f"may be at most {MAX_CHARS} characters")
    return unicodedata.normalize("NFC", path)


def _build_error(rule: str) -> Invalid:
    return Invalid(f"A path {rule}.", code="invalid_path")


def get_stored_path(path: str) -> str:
    """Return the path at which a file is stored, given its usual or its alternate path."""
    return _STORED_AS.get(make_key(path), path)


def get_served_path(path: str, self_space: bool) -> str | None:
    """Return where the file stored at `path` is served, or None if it is hidden because self space is off."""
    if self_space or not make_key(path).startswith("self/"):
        return path
    return ALTERNATE_PATHS.get(path)


def get_display_path(path: str, self_space: bool) -> str:
    """Return the path to display for a file, even a hidden one."""
    return get_served_path(path, self_space) or path


def is_shared(path: str) -> bool:
    return make_key(path).startswith("shared/")


def is_about_owner(path: str) -> bool:
    return make_key(path).startswith("owner/")


def is_private(path: str) -> bool:
    return make_key(get_stored_path(path)).startswith(PRIVATE)


def get_stem(path: str) -> str:
    return PurePosixPath(path).stem
