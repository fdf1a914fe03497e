"""Name a project, for storing its handoffs.

The name is the git remote, such as `github.com/acme/api`, or else the path, such as `~/work/api`. Clones and
worktrees thus share a name, and unrelated folders that are both called `api` do not.
"""

import hashlib
import re
from pathlib import Path
from urllib.parse import unquote

from soulkeep.client import git
from transfer.platforms import system

MAX_CHARS = 400
MAX_LOCAL_CLONES = 8
_URL = re.compile(
    r"[\w+.-]+://(?:[^?#]*@)?(?P<host>[\w.-]+|\[[\w:]+\])(?::\d*)?/(?P<path>[^?#@]+)(?:[?#].*)?"
)
_SCP = re.compile(r"(?:[^/]*@)?(?P<host>[\w.-]+):(?![:]|//)(?P<path>[^?#]+)")
# What Azure DevOps and Bitbucket have in only one of a repository's ssh and https addresses.
_TRANSPORT_PARTS = re.compile(r"^(?:v3|scm)/(?=.+/)|(?<=/)_git/")


def get_name(folder: Path) -> str:
    source = _find_main_worktree(folder)
    # A clone of a folder on this machine is the same project as that folder.
    for _ in range(MAX_LOCAL_CLONES):
        url = git.get_remote_url(source) if _is_repository(source) else ""
        local = url
        if url.startswith("file://"):
            local = system.convert_url_path(unquote(url.removeprefix("file://")))
        # A Windows drive looks like a host in the short form of an ssh address.
        if not Path(local).drive:
            if name := parse_remote_name(url):
                return name
            if not local or ":" in local.partition("/")[0]:
                break
        origin = (source / Path(local).expanduser()).resolve()
        origin = origin.parent if origin.name == ".git" else origin
        source = _find_main_worktree(origin) if (origin / ".git").exists() else origin
    return _format_path(source)


def get_path_name(folder: Path) -> str:
    """Return the name that the project has while it has no remote."""
    return _format_path(_find_main_worktree(folder))


def get_folder_name(folder: Path) -> str:
    """Return the name that release 0.2.0 gave the project."""
    return (git.find_root(folder) or folder).name


def parse_remote_name(url: str) -> str:
    """Return a remote's host and path, without the credentials, port and suffix that can vary."""
    found = _URL.fullmatch(url) or _SCP.fullmatch(url)
    if not found:
        return ""
    host = re.sub(r"^(?:ssh|altssh|www)\.(?=.+\.)", "", found["host"].lower())
    path = _TRANSPORT_PARTS.sub("", unquote(found["path"]).lower().strip("/").removesuffix(".git").strip("/"))
    return _make_storable(f"{host}/{path}")


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / "HEAD").is_file()


def _find_main_worktree(folder: Path) -> Path:
    """Return the repository's main worktree, or `folder` if it is in no repository."""
    folder = folder.resolve()
    top = git.find_root(folder)
    # A repository of dotfiles holds the whole home folder, and the projects in it are not one project.
    if not top or top == Path.home().resolve():
        return folder
    if (top / ".git").is_dir():
        return top
    shared = git.find_common_dir(top) or top
    return shared.parent if shared.name == ".git" else shared


def _format_path(folder: Path) -> str:
    home = Path.home().resolve()
    return _make_storable(("~" / folder.relative_to(home) if home in folder.parents else folder).as_posix())


def _make_storable(name: str) -> str:
    """Make a name one printable line of limited length. A changed name gets a hash, to stay unique."""
    line = " ".join("".join(char if char.isprintable() else "?" for char in name).split())
    if line == name and len(name) <= MAX_CHARS:
        return name
    digest = hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:8]
    return f"/{digest}…{line[-MAX_CHARS:]}"
