"""Hints: the health findings that one write adds, which are returned in its response."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from identity.actors import Actor
from identity.files import files, paths, revisions, roles
from identity.models import Soul
from memory.models import Memory
from serving.health import checkup, content_checks, english, findings, layout_checks, texts
from serving.health.findings import Finding

MAX_HINTS_PER_CODE = 10


def read_current_text(actor: Actor, soul: Soul, path: str) -> str | None:
    """Return the text that a write to `path` will replace, or None if the file is new."""
    actor.require_writer(soul)
    file = revisions.get_or_build_file(soul, path)
    return file.content if file.live_revision else None


def list_file_hints(actor: Actor, soul: Soul, path: str, content: str, before: str | None) -> list[Finding]:
    """List the findings that `content` has and `before` did not. `content` need not be stored."""
    actor.require_reader(soul)
    path = paths.get_display_path(roles.canonicalize(path), soul.self_space)
    return findings.group_and_limit(_find_added(actor, soul, path, content, before), MAX_HINTS_PER_CODE)


def _find_added(actor: Actor, soul: Soul, path: str, content: str, before: str | None) -> Iterator[Finding]:
    context = checkup.build_check_context(actor, soul)
    new, old = texts.read(content), texts.read(before or "")
    known = [] if before is None else content_checks.check_file(path, before, old.without(new), context)
    known_before = {(finding.code, finding.excerpt) for finding in known}
    for finding in content_checks.check_file(path, content, new.without(old), context):
        if (finding.code, finding.excerpt) not in known_before:
            yield finding
    if before is None and layout_checks.has_descriptive_name(path):
        in_use = files.list_in_use(actor, soul).order_by("key").values_list("path", flat=True)
        yield from layout_checks.check_new_name(
            path, (paths.get_display_path(other, soul.self_space) for other in in_use)
        )


def list_memory_hints(actor: Actor, soul: Soul, stored: Iterable[Memory]) -> list[Finding]:
    """List the findings for new memories. It runs no query, so a bulk load stays quick."""
    actor.require_reader(soul)
    said = {(m.pk, m.text, m.origin == Memory.Origin.OWNER): None for m in stored if not m.pinned}
    names = english.Names(soul.name, (actor.user.username,))
    found = findings.group_and_limit(
        content_checks.check_memories(said, names, self_space=soul.self_space), MAX_HINTS_PER_CODE
    )
    # Drop the excerpts: the response may be stored in a receipt, where an erasure would miss partial text.
    return [replace(finding, excerpt="") for finding in found]
