"""Find out how the program that runs a hook or the MCP bridge was started."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from transfer.platforms import terminals

SHELLS = ("sh", "bash", "dash", "zsh", "fish", "cmd", "powershell", "pwsh")


class Process(NamedTuple):
    id: int
    words: list[str]
    """The command line. Empty if this account may not read it."""


def is_interactive(*batch_options: str) -> bool:
    """Return whether the program's input and output are a terminal, and it has none of `batch_options`."""
    program = _find_program()
    if not program or _has_option(program, batch_options):
        return False
    return terminals.is_terminal(program.id, 0) and terminals.is_terminal(program.id, 1)


def has_option(*options: str) -> bool:
    program = _find_program()
    return program is not None and _has_option(program, options)


def list_ancestors(count: int) -> list[int]:
    """List the ids of the nearest processes above this one, the parent first."""
    return [process.id for process in islice(_walk_up(), count)]


def _has_option(process: Process, options: tuple[str, ...]) -> bool:
    return any(word.partition("=")[0] in options for word in process.words[1:])


def _find_program() -> Process | None:
    return next(dropwhile(_is_shell, _walk_up()), None)


def _is_shell(process: Process) -> bool:
    return bool(process.words) and Path(process.words[0]).stem.lstrip("-").lower() in SHELLS


def _walk_up() -> Iterator[Process]:
    # Imported here, since most hooks do not need psutil and it would slow their start.
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process().parent()
        while process:
            words = []
            with suppress(psutil.AccessDenied):
                words = process.cmdline()
            # On Windows, a virtual environment's python.exe runs the real one as a child.
            if not words or words[1:] != sys.orig_argv[1:]:
                yield Process(process.pid, words)
            process = process.parent()
