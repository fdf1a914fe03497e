"""Asking git about a repository, and about the files that it would take."""

import os
import re
import subprocess
from pathlib import Path

IGNORE_FILE = ".gitignore"
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def top_of(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def _run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes] | None:
    """None if git is missing or does not answer."""
    # Inside one of git's own hooks, these name another repository than the folder's.
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=env, capture_output=True, timeout=5, check=False
        )
    except (OSError, subprocess.SubprocessError):
        return None


def _output(folder: Path, *arguments: str) -> str:
    result = _run(folder, *arguments)
    return os.fsdecode(result.stdout).removesuffix("\n") if result and not result.returncode else ""


def remote_url(folder: Path) -> str:
    """The address of `origin`, or else of the first remote."""
    urls: dict[str, str] = {}
    for line in _output(folder, "remote", "--verbose").splitlines():
        name, _, url = line.partition("\t")
        urls.setdefault(name, url.rpartition(" (")[0])
    return urls.get("origin") or next(iter(urls.values()), "")


def common_folder(top: Path) -> Path | None:
    """The `.git` folder that all worktrees of a repository share."""
    found = _output(top, "rev-parse", "--git-common-dir")
    return (top / found).resolve() if found else None


def would_take(path: Path) -> bool:
    """Whether git follows the file, or would add it. A link counts where it leads."""
    path = path.resolve()
    if not (top := top_of(path.parent)):
        return False
    result = _run(top, "check-ignore", "--quiet", "--", f"./{path.relative_to(top)}")
    return result is None or result.returncode != 0


def ignore_files(root: Path) -> dict[str, str]:
    """Where to put rules, by name from `root`, and what each rule there starts with.

    `.gitignore` holds in a repository that is made later, and `info/exclude` outlasts a stash or a checkout.
    """
    files = {IGNORE_FILE: "/"}
    if (top := top_of(root)) and (top / ".git").is_dir():
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        files[os.path.relpath(top / ".git/info/exclude", root)] = "/" + re.sub(r"([*?\[\\])", r"\\\1", prefix)
    return files
