"""A soul as the files that a platform reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from django.template.loader import render_to_string

from identity.actors import Actor
from identity.errors import Invalid
from identity.files import files, paths, roles
from identity.models import Soul
from memory.memories import activity_days, memories
from serving import self_knowledge
from serving.bootstrap import bootstrap, sections
from serving.interfaces import Interface
from transfer import export_omissions, platforms, vault
from transfer.importers.plans import Note
from transfer.platforms import file_layout, ignore_rules
from transfer.platforms.base import MEMORIES, PRIVATE_FOLDERS, Piece, Platform, is_private
from transfer.platforms.file_layout import Layout, Target, Written
from transfer.vault import manifest, memory_notes, omissions

VAULT = "vault"
FOLDER = "soul"
GENERATED = ("baseline", "working-memory")


@dataclass(frozen=True)
class Export:
    files: dict[str, str]
    warnings: list[str]
    left_out: list[str]
    """What the export does not carry, to be shown before it is written."""
    private: list[str]
    """The files that git must not take."""
    ignore_rules: dict[str, str]
    """The rules that see to that, by the name of their `.gitignore`."""


class Use(NamedTuple):
    file: str
    size: int
    limit: int | None


@dataclass(frozen=True)
class Fit:
    platform: Platform
    uses: list[Use]
    warnings: list[str]


def platform_for(slug: str) -> Platform:
    if slug not in platforms.SLUGS:
        raise Invalid(f"There is no platform {slug!r}. Choose one of {', '.join(platforms.SLUGS)}.")
    return platforms.get(slug)


def export(actor: Actor, soul: Soul, slug: str, tracked: Iterable[str] = (), *, place: str = "") -> Export:
    """`tracked` names those of `loaded_files` that git may take, which then get no private text.

    `place` is where the files will be, for a platform whose agent works somewhere else.
    """
    actor.require_owner(soul)
    if slug == VAULT:
        return _vault(actor, soul)
    platform = platform_for(slug)
    memory_folder = platform.memory_folder or f"{FOLDER}/{MEMORIES}"
    pages = {memory_folder + name: text for name, text in memory_notes.write(_notes(actor, soul)).items()}
    base = "" if platform.project_root(Path()) else place
    target = Target(platform, "export", FOLDER, base, tracked=frozenset(tracked))
    laid = lay_out(soul, target, pieces(actor, soul), base + memory_folder if pages else "")
    written = {name: file.text for name, file in laid.files.items() if file.text}
    private = [*laid.private, *pages]
    folders = [memory_folder, *(f"{FOLDER}/{folder}" for folder in PRIVATE_FOLDERS)]
    return Export(
        written | platform.export_files() | pages,
        laid.warnings,
        left_out(actor, soul, slug),
        private,
        ignore_rules.for_files(private, folders),
    )


def loaded_files(slug: str) -> list[str]:
    """The files that a platform loads, and that hold private text unless git may take them."""
    return [] if slug == VAULT else [slot.name for slot in platform_for(slug).slots("export") if slot.private]


def left_out(actor: Actor, soul: Soul, slug: str) -> list[str]:
    actor.require_owner(soul)
    if slug == VAULT:
        return list(omissions.describe(soul))
    return export_omissions.listing(actor, soul, platform_for(slug))


def _vault(actor: Actor, soul: Soul) -> Export:
    written, missing = vault.write(actor, soul)
    folders = [f"{manifest.parse(written[manifest.PATH].encode()).memories}/", ".soulkeep/"]
    private = [name for name in written if is_private(name) or name.startswith(tuple(folders))]
    return Export(
        written, missing, missing, private, ignore_rules.for_files(private, [*folders, *PRIVATE_FOLDERS])
    )


def _notes(actor: Actor, soul: Soul) -> list[Note]:
    day, facts = activity_days.days(soul.owner_id), memories.list_facts(actor, soul).filter(archived_at=None)
    return [vault.to_note(fact, number, day) for number, fact in enumerate(facts.order_by("pk"), 1)]


def fits(actor: Actor, soul: Soul) -> list[Fit]:
    """How an export would fill each platform."""
    everything, found = pieces(actor, soul), []
    for platform in map(platforms.get, platforms.SLUGS):
        laid = lay_out(soul, Target(platform, "export", FOLDER), everything)
        limits = {slot.name: slot.limit for slot in platform.slots("export")}
        sizes = {name: platform.size(laid.files[name].text) for name in limits}
        uses = [Use(name, size, limits[name]) for name, size in sizes.items() if size]
        found.append(Fit(platform, uses, laid.warnings))
    return found


def pieces(
    actor: Actor, soul: Soul, project: str = "", interface: Interface = Interface.FILES
) -> list[Piece]:
    """All that a bootstrap loads, in its order, and then all that it points at."""
    in_use = files.list_in_use(actor, soul).exclude(load=roles.Load.NEVER).select_related("head")
    rest = {
        paths.get_display_path(file.path, soul.self_space): file
        for file in sorted(in_use, key=lambda file: file.key)
    }

    def piece(path: str, always: bool) -> Piece:
        file = rest.pop(path)
        return Piece(path, file.content, file.revision, always, file.unreviewed, file.description)

    loaded = [
        Piece(section.path, section.text) if section.path in GENERATED else piece(section.path, True)
        for section in bootstrap.build(actor, soul, project=project, interface=interface).sections
        if section.load == "whole" and (section.path in GENERATED or section.path in rest)
    ]
    return loaded + [piece(path, False) for path in list(rest)]


def lay_out(
    soul: Soul, target: Target, contents: list[Piece], memory_folder: str = "", *, read_only: bool = False
) -> Layout:
    context = {
        "soul": soul,
        "platform": target.platform,
        "mode": target.mode,
        "memories": memory_folder,
        "read_only": read_only,
    }
    orientation = sections.build_section("environment", render_to_string("platforms/orientation.md", context))
    laid = file_layout.lay_out(target, soul.name, orientation.text, contents)
    skills = target.platform.skills(target.mode) or f"{target.folder}/skills"
    laid.files[f"{skills}/{self_knowledge.SKILL_NAME}/SKILL.md"] = Written(self_knowledge.render_skill())
    return laid
