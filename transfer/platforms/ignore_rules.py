"""Build the `.gitignore` files that keep an export's private files out of git."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

FILE = ".gitignore"


def build_for_files(private: Iterable[str], private_folders: Collection[str]) -> dict[str, str]:
    """Return each .gitignore's text. Each is beside what it hides, so no parent's rule overrides it."""
    rules: dict[str, set[str]] = defaultdict(set)
    for name in private:
        whole = next((folder for folder in private_folders if name.lower().startswith(folder.lower())), "")
        folder, file = posixpath.split(name)
        # One rule for a whole folder, since the names of its files are private too.
        if whole:
            rules[name[: len(whole)] + FILE].add("*")
        else:
            rules[posixpath.join(folder, FILE)].add(f"/{escape(file)}")
    return {name: "".join(f"{rule}\n" for rule in sorted(found)) for name, found in rules.items()}


def escape(name: str) -> str:
    return re.sub(r"([*?\[\\])", r"\\\1", name)
