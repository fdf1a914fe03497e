"""A soul as the files that a platform reads."""

from dataclasses import dataclass
from typing import NamedTuple

from django.template.loader import render_to_string

from identity import files, paths, roles
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from serving import bootstrap, platforms, sections, self_knowledge, vault
from serving.platforms import layout
from serving.platforms.base import Piece, Platform
from serving.platforms.layout import Layout, Target, Written

VAULT = "vault"
FOLDER = "soul"
GENERATED = ("baseline", "working-memory")


@dataclass(frozen=True)
class Export:
    files: dict[str, str]
    warnings: list[str]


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


def export(actor: Actor, soul: Soul, slug: str) -> Export:
    actor.require_owner(soul)
    if slug == VAULT:
        return Export(*vault.write(actor, soul))
    laid = lay_out(soul, Target(platform_for(slug), "export", FOLDER), pieces(actor, soul))
    return Export({name: file.text for name, file in laid.files.items() if file.text}, laid.warnings)


def fits(actor: Actor, soul: Soul) -> list[Fit]:
    """How an export would fill each platform."""
    everything, found = pieces(actor, soul), []
    for platform in map(platforms.get, platforms.SLUGS):
        laid = lay_out(soul, Target(platform, "export", FOLDER), everything)
        limits = {slot.name: slot.limit for slot in platform.slots("export")}
        uses = [Use(name, platform.size(laid.files[name].text), limit) for name, limit in limits.items()]
        found.append(Fit(platform, uses, laid.warnings))
    return found


def pieces(actor: Actor, soul: Soul, project: str = "") -> list[Piece]:
    """All that a bootstrap loads, in its order, and then all that it points at."""
    in_use = files.listing(actor, soul).exclude(load=roles.Load.NEVER).select_related("head")
    rest = {
        paths.shown(file.path, soul.self_space): file for file in sorted(in_use, key=lambda file: file.key)
    }

    def piece(path: str, always: bool) -> Piece:
        file = rest.pop(path)
        return Piece(path, file.content, file.revision, always, file.unreviewed, file.description)

    loaded = [
        Piece(section.path, section.text) if section.path in GENERATED else piece(section.path, True)
        for section in bootstrap.build(actor, soul, project=project).sections
        if section.load == "whole" and (section.path in GENERATED or section.path in rest)
    ]
    return loaded + [piece(path, False) for path in list(rest)]


def lay_out(soul: Soul, target: Target, contents: list[Piece]) -> Layout:
    context = {"soul": soul, "platform": target.platform, "mode": target.mode}
    orientation = sections.whole("environment", render_to_string("platforms/orientation.md", context))
    laid = layout.lay_out(target, soul.name, orientation.text, contents)
    skills = target.platform.skills(target.mode) or f"{target.folder}/skills"
    laid.files[f"{skills}/{self_knowledge.SKILL_NAME}/SKILL.md"] = Written(self_knowledge.skill())
    return laid
