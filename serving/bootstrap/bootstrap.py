"""Build and cache the bootstrap: the prompt that an agent loads when it starts."""

import hashlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache

from identity.actors import Actor
from identity.files import files, paths, roles
from identity.files.roles import Load
from identity.models import Revision, Soul
from memory.sessions import sessions
from serving.bootstrap import sections, working_memory
from serving.bootstrap.layout import BootstrapFile, BootstrapLayout
from serving.bootstrap.sections import Section
from serving.interfaces import Interface, is_read_only

MAX_CACHED_CHARS = 32_000_000


class Mode(StrEnum):
    FULL = "full"
    CATALOG = "catalog"


@dataclass(frozen=True)
class Bootstrap:
    sections: tuple[Section, ...]
    warnings: tuple[str, ...]
    encoded: dict[str, bytes] = field(default_factory=dict, init=False, compare=False, repr=False)
    """The API's response bodies, by media type. Stored here so that they are evicted with the bootstrap."""

    @property
    def prompt(self) -> str:
        return "".join(section.text for section in self.sections)

    @cached_property
    def chars(self) -> int:
        return sum(section.chars for section in self.sections)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for section in self.sections:
            digest.update(section.text.encode())
        return digest.hexdigest()[:32]


def build(
    actor: Actor,
    soul: Soul,
    mode: Mode = Mode.FULL,
    project_instructions: str = "",
    *,
    project: str = "",
    interface: Interface = Interface.REST,
) -> Bootstrap:
    """Return the bootstrap. `soul` must be fresh from the database.

    The same state, day and kind of caller give the same bytes.
    """
    actor.require_reader(soul)
    bootstrap = _get_or_assemble(actor, soul, mode, sessions.clean_project(soul, project), interface)
    if not project_instructions.strip():
        return bootstrap
    overlay = sections.build_section("project-instructions", project_instructions)
    return replace(bootstrap, sections=(*bootstrap.sections, overlay))


def build_preview(actor: Actor, soul: Soul, texts: Mapping[str, str | None]) -> Bootstrap:
    """Build the bootstrap as if these paths held these approved texts (None: no file). Never cached."""
    actor.require_reader(soul)
    return _assemble(actor, soul, Mode.FULL, "", Interface.REST, texts)


class _CacheEntry(NamedTuple):
    state: tuple[object, ...]
    bootstrap: Bootstrap


# The state is not in the key, so a soul that changes often replaces its own entry and evicts no others.
_cache: LRUCache[tuple[int, Mode, str, Interface, bool], _CacheEntry] = LRUCache(
    MAX_CACHED_CHARS, lambda entry: entry.bootstrap.chars
)
_lock = threading.Lock()


def _get_or_assemble(actor: Actor, soul: Soul, mode: Mode, project: str, interface: Interface) -> Bootstrap:
    # The stamp comes from the database with every request, so no process can serve a stale prompt.
    state = (soul.stamp, soul.owner.today, soul.owner.time_zone)
    key = (soul.pk, mode, project, interface, is_read_only(actor))
    with _lock:
        entry = _cache.get(key)
    if entry and entry.state == state:
        return entry.bootstrap
    bootstrap = _assemble(actor, soul, mode, project, interface, {})
    if bootstrap.chars <= MAX_CACHED_CHARS:
        with _lock:
            _cache[key] = _CacheEntry(state, bootstrap)
    return bootstrap


def _assemble(
    actor: Actor,
    soul: Soul,
    mode: Mode,
    project: str,
    interface: Interface,
    overrides: Mapping[str, str | None],
) -> Bootstrap:
    replaced = {paths.make_key(path) for path in overrides}
    rows = [row for row in files.list_in_use(actor, soul) if row.key not in replaced]
    heads = Revision.objects.filter(pk__in=[row.head_id for row in rows if row.load == Load.WHOLE])
    texts = dict(heads.values_list("file_id", "content"))
    soul_files = [BootstrapFile.from_row(row, texts.get(row.pk, "")) for row in rows]
    soul_files += [
        BootstrapFile.from_text(path, text) for path, text in overrides.items() if text is not None
    ]
    if mode == Mode.CATALOG:
        soul_files = [
            replace(file, load=Load.POINTER) if roles.get_role(file.path) is roles.INDEX else file
            for file in soul_files
        ]
    layout = BootstrapLayout(soul, soul_files)
    parts = layout.build_sections(
        instructions_first=mode == Mode.CATALOG, interface=interface, read_only=is_read_only(actor)
    )
    return Bootstrap(
        (*parts, *working_memory.compose(actor, soul, project, interface=interface)),
        tuple(layout.list_warnings()),
    )
