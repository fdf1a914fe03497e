"""Export a soul as the files that a platform reads, or as a vault."""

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
from transfer.platforms.file_layout import Layout, Rendered, Target
from transfer.vault import manifest, memory_notes, omissions

VAULT = "vault"
FOLDER = "soul"
GENERATED = ("baseline", "working-memory")


@dataclass(frozen=True)
class Export:
    files: dict[str, str]
    warnings: list[str]
    left_out: list[str]
    """What the export omits. Shown to the user before the files are written."""
    private: list[str]
    """The files that must not be committed to git."""
    ignore_rules: dict[str, str]
    """The text of each `.gitignore` that covers the private files, by its path."""


class FileSize(NamedTuple):
    file: str
    size: int
    limit: int | None


@dataclass(frozen=True)
class PlatformFit:
    platform: Platform
    uses: list[FileSize]
    warnings: list[str]


def get_platform(slug: str) -> Platform:
    if slug not in platforms.SLUGS:
        raise Invalid(f"There is no platform {slug!r}. Choose one of {', '.join(platforms.SLUGS)}.")
    return platforms.get(slug)


def export(actor: Actor, soul: Soul, slug: str, tracked: Iterable[str] = (), *, place: str = "") -> Export:
    """Build the export's files in memory.

    `tracked` names the files that the platform loads and git may track. They get no private text.
    `place` is the folder that the files will be in, for a platform whose agent works in another folder.
    """
    actor.require_owner(soul)
    if slug == VAULT:
        return _export_vault(actor, soul)
    platform = get_platform(slug)
    memory_folder = platform.memory_folder or f"{FOLDER}/{MEMORIES}"
    pages = {
        memory_folder + name: text for name, text in memory_notes.write(_build_notes(actor, soul)).items()
    }
    base = "" if platform.find_project_root(Path()) else place
    target = Target(platform, "export", FOLDER, base, tracked=frozenset(tracked))
    layout = lay_out(soul, target, build_pieces(actor, soul), base + memory_folder if pages else "")
    written = {name: file.text for name, file in layout.files.items() if file.text}
    private = [*layout.private, *pages]
    folders = [memory_folder, *(f"{FOLDER}/{folder}" for folder in PRIVATE_FOLDERS)]
    return Export(
        written | platform.get_export_files() | pages,
        layout.warnings,
        describe_omissions(actor, soul, slug),
        private,
        ignore_rules.build_for_files(private, folders),
    )


def list_loaded_files(slug: str) -> list[str]:
    """List the files that a platform loads and that hold private text unless git tracks them."""
    return (
        []
        if slug == VAULT
        else [slot.name for slot in get_platform(slug).list_slots("export") if slot.private]
    )


def describe_omissions(actor: Actor, soul: Soul, slug: str) -> list[str]:
    actor.require_owner(soul)
    if slug == VAULT:
        return list(omissions.describe(soul))
    return export_omissions.describe(actor, soul, get_platform(slug))


def _export_vault(actor: Actor, soul: Soul) -> Export:
    written, missing = vault.write(actor, soul)
    memory_folder = manifest.parse(written[manifest.PATH].encode()).memories
    folders = [f"{memory_folder}/", ".soulkeep/"]
    private = [name for name in written if is_private(name) or name.startswith(tuple(folders))]
    return Export(
        written,
        missing,
        missing,
        private,
        ignore_rules.build_for_files(private, [*folders, *PRIVATE_FOLDERS]),
    )


def _build_notes(actor: Actor, soul: Soul) -> list[Note]:
    day = activity_days.count(soul.owner_id)
    facts = memories.list_facts(actor, soul).filter(archived_at=None)
    return [vault.to_note(fact, number, day) for number, fact in enumerate(facts.order_by("pk"), 1)]


def measure_fits(actor: Actor, soul: Soul) -> list[PlatformFit]:
    """Compare the size of each exported file with its limit, for every platform."""
    pieces = build_pieces(actor, soul)
    fits = []
    for platform in map(platforms.get, platforms.SLUGS):
        layout = lay_out(soul, Target(platform, "export", FOLDER), pieces)
        limits = {slot.name: slot.limit for slot in platform.list_slots("export")}
        sizes = {name: platform.measure(layout.files[name].text) for name in limits}
        uses = [FileSize(name, size, limits[name]) for name, size in sizes.items() if size]
        fits.append(PlatformFit(platform, uses, layout.warnings))
    return fits


def build_pieces(
    actor: Actor, soul: Soul, project: str = "", interface: Interface = Interface.FILES
) -> list[Piece]:
    """List what a bootstrap loads in full, in its order, and then the files that are read on demand."""
    in_use = files.list_in_use(actor, soul).exclude(load=roles.Load.NEVER).select_related("head")
    remaining = {
        paths.get_display_path(file.path, soul.self_space): file
        for file in sorted(in_use, key=lambda file: file.key)
    }

    def take_piece(path: str, always: bool) -> Piece:
        file = remaining.pop(path)
        return Piece(path, file.content, file.revision, always, file.unreviewed, file.description)

    loaded = [
        Piece(section.path, section.text) if section.path in GENERATED else take_piece(section.path, True)
        for section in bootstrap.build(actor, soul, project=project, interface=interface).sections
        if section.load == "whole" and (section.path in GENERATED or section.path in remaining)
    ]
    return loaded + [take_piece(path, False) for path in list(remaining)]


def lay_out(
    soul: Soul, target: Target, contents: list[Piece], memory_folder: str = "", *, read_only: bool = False
) -> Layout:
    """Distribute `contents` over the platform's files, and add the orientation text and Soulkeep's skill."""
    context = {
        "soul": soul,
        "platform": target.platform,
        "mode": target.mode,
        "memories": memory_folder,
        "read_only": read_only,
    }
    orientation = sections.build_section("environment", render_to_string("platforms/orientation.md", context))
    layout = file_layout.lay_out(target, soul.name, orientation.text, contents)
    skills = target.platform.get_skills_folder(target.mode) or f"{target.folder}/skills"
    layout.files[f"{skills}/{self_knowledge.SKILL_NAME}/SKILL.md"] = Rendered(self_knowledge.render_skill())
    return layout
