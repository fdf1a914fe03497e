"""Keeping files out of git, and asking git whether that worked."""

import os
import re
import subprocess
from pathlib import Path

IGNORE_FILE = ".gitignore"


def top_of(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def would_take(path: Path) -> bool:
    """Whether git follows the file, or would add it. A link counts where it leads."""
    path = path.resolve()
    if not (top := top_of(path.parent)):
        return False
    try:
        command = ["git", "check-ignore", "--quiet", "--", f"./{path.relative_to(top)}"]
        return subprocess.run(command, cwd=top, capture_output=True, timeout=5, check=False).returncode != 0
    except (OSError, subprocess.SubprocessError):
        return True


def ignore_files(root: Path) -> dict[str, str]:
    """Where to put rules, by name from `root`, and what each rule there starts with.

    `.gitignore` holds in a repository that is made later, and `info/exclude` outlasts a stash or a checkout.
    """
    files = {IGNORE_FILE: "/"}
    if (top := top_of(root)) and (top / ".git").is_dir():
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        files[os.path.relpath(top / ".git/info/exclude", root)] = "/" + re.sub(r"([*?\[\\])", r"\\\1", prefix)
    return files
