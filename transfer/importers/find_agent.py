"""Find the agent among an import's files. They may hold several agents, and only one is imported."""

import re
from collections import defaultdict
from dataclasses import dataclass

from identity import encodings
from identity.errors import Invalid
from identity.files import paths
from transfer.importers import archive_reader, unused_names
from transfer.importers.archive_reader import Tree
from transfer.importers.plans import make_printable
from transfer.importers.readers import character_card, letta, platform_export
from transfer.vault import manifest

# Weights of evidence that a folder holds an agent.
CERTAIN = 2
SOULKEEP_EXPORT = 100
# Files that identify their folder as an agent's, with their weights. Each pattern counts once.
_MARKER_FILES = [
    (re.compile(rf"(?:^|(?<=/))(?:{pattern})$", re.IGNORECASE), weight)
    for pattern, weight in (
        (re.escape(manifest.PATH), SOULKEEP_EXPORT),
        (r"(?-i:SOUL\.md|IDENTITY\.md)|\.arscontexta", 2),
        (r"self/(?:identity|methodology|goals)\.md", 2),
        (r"ops/(?:derivation\.md|goals\.md|methodology/[^/]+\.md)", 2),
        (r"soul\.md", 1),
        (r"identity\.md", 1),
        (r"(?:memories/)?(?:user|memory)\.md", 1),
        (r"instructions\.md", 1),
        (
            r"(?:\.claude/)?claude\.md|(?:agents|gemini|\.?hermes)\.md|\.cursorrules"
            r"|\.(?:claude|cursor)/rules/[^/]+\.mdc?",
            1,
        ),
    )
]
_LAYER = re.compile(r"(?:^|(?<=/))(?:core|index|playbook)/[^/]+\.md$", re.IGNORECASE)
_INSTRUCTIONS = ("instructions.md", "Instructions.md", "INSTRUCTIONS.md")
_SUBFOLDERS = {"self", "ops", "core", "index", "playbook", "shared", "memory", "memories", "notes", "skills"}


@dataclass(frozen=True)
class Root:
    """The folder or file where an agent was found, and the weight of the evidence."""

    path: str
    """A folder with a trailing slash, "" for the top folder, or a file that holds a whole agent."""
    weight: int

    @property
    def label(self) -> str:
        return make_printable(self.path.rstrip("/")) or "."

    @property
    def is_file(self) -> bool:
        return bool(self.path) and not self.path.endswith("/")

    def contains(self, path: str) -> bool:
        return path == self.path if self.is_file else path.startswith(self.path)


def choose(tree: Tree, name: str, wanted: str) -> tuple[Root | None, list[Root]]:
    """Return the root to import, and the roots of the other agents."""
    folders = _find_folder_roots(tree, name)
    candidates = [root for root in folders if root.weight >= CERTAIN]
    if not candidates or wanted:
        # A CLAUDE.md beside a vault belongs to the code repository. Without a vault, it is the agent.
        candidates += [*_find_file_roots(tree), *(root for root in folders if root.weight < CERTAIN)]
    if wanted:
        chosen = next((root for root in candidates if root.label == (wanted.rstrip("/") or ".")), None)
        if chosen is None:
            found = ", ".join(root.label for root in candidates[:20]) or "none"
            raise Invalid(f"There is no agent at {make_printable(wanted)}. Those found: {found}.")
    elif candidates:
        chosen = min(
            candidates,
            key=lambda root: (
                any(map(unused_names.is_unused_folder, root.path.split("/")[:-1])),
                not _has_name(tree, root, name),
                root.path.count("/"),
                -root.weight,
                root.path,
            ),
        )
    else:
        return None, []
    inside = [root for root in candidates if chosen.contains(root.path)]
    own = {
        root for root in inside if chosen.weight >= SOULKEEP_EXPORT or root.weight < CERTAIN or root == chosen
    }
    return chosen, [
        root for root in candidates if root not in own and root.weight >= min(chosen.weight, CERTAIN)
    ]


def _find_folder_roots(tree: Tree, name: str) -> list[Root]:
    markers: dict[str, dict[object, int]] = defaultdict(dict)
    layered = set()
    for path in tree.files:
        if archive_reader.is_vendored(path):
            continue
        for pattern, weight in _MARKER_FILES:
            found = pattern.search(path)
            if found and not _is_symlink_duplicate(tree, path, found[0]):
                markers[path[: found.start()]][pattern] = weight
        if found := _LAYER.search(path):
            layered.add(path[: found.start()])
        if (folder := platform_export.find_export_folder(path, tree.files)) is not None:
            markers[folder]["exported"] = SOULKEEP_EXPORT
        elif name and paths.make_key(path) == paths.make_key(f"{name}.md"):
            markers[""]["named"] = 1
    weights = {folder: sum(found.values()) for folder, found in markers.items()}
    for folder in layered:
        weights[folder] = weights.get(folder, 0) + any(folder + file in tree.files for file in _INSTRUCTIONS)
    return [
        Root(folder, weight)
        for folder, weight in sorted(weights.items())
        if weight and not _is_part_of_parent(folder, weights)
    ]


def _is_part_of_parent(folder: str, weights: dict[str, int]) -> bool:
    """Return whether the folder belongs to an agent in a folder above it, as `self/` does."""
    for found in re.finditer(r"([^/]+)/", folder):
        above, part = folder[: found.start()], found[1].lower()
        if weights.get(above) and (
            part in _SUBFOLDERS or (weights[above] >= SOULKEEP_EXPORT and part in ("soul", ".soulkeep"))
        ):
            return True
    return folder.lower().rstrip("/").rpartition("/")[2] == "shared"


def _is_symlink_duplicate(tree: Tree, path: str, marker: str) -> bool:
    """Detect a marker file reached through a symlink to a whole workspace, which is no second agent."""
    return "/" not in marker and f"/{tree.real_paths.get(path)}".endswith(f"/{marker}")


def _find_file_roots(tree: Tree) -> list[Root]:
    return [
        Root(path, CERTAIN)
        for path, data in tree.files.items()
        if not archive_reader.is_vendored(path)
        and (character_card.load(path, data) or letta.load(path, data))
    ]


def _has_name(tree: Tree, root: Root, name: str) -> bool:
    if not name or root.weight < CERTAIN:
        return False
    name_pattern = re.compile(rf"(?<![^\W_]){re.escape(paths.make_key(name))}(?![^\W_])")
    identities = ("IDENTITY.md", "SOUL.md", "identity.md", "soul.md", "self/identity.md")
    contents = (tree.files.get(root.path + file, b"") for file in identities)
    openings = [encodings.decode(data)[:200] for data in contents if encodings.is_text(data)]
    return f"{root.path}{name}.md" in tree.files or any(
        name_pattern.search(paths.make_key(text)) for text in (root.label.rpartition("/")[2], *openings)
    )
