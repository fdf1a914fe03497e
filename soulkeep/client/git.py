"""Query git about a repository, and about which files it tracks or ignores."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from soulkeep.client.http import ClientError
from transfer.platforms import ignore_rules

IGNORE_FILE = ignore_rules.FILE
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def find_root(folder: Path) -> Path | None:
    """Return the root of the git working tree that contains `folder`, if any."""
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def _run(folder: Path, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes] | None:
    """Run git in `folder`. Return None if git is missing or times out."""
    # Inside a git hook, these variables point at another repository than the folder's.
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        return subprocess.run(
            ["git", *arguments], cwd=folder, env=env, input=stdin, capture_output=True, timeout=5, check=False
        )
    except (OSError, subprocess.SubprocessError):
        return None


def _read_output(folder: Path, *arguments: str) -> str:
    result = _run(folder, *arguments)
    return os.fsdecode(result.stdout).removesuffix("\n") if result and not result.returncode else ""


def get_remote_url(folder: Path) -> str:
    """Return the URL of `origin`, or else of the first remote."""
    urls: dict[str, str] = {}
    for line in _read_output(folder, "remote", "--verbose").splitlines():
        name, _, url = line.partition("\t")
        urls.setdefault(name, url.rpartition(" (")[0])
    return urls.get("origin") or next(iter(urls.values()), "")


def find_common_dir(top: Path) -> Path | None:
    """Return the `.git` folder that all worktrees of a repository share."""
    found = _read_output(top, "rev-parse", "--git-common-dir")
    return (top / found).resolve() if found else None


def list_not_ignored(root: Path, names: Iterable[str]) -> list[str]:
    """List the files that git tracks or would add. A symlink is judged by its target."""
    by_repository: dict[Path, dict[str, bytes]] = defaultdict(dict)
    for name in names:
        path = (root / name).resolve()
        if top := find_root(path.parent):
            by_repository[top][name] = os.fsencode(f"./{path.relative_to(top).as_posix()}")
    found = []
    for top, paths in by_repository.items():
        result = _run(top, "check-ignore", "-z", "--stdin", stdin=b"\0".join(paths.values()))
        ignored = set(result.stdout.split(b"\0")) if result else set()
        found += [name for name, path in paths.items() if path not in ignored]
    return sorted(found)


def list_tracked(root: Path, names: Iterable[str]) -> list[str]:
    """List the files that git already tracks, which no ignore rule can hide."""
    found = []
    for name in names:
        path = (root / name).resolve()
        top = find_root(path.parent)
        if top and _read_output(
            top, "--literal-pathspecs", "ls-files", "--", path.relative_to(top).as_posix()
        ):
            found.append(name)
    return found


def require_ignored(root: Path, names: Iterable[str]) -> None:
    """Raise ClientError unless git ignores these files, which are about to get private text."""
    if exposed := list_not_ignored(root, names):
        raise ClientError(
            f"Git would take {', '.join(exposed[:5])} in {root}, so your private text was not written. "
            "Take such files out of git with `git rm --cached`, and try again."
        )


def find_ignore_files(root: Path) -> dict[str, str]:
    """Map each ignore file to write, relative to `root`, to the prefix that its rules need.

    `.gitignore` also applies in a repository created later, and `info/exclude` survives a stash or checkout.
    """
    files = {IGNORE_FILE: "/"}
    if (top := find_root(root)) and (top / ".git").is_dir():
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        files["../" * prefix.count("/") + ".git/info/exclude"] = "/" + ignore_rules.escape(prefix)
    return files
