"""How the program that runs a hook was started."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

SHELLS = ("sh", "bash", "dash", "zsh", "fish")


def is_interactive(*batch_options: str) -> bool:
    """Whether it has a terminal, is not piped to or from, and was given none of `batch_options`."""
    process, terminal, words = _describe(os.getppid())
    if _names(words) & set(batch_options):
        return False
    # Only Linux shows where another process's streams lead.
    streams = [Path(f"/proc/{process}/fd/{number}") for number in (0, 1)]
    targets = [str(stream.readlink()) for stream in streams if stream.is_symlink()]
    return terminal and all(target.startswith(("/dev/pts/", "/dev/tty")) for target in targets)


def has_option(*options: str) -> bool:
    return bool(_names(_describe(os.getppid())[2]) & set(options))


def find_parent(process: int) -> int | None:
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        if Path("/proc/self/stat").exists():
            return int(Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[1])
        return int(subprocess.check_output(["ps", "-o", "ppid=", "-p", str(process)], timeout=2))
    return None


def _names(words: list[str]) -> set[str]:
    return {word.partition("=")[0] for word in words}


def _describe(process: int) -> tuple[int, bool, list[str]]:
    """The nearest process that is no shell: its id, whether it has a terminal, and its command line."""
    command = ["ps", "-ww", "-o", "ppid=", "-o", "tty=", "-o", "args=", "-p", str(process)]
    try:
        listed = subprocess.run(command, capture_output=True, timeout=2, check=True).stdout
        parent, terminal, program, *words = os.fsdecode(listed).split()
    except (OSError, ValueError, subprocess.SubprocessError):
        return process, False, []
    if Path(program).name.lstrip("-") in SHELLS:
        return _describe(int(parent))
    return process, not terminal.startswith("?"), words
