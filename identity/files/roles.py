"""The role that a file has by its path: how the bootstrap loads it, and what the agent may do to it."""

from dataclasses import dataclass, field
from enum import StrEnum

from identity.files import paths


class Load(StrEnum):
    WHOLE = "whole"
    POINTER = "pointer"
    FOLDER = "folder"
    NEVER = "never"


class Right(StrEnum):
    READ = "read"
    PROPOSE = "propose"
    EDIT = "edit"
    """Write a file that exists, and propose a new one."""
    WRITE = "write"


@dataclass(frozen=True)
class Role:
    pattern: str
    holds: str
    """What the file is for. The agent is told this of a role that loads as a folder."""
    right: Right
    load: Load
    hints: dict[str, Load] = field(default_factory=dict)
    """Values of the frontmatter's `load` that override the role's own."""

    @property
    def is_one_file(self) -> bool:
        return bool(self.pattern) and "*" not in self.pattern

    @property
    def protects(self) -> bool:
        return self.right in (Right.READ, Right.PROPOSE)

    def load_with(self, hint: str) -> Load:
        return self.hints.get(hint, self.load)


IDENTITY = Role(paths.IDENTITY, "Its character, voice and values", Right.PROPOSE, Load.WHOLE)
SHARED_INSTRUCTIONS = Role(paths.SHARED_INSTRUCTIONS, "Rules that they share", Right.PROPOSE, Load.WHOLE)
SHARED_CORE = Role("shared/core/*.md", "A shared note", Right.PROPOSE, Load.POINTER, {"head": Load.WHOLE})
INSTRUCTIONS = Role(paths.INSTRUCTIONS, "Its job, and your rules", Right.PROPOSE, Load.WHOLE)
METHODOLOGY = Role(paths.METHODOLOGY, "Its standards and boundaries", Right.PROPOSE, Load.WHOLE)
CORE = Role("core/*.md", "Part of its character or past", Right.PROPOSE, Load.WHOLE)
PERSONA = Role("self/persona.md", "Habits drawn from how it has behaved", Right.PROPOSE, Load.WHOLE)
RELATIONSHIPS = Role("self/relationships.md", "How it works with people", Right.WRITE, Load.WHOLE)
INDEX = Role("index/*.md", "A guide to its other files", Right.EDIT, Load.WHOLE, {"on-demand": Load.POINTER})
PLAYBOOK = Role("playbook/*.md", "A procedure", Right.PROPOSE, Load.POINTER)
SELF_MEMORY = Role("self/memory/*.md", "A note about itself", Right.WRITE, Load.POINTER)
JOURNAL = Role("self/journal/*.md", "Raw notes", Right.WRITE, Load.FOLDER)
SESSION_LOG = Role("self/sessions/*.md", "Session logs", Right.WRITE, Load.FOLDER)
PRIVATE_INSTRUCTIONS = Role(
    paths.PRIVATE_INSTRUCTIONS, "The job and rules that you made private", Right.PROPOSE, Load.WHOLE
)
DESCRIPTION = Role(paths.DESCRIPTION, "What you wrote in describing it", Right.PROPOSE, Load.WHOLE)
PORTRAIT = Role(paths.PORTRAIT, "Your life and background", Right.PROPOSE, Load.WHOLE)
USER_MODEL = Role("owner/user-model.md", "Your habits and preferences", Right.PROPOSE, Load.WHOLE)
GOALS = Role(paths.GOALS, "What it is working on", Right.WRITE, Load.WHOLE)
DERIVATION = Role(paths.DERIVATION, "The settings that it was made from", Right.READ, Load.NEVER)
OTHER = Role("", "A reference", Right.PROPOSE, Load.POINTER)

ALL = (
    *(IDENTITY, SHARED_INSTRUCTIONS, SHARED_CORE, INSTRUCTIONS, METHODOLOGY, CORE, PERSONA, RELATIONSHIPS),
    *(INDEX, PLAYBOOK, SELF_MEMORY, JOURNAL, SESSION_LOG, PRIVATE_INSTRUCTIONS, DESCRIPTION, PORTRAIT),
    *(USER_MODEL, GOALS, DERIVATION, OTHER),
)
_BY_PATTERN = {role.pattern: role for role in ALL}


def get_role(path: str) -> Role:
    key = paths.make_key(paths.get_stored_path(path))
    folder = key.rpartition("/")[0]
    return _BY_PATTERN.get(key) or _BY_PATTERN.get(f"{folder}/*.md") or OTHER


def canonicalize(path: str) -> str:
    """Validate `path` and return where it is stored, with the fixed names in their own spelling."""
    path = paths.clean(path)
    role = get_role(path)
    return path if role is OTHER else role.pattern.replace("*.md", path.rpartition("/")[2])
