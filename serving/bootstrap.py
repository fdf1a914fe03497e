"""The prompt that an agent loads at its start."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache
from django.conf import settings
from django.template.loader import render_to_string

from identity import files, frontmatter, limits, paths, revisions, roles
from identity.actors import Actor
from identity.models import Revision, SelfFile, Soul
from identity.roles import Load
from memory import sessions
from serving import sections, working_memory
from serving.sections import Pointer, Section

CACHED_CHARS = 32_000_000


class Mode(StrEnum):
    FULL = "full"
    CATALOG = "catalog"


@dataclass(frozen=True)
class Bootstrap:
    sections: tuple[Section, ...]
    warnings: tuple[str, ...]
    encoded: dict[str, bytes] = field(default_factory=dict, init=False, compare=False, repr=False)
    """As the API has sent it, by media type. Kept here, it leaves the cache when this does."""

    @property
    def prompt(self) -> str:
        return "".join(section.text for section in self.sections)

    @cached_property
    def chars(self) -> int:
        return sum(section.chars for section in self.sections)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.prompt.encode()).hexdigest()[:32]


def build(
    actor: Actor, soul: Soul, mode: Mode = Mode.FULL, project_instructions: str = "", *, project: str = ""
) -> Bootstrap:
    """The same state on the same day gives the same bytes. `soul` must be fresh from the database."""
    actor.require_reader(soul)
    bootstrap = _compose(actor, soul, mode, sessions.checked_project(project))
    if not project_instructions.strip():
        return bootstrap
    overlay = sections.whole("project-instructions", project_instructions)
    return replace(bootstrap, sections=(*bootstrap.sections, overlay))


def supposing(actor: Actor, soul: Soul, texts: Mapping[str, str | None]) -> Bootstrap:
    """The bootstrap if these paths held these approved texts, or with None no file. It is never cached."""
    actor.require_reader(soul)
    return _assemble(actor, soul, Mode.FULL, "", texts)


class _Kept(NamedTuple):
    state: tuple[object, ...]
    bootstrap: Bootstrap


# The state is no part of the key, so that a soul that changes often replaces its own entry and not others'.
_kept: LRUCache[tuple[int, Mode, str], _Kept] = LRUCache(CACHED_CHARS, lambda kept: kept.bootstrap.chars)
_lock = threading.Lock()


def _compose(actor: Actor, soul: Soul, mode: Mode, project: str) -> Bootstrap:
    # The stamp comes from the database with every request, so no process can serve a stale prompt.
    key, state = (soul.pk, mode, project), (soul.stamp, soul.owner.today, soul.owner.time_zone)
    with _lock:
        kept = _kept.get(key)
    if kept and kept.state == state:
        return kept.bootstrap
    bootstrap = _assemble(actor, soul, mode, project, {})
    if bootstrap.chars <= CACHED_CHARS:
        with _lock:
            _kept[key] = _Kept(state, bootstrap)
    return bootstrap


def _assemble(
    actor: Actor, soul: Soul, mode: Mode, project: str, supposed: Mapping[str, str | None]
) -> Bootstrap:
    shelf = _Shelf(soul, list(files.listing(actor, soul)), mode, supposed)
    context = {"soul": soul, "today": soul.owner.today, "api": f"{settings.SOULKEEP_PUBLIC_URL}/api/v1"}
    instructions = list(shelf.whole(roles.INSTRUCTIONS))
    identity = list(shelf.whole(roles.IDENTITY))
    parts = (
        *(instructions if mode == Mode.CATALOG else ()),
        sections.whole("environment", render_to_string("bootstrap/environment.md", context)),
        *(identity or [sections.whole("baseline", render_to_string("bootstrap/baseline.md", context))]),
        *shelf.whole(roles.SHARED_INSTRUCTIONS, roles.SHARED_CORE),
        *sections.catalog("shared-catalog", shelf.pointers(roles.SHARED_CORE)),
        *(instructions if mode == Mode.FULL else ()),
        *shelf.whole(roles.METHODOLOGY, roles.CORE, roles.PERSONA, roles.RELATIONSHIPS, roles.INDEX),
        *sections.catalog(
            "catalog",
            shelf.pointers(
                roles.INDEX, roles.PLAYBOOK, roles.SELF_MEMORY, roles.JOURNAL, roles.SESSION_LOG, roles.OTHER
            ),
        ),
        *shelf.whole(roles.PORTRAIT, roles.USER_MODEL, roles.GOALS),
        *working_memory.compose(actor, soul, project),
    )
    warnings = list(shelf.warnings())
    if (chars := shelf.unreviewed_pointer_chars()) > settings.SOULKEEP_UNREVIEWED_LIMIT:
        warnings.append(
            f"Pointers to unreviewed notes take {chars:,} characters. Keep or undo them in Review."
        )
    if soul.self_space and not identity:
        warnings.append(f"There is no {paths.IDENTITY}, so a neutral baseline stands in its place.")
    return Bootstrap(parts, tuple(warnings))


def _unsaved(path: str, text: str) -> SelfFile:
    document = frontmatter.parse(text)
    load, description = roles.of(path).load_with(document.load), revisions.description_of(document)
    return SelfFile(path=path, key=paths.key(path), load=load, description=description)


class _Shelf:
    """A soul's files by role, with the text of those that load whole."""

    def __init__(
        self, soul: Soul, in_use: list[SelfFile], mode: Mode, supposed: Mapping[str, str | None]
    ) -> None:
        self._self_space = soul.self_space
        texts = {paths.key(path): text for path, text in supposed.items()}
        in_use = [file for file in in_use if file.key not in texts]
        in_use += [
            _unsaved(path, text)
            for path, text in supposed.items()
            if text is not None and paths.served(path, soul.self_space)
        ]
        self._by_role: dict[str, list[SelfFile]] = defaultdict(list)
        # Sorted here, since each database has its own idea of alphabetical order.
        for file in sorted(in_use, key=lambda file: file.key):
            self._by_role[file.role.pattern].append(file)
        self._loaded = [
            file
            for file in in_use
            if file.load == Load.WHOLE and not (mode == Mode.CATALOG and file.role is roles.INDEX)
        ]
        heads = Revision.objects.filter(pk__in=[file.head_id for file in self._loaded if file.pk])
        stored = dict(heads.values_list("file_id", "content"))
        self._texts = {
            file.key: stored[file.pk] if file.pk else texts[file.key] or "" for file in self._loaded
        }

    def _path(self, file: SelfFile) -> str:
        return paths.shown(file.path, self._self_space)

    def whole(self, *wanted: roles.Role) -> Iterator[Section]:
        for role in wanted:
            for file in self._by_role[role.pattern]:
                if file.key in self._texts:
                    yield sections.whole(self._path(file), self._texts[file.key], unreviewed=file.unreviewed)

    def pointers(self, *wanted: roles.Role) -> Iterator[Pointer]:
        for role in wanted:
            on_demand = [file for file in self._by_role[role.pattern] if file.key not in self._texts]
            if role.load != Load.FOLDER:
                yield from (Pointer(file.path, file.description, file.unreviewed) for file in on_demand)
            elif on_demand:
                yield Pointer(
                    role.pattern.removesuffix("*.md"), f"{role.holds}. List the folder to see them."
                )

    def unreviewed_pointer_chars(self) -> int:
        pointers = self.pointers(roles.INDEX, roles.SELF_MEMORY)
        return sum(len(pointer.path + pointer.description) for pointer in pointers if pointer.unreviewed)

    def warnings(self) -> Iterator[str]:
        limit = limits.FILE_WARNING_BYTES
        for file in sorted(self._loaded, key=lambda file: file.key):
            if (size := len(self._texts[file.key].encode())) > limit:
                yield (
                    f"{self._path(file)} is {size / 1000:,.0f} KB, over {limit // 1000} KB. "
                    "It loads whole; move what is not needed on every turn to a file that loads on demand."
                )
