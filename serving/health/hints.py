"""The findings that one write adds, for the reply to it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from identity.actors import Actor
from identity.files import files, paths, revisions, roles
from identity.models import Soul
from memory.models import Memory
from serving.health import checkup, content_checks, english, findings, layout_checks, texts
from serving.health.findings import Finding

LISTED = 10


def text_before(actor: Actor, soul: Soul, path: str) -> str | None:
    """What a write to `path` is about to replace, or None if the file will be new."""
    actor.require_writer(soul)
    file = revisions.get_or_build_file(soul, path)
    return file.content if file.live_revision else None


def hints_for_file(actor: Actor, soul: Soul, path: str, content: str, before: str | None) -> list[Finding]:
    """What is amiss in `content` and was not in `before`. It need not be stored, so a proposal's will do."""
    actor.require_reader(soul)
    path = paths.get_display_path(roles.canonicalize(path), soul.self_space)
    return findings.listed(_added(actor, soul, path, content, before), LISTED)


def _added(actor: Actor, soul: Soul, path: str, content: str, before: str | None) -> Iterator[Finding]:
    around = checkup.surroundings(actor, soul)
    new, old = texts.read(content), texts.read(before or "")
    known = [] if before is None else content_checks.of_file(path, before, old.without(new), around)
    said_before = {(finding.code, finding.excerpt) for finding in known}
    for finding in content_checks.of_file(path, content, new.without(old), around):
        if (finding.code, finding.excerpt) not in said_before:
            yield finding
    if before is None and layout_checks.has_a_chosen_name(path):
        in_use = files.list_in_use(actor, soul).order_by("key").values_list("path", flat=True)
        yield from layout_checks.named_like(
            path, (paths.get_display_path(other, soul.self_space) for other in in_use)
        )


def hints_for_memories(actor: Actor, soul: Soul, stored: Iterable[Memory]) -> list[Finding]:
    """It asks nothing of the database, so a bulk load stays quick."""
    actor.require_reader(soul)
    said = {(m.pk, m.text, m.origin == Memory.Origin.OWNER): None for m in stored if not m.pinned}
    names = english.Names(soul.name, (actor.user.username,))
    found = findings.listed(content_checks.of_memories(said, names, self_space=soul.self_space), LISTED)
    # A reply may be kept as a receipt, where erasing the memory would not find a part of its text.
    return [replace(finding, excerpt="") for finding in found]
