"""Format command lines and paths for the operating system that the agent runs on."""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import PurePath

IS_WINDOWS = sys.platform == "win32"

# Git Bash, PowerShell and cmd all read such a word literally.
_PLAIN_WORD = re.compile(r"[\w./:-][\w./:~-]*")
# PowerShell reads each of these characters as a single quote.
_QUOTE = "['‘’‚‛]"
_POWERSHELL_PROGRAM = re.compile(rf"& '((?:{_QUOTE}{{2}}|[^'])*)'")
_RESERVED_NAME = re.compile(r'[<>:"|?*\\]|[. ]$|^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]) *(?:\.|$)', re.I)


def join_command(words: Sequence[str]) -> str:
    """Join words for a POSIX shell. On Windows, for any shell, or for PowerShell if a word needs quotes."""
    if not IS_WINDOWS:
        return shlex.join(words)
    if all(map(_PLAIN_WORD.fullmatch, words)):
        return " ".join(words)
    return " ".join(["&", *map(_quote_for_powershell, words)])


def needs_powershell(line: str) -> bool:
    return line.startswith("& ")


def find_program(line: str) -> str:
    """Return the first word of a line from `join_command`."""
    found = _POWERSHELL_PROGRAM.match(line)
    return re.sub(rf"({_QUOTE})\1", r"\1", found[1]) if found else shlex.split(line)[0]


def prefix_with_cd(folder: PurePath, line: str) -> str:
    """Return a line to paste, which changes to `folder` and runs `line` only if that succeeds."""
    if IS_WINDOWS:
        return f"cd -LiteralPath {_quote_for_powershell(str(folder))} -ErrorAction Stop; {line}"
    return f"cd {shlex.quote(str(folder))} && {line}"


def _quote_for_powershell(word: str) -> str:
    return "'" + re.sub(_QUOTE, r"\g<0>\g<0>", word) + "'"


def convert_url_path(path: str) -> str:
    """Convert a file URL's path to a local one. On Windows, drop the slash in `/c:/work`."""
    return re.sub(r"^/(?=[A-Za-z]:)", "", path) if IS_WINDOWS else path


def allows_file_name(name: str) -> bool:
    """Return whether a relative path with forward slashes is a valid file name on this system."""
    return not IS_WINDOWS or not any(map(_RESERVED_NAME.search, name.split("/")))
