"""Asking git about a repository, and about the files that it would take."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from soulkeep.client.http import ClientError
from transfer.platforms import ignore_rules

IGNORE_FILE = ignore_rules.FILE
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def top_of(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def _run(folder: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes] | None:
    """None if git is missing or does not answer."""
    # Inside one of git's own hooks, these name another repository than the folder's.
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=env, input=stdin, capture_output=True, timeout=5, check=False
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


def taken(root: Path, names: Iterable[str]) -> list[str]:
    """The files that git follows, or would add. A link counts where it leads."""
    by_repository: dict[Path, dict[str, bytes]] = defaultdict(dict)
    for name in names:
        path = (root / name).resolve()
        if top := top_of(path.parent):
            by_repository[top][name] = os.fsencode(f"./{path.relative_to(top).as_posix()}")
    found = []
    for top, paths in by_repository.items():
        result = _run(top, "check-ignore", "-z", "--stdin", stdin=b"\0".join(paths.values()))
        ignored = set(result.stdout.split(b"\0")) if result else set()
        found += [name for name, path in paths.items() if path not in ignored]
    return sorted(found)


def tracked(root: Path, names: Iterable[str]) -> list[str]:
    """The files that git follows already, which no ignore rule can hide."""
    found = []
    for name in names:
        path = (root / name).resolve()
        top = top_of(path.parent)
        if top and _output(top, "--literal-pathspecs", "ls-files", "--", path.relative_to(top).as_posix()):
            found.append(name)
    return found


def require_ignored(root: Path, names: Iterable[str]) -> None:
    """Refuse to go on if git would take one of these files, which are about to get private text."""
    if exposed := taken(root, names):
        raise ClientError(
            f"Git would take {', '.join(exposed[:5])} in {root}, so your private text was not written. "
            "Take such files out of git with `git rm --cached`, and try again."
        )


def ignore_files(root: Path) -> dict[str, str]:
    """Where to put rules, by name from `root`, and what each rule there starts with.

    `.gitignore` holds in a repository that is made later, and `info/exclude` outlasts a stash or a checkout.
    """
    files = {IGNORE_FILE: "/"}
    if (top := top_of(root)) and (top / ".git").is_dir():
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        files["../" * prefix.count("/") + ".git/info/exclude"] = "/" + ignore_rules.escape(prefix)
    return files
