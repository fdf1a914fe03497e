"""Group a soul's files by what they mean to its owner, for the Files page."""

from collections.abc import Iterable
from dataclasses import dataclass

from identity.files import roles
from identity.files.roles import Role
from identity.models import SelfFile

MAX_SHOWN = 10

_WHO = (roles.IDENTITY, roles.CORE, roles.PERSONA)
_WORK = (
    *(roles.INSTRUCTIONS, roles.METHODOLOGY, roles.PRIVATE_INSTRUCTIONS, roles.SHARED_INSTRUCTIONS),
    *(roles.GOALS, roles.INDEX, roles.PLAYBOOK, roles.SHARED_CORE, roles.OTHER),
)
_YOU = (roles.DESCRIPTION, roles.PORTRAIT, roles.USER_MODEL)
_NOTES = (roles.RELATIONSHIPS, roles.SELF_MEMORY, roles.JOURNAL, roles.SESSION_LOG)
_ROLES_BY_TITLE = {
    "Who {name} is": _WHO,
    "What {name} does": _WORK,
    "What {name} knows about you": _YOU,
    "Notes that {name} keeps": _NOTES,
    "Records": (roles.DERIVATION,),
}


@dataclass(frozen=True)
class Group:
    title: str
    files: list[SelfFile]

    @property
    def shown(self) -> list[SelfFile]:
        return self.files[:MAX_SHOWN]

    @property
    def more(self) -> list[SelfFile]:
        return self.files[MAX_SHOWN:]


def build_groups(name: str, files: Iterable[SelfFile]) -> list[Group]:
    """Return the groups that have files. `name` is the soul's."""
    by_role: dict[str, list[SelfFile]] = {role.pattern: [] for role in roles.ALL}
    for file in files:
        by_role[file.role.pattern].append(file)
    groups = (
        Group(title.format(name=name), [file for role in held for file in _sort(role, by_role[role.pattern])])
        for title, held in _ROLES_BY_TITLE.items()
    )
    return [group for group in groups if group.files]


def _sort(role: Role, files: list[SelfFile]) -> list[SelfFile]:
    # Notes pile up, and the latest are the ones worth seeing.
    if role in _NOTES:
        return sorted(files, key=lambda file: file.updated_at, reverse=True)
    return sorted(files, key=lambda file: file.key)
