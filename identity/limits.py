"""Size limits and validation for stored text. Text over a limit is rejected, never truncated."""

from identity.errors import Invalid, TooLarge
from textlib.control_characters import UNSTORABLE

KIB = 1024
MIB = 1024 * KIB

MAX_FILE_BYTES = MIB
FILE_WARNING_BYTES = 50_000
MAX_NOTE_BYTES = 16 * KIB
MAX_NAME_CHARS = 80
MAX_PENDING_PROPOSALS = 100
MAX_PROPOSAL_REVISIONS = 20


def validate_text(text: str, what: str, max_bytes: int, *, required: bool = True) -> str:
    """Return `text` unchanged, or raise. `what` starts the error message, such as "A comment"."""
    _check_characters(text, what, required)
    if (size := len(text.encode())) > max_bytes:
        limit = f"{max_bytes // MIB} MiB" if max_bytes >= MIB else f"{max_bytes // KIB} KiB"
        raise TooLarge(f"{what} may be at most {limit}, and this is {size:,} bytes. Split or shorten it.")
    return text


def validate_file(content: str) -> str:
    return validate_text(content, "A self-file", MAX_FILE_BYTES, required=False)


def validate_line(text: str, what: str, max_chars: int, *, required: bool = True) -> str:
    """Return `text` with its whitespace collapsed to one line, or raise."""
    _check_characters(text, what, required)
    line = " ".join(text.split())
    if len(line) > max_chars:
        raise Invalid(
            f"{what} may be at most {max_chars:,} characters, and this is {len(line):,}. Shorten it."
        )
    return line


def _check_characters(text: str, what: str, required: bool) -> None:
    if required and not text.strip():
        raise Invalid(f"{what} cannot be empty.")
    if found := UNSTORABLE.search(text):
        raise Invalid(f"{what} cannot hold U+{ord(found[0]):04X}, found at character {found.start() + 1:,}.")
