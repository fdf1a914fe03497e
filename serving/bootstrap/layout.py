"""Put a soul's files in the order of the bootstrap, as whole sections or as pointers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.template.loader import render_to_string

from identity import limits
from identity.files import paths, revisions, roles
from identity.files.roles import Load
from identity.models import SelfFile, Soul
from serving.bootstrap import sections
from serving.bootstrap.sections import Pointer, Section
from serving.interfaces import Interface
from textlib import frontmatter

_ON_DEMAND = (roles.INDEX, roles.PLAYBOOK, roles.SELF_MEMORY, roles.JOURNAL, roles.SESSION_LOG, roles.OTHER)


@dataclass(frozen=True, slots=True)
class BootstrapFile:
    path: str
    """The stored path, which may differ from the path that the agent is shown."""
    load: str
    description: str
    unreviewed: bool
    content: str
    """Used only if the file loads whole."""
    unreviewed_chars: int = 0

    @classmethod
    def from_row(cls, row: SelfFile, content: str) -> Self:
        return cls(row.path, row.load, row.description, row.unreviewed, content, row.unreviewed_chars)

    @classmethod
    def from_text(cls, path: str, content: str, *, unreviewed: bool = False) -> Self:
        document = frontmatter.parse(content)
        load = roles.get_role(path).load_with(document.load)
        return cls(path, load, revisions.extract_description(document), unreviewed, content)


class BootstrapLayout:
    """The files that the soul serves, grouped by role."""

    def __init__(self, soul: Soul, files: Iterable[BootstrapFile]) -> None:
        self._soul = soul
        served = (file for file in files if paths.get_served_path(file.path, soul.self_space))
        # Sorted here, since each database has its own idea of alphabetical order.
        self._files = sorted(served, key=lambda file: paths.make_key(file.path))
        self._by_role: dict[str, list[BootstrapFile]] = defaultdict(list)
        for file in self._files:
            self._by_role[roles.get_role(file.path).pattern].append(file)

    def build_sections(
        self,
        *,
        instructions_first: bool = False,
        interface: Interface = Interface.REST,
        read_only: bool = False,
    ) -> list[Section]:
        instructions = list(self._load_whole(roles.INSTRUCTIONS))
        return [
            *(instructions if instructions_first else ()),
            self._render_section("environment", interface=interface, read_only=read_only),
            *(list(self._load_whole(roles.IDENTITY)) or [self._render_section("baseline")]),
            *self._load_whole(roles.SHARED_INSTRUCTIONS, roles.SHARED_CORE),
            *sections.build_catalog("shared-catalog", self._list_pointers(roles.SHARED_CORE)),
            *(() if instructions_first else instructions),
            *self._load_whole(roles.METHODOLOGY, roles.CORE, roles.PERSONA, roles.RELATIONSHIPS, roles.INDEX),
            *sections.build_catalog(
                "catalog", self._list_pointers(*_ON_DEMAND), self._count_room_for_pointers()
            ),
            *self._load_whole(roles.PRIVATE_INSTRUCTIONS, roles.DESCRIPTION),
            *self._load_whole(roles.PORTRAIT, roles.USER_MODEL, roles.GOALS),
        ]

    def list_warnings(self) -> Iterator[str]:
        limit = limits.FILE_WARNING_BYTES
        for file in self._files:
            size = len(file.content.encode())
            if file.load == Load.WHOLE and size > limit:
                yield (
                    f"{self._get_shown_path(file)} is {size / 1000:,.0f} KB, over {limit // 1000} KB. "
                    "It is read at every start; move what is seldom needed to a file that loads on demand."
                )
        _, left_out = sections.split_at_limit(
            self._list_pointers(*_ON_DEMAND), self._count_room_for_pointers()
        )
        if left_out:
            yield (
                f"The startup prompt has no room to list {len(left_out):,} of the unreviewed notes. "
                "Keep or undo them under Waiting."
            )
        if self._soul.self_space and not self._by_role[roles.IDENTITY.pattern]:
            yield f"There is no {paths.IDENTITY}, so a plain introduction stands in its place."

    def _count_room_for_pointers(self) -> int:
        """Return what is left of the limit on unreviewed text after the files that load whole."""
        loaded = sum(file.unreviewed_chars for file in self._files if file.load == Load.WHOLE)
        return settings.SOULKEEP_UNREVIEWED_LIMIT - loaded

    def _render_section(self, name: str, **caller: object) -> Section:
        soul = self._soul
        context = {"soul": soul, "today": soul.owner.today, "api": f"{settings.SOULKEEP_PUBLIC_URL}/api/v1"}
        return sections.build_section(name, render_to_string(f"bootstrap/{name}.md", context | caller))

    def _get_shown_path(self, file: BootstrapFile) -> str:
        return paths.get_display_path(file.path, self._soul.self_space)

    def _load_whole(self, *wanted: roles.Role) -> Iterator[Section]:
        for role in wanted:
            for file in self._by_role[role.pattern]:
                if file.load == Load.WHOLE:
                    yield sections.build_section(
                        self._get_shown_path(file), file.content, unreviewed=file.unreviewed
                    )

    def _list_pointers(self, *wanted: roles.Role) -> Iterator[Pointer]:
        for role in wanted:
            on_demand = [file for file in self._by_role[role.pattern] if file.load != Load.WHOLE]
            if role.load != Load.FOLDER:
                yield from (Pointer(file.path, file.description, file.unreviewed) for file in on_demand)
            elif on_demand:
                folder = role.pattern.removesuffix("*.md")
                yield Pointer(folder, f"{role.holds}. List the folder to see them.")
