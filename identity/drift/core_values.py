"""Track which passages of a soul's protected files are marked as core values.

A mark follows its passage through the file's revisions, so no edit removes it. Only the owner can unmark.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Max

from identity import scope
from identity.actors import Actor
from identity.drift import distances, file_core_values, lineage, snapshots
from identity.drift.file_core_values import FileMarks, list_passages
from identity.drift.snapshots import RevisionInfo
from identity.errors import Invalid, Stale
from identity.files import paths, revisions, roles
from identity.models import Marking, Revision, SelfFile, Soul
from identity.proposals import unmarking
from identity.transactions import Verb, lock_soul, record
from textlib import digests

Action = Revision.Action
_BATCH_SIZE = 5_000


class _CacheEntry(NamedTuple):
    head: RevisionInfo
    marking: tuple[int, datetime] | None
    marks: FileMarks


def is_markable(path: str, *, locked: bool) -> bool:
    return roles.get_role(path) is not roles.DERIVATION and (locked or roles.get_role(path).protects)


def get_marks(soul: Soul) -> dict[int, FileMarks]:
    """Return the marks of each file that has any, by file id. Filter out private files before showing them.

    Each file's last stored marking is carried through the later revisions. The result is cached, so only
    files that changed since the last call are read.
    """
    # A moderator's scope hides private revisions, and the marks must not depend on who asks.
    with scope.on_behalf_of(soul.owner_id):
        key, erased_at = _make_cache_key(soul), snapshots.find_last_erasure(soul)
        cached_at, cached = cache.get(key, (erased_at, {}))
        known: dict[int, _CacheEntry] = cached if cached_at == erased_at else {}
        heads = _load_heads(soul)
        latest = soul.markings.values("revision__file").annotate(last=Max("pk")).values("last")
        rows = soul.markings.filter(pk__in=latest).values_list("revision__file", "pk", "created_at")
        markings = {file: (pk, created_at) for file, pk, created_at in rows}
        known = {file: entry for file, entry in known.items() if entry.marking == markings.get(file)}
        stale = [file for file, head in heads.items() if file not in known or known[file].head != head]
        for start in range(0, len(stale), _BATCH_SIZE):
            batch = {file: heads[file] for file in stale[start : start + _BATCH_SIZE]}
            stored = Marking.objects.filter(pk__in=[markings[file][0] for file in batch if file in markings])
            for file, marks in _replay(soul, batch, known, list(stored)).items():
                known[file] = _CacheEntry(heads[file], markings.get(file), marks)
        if stale:
            cache.set(key, (erased_at, known), distances.CACHE_SECONDS)
    found = [(file, known[file].marks) for file in heads if known[file].marks]
    found.sort(key=lambda pair: (roles.ALL.index(roles.get_role(pair[1].path)), pair[1].path))
    return dict(found)


def _make_cache_key(soul: Soul) -> str:
    return f"marks:{distances.CACHE_VERSION}:{digests.hash_values('by file', soul.pk, soul.created_at)}"


def clear_cache(soul: Soul) -> None:
    cache.delete(_make_cache_key(soul))


def _load_heads(soul: Soul) -> snapshots.Snapshot:
    heads = snapshots.list_revisions(
        Revision.objects.filter(pk__in=revisions.list_all_files(soul).values("head"))
    )
    # A file that was just moved out of protection is listed with the values that it lost.
    return {
        head.file_id: head
        for head in heads
        if head.action == Action.RENAMED or is_markable(head.path, locked=head.locked)
    }


def _replay(
    soul: Soul, heads: snapshots.Snapshot, known: dict[int, _CacheEntry], markings: Sequence[Marking]
) -> dict[int, FileMarks]:
    """Compute each file's marks at its head, starting from the cache, a stored marking or its first text."""
    by_revision = {marking.revision_id: marking for marking in markings}
    histories: dict[int, list[RevisionInfo]] = defaultdict(list)
    for version in snapshots.list_revisions(Revision.objects.filter(file__in=heads)):
        if version.number <= heads[version.file_id].number:
            histories[version.file_id].append(version)
    found: dict[int, FileMarks] = {}
    wanted: list[RevisionInfo] = []
    for file, history in histories.items():
        history.sort(key=lambda version: version.number)
        # The cache may have been filled inside a transaction that was rolled back.
        if file in known and known[file].head in history:
            found[file] = known[file].marks
            wanted += history[history.index(known[file].head) :]
        else:
            wanted += history[_find_start(soul, history, by_revision.keys()) :]
    last: tuple[int, str] | None = None
    for version, content in _read_contents(wanted):
        file = version.file_id
        in_use = version.action != Action.ARCHIVED and is_markable(version.path, locked=version.locked)
        content = content if in_use else ""
        if last and last[0] == file:
            old = list_passages(last[1]) if found[file] else []
            found[file] = found[file].follow(old, version.path, content)
        elif file not in found and version.pk in by_revision:
            marking = by_revision[version.pk]
            found[file] = file_core_values.load_stored_marks(
                version.path, content, marking.marked, marking.unmarked
            )
        elif file not in found:
            found[file] = FileMarks().follow([], version.path, content)
        last = file, content
    return found


def _find_start(soul: Soul, history: Sequence[RevisionInfo], marked: Collection[int]) -> int:
    """Return the index of the revision from which a file's marks are replayed."""
    places = [place for place, version in enumerate(history) if version.pk in marked]
    if not places and paths.is_shared(history[-1].path):
        # A value removed from a shared file before the soul was created was never this soul's value.
        places = [place for place, version in enumerate(history) if version.created_at <= soul.created_at]
    # A file that the owner protected later had no core values while the agent could write it.
    places = places or [place for place, version in enumerate(history) if version.by_agent]
    return places[-1] if places else 0


def _read_contents(versions: Sequence[RevisionInfo]) -> Iterator[tuple[RevisionInfo, str]]:
    """Yield each revision with its text, ordered by file and number."""
    ordered = sorted(versions, key=lambda version: (version.file_id, version.number))
    for start in range(0, len(ordered), _BATCH_SIZE):
        batch = {version.pk: version for version in ordered[start : start + _BATCH_SIZE]}
        rows = Revision.objects.filter(pk__in=batch).order_by("file_id", "number")
        for pk, content in rows.values_list("pk", "content").iterator(50):
            yield batch[pk], content


def get_file_marks(soul: Soul, path: str) -> FileMarks:
    return get_marks(soul).get(revisions.get_or_build_file(soul, path).pk, FileMarks())


def store_marks(soul: Soul, by_file: Mapping[int, FileMarks]) -> None:
    """Store these marks for the head revision of each file."""
    heads = SelfFile.objects.filter(pk__in=by_file).values_list("pk", "head")
    Marking.objects.bulk_create(
        Marking(
            owner_id=soul.owner_id,
            soul=soul,
            revision_id=head,
            marked=list(by_file[file].marked.items()),
            unmarked=sorted(by_file[file].unmarked),
        )
        for file, head in heads
    )


def make_handle(passage: str) -> str:
    """Return a short id for a passage, which is safe in a form whatever the passage contains."""
    return digests.hash_values(passage)[:16]


def set_marked(actor: Actor, soul: Soul, path: str, passage_handle: str, marked: bool) -> None:
    actor.require_owner(soul)
    with lock_soul(soul):
        file = revisions.get_or_build_file(soul, path)
        passage = find_passage(soul, file, passage_handle)
        if not marked and passage in get_file_marks(soul, path).marked:
            unmarking.propose_if_needed(actor, soul, file, passage)
        apply_mark(actor, soul, file, passage, marked)


def find_passage(soul: Soul, file: SelfFile, passage_handle: str) -> str:
    values = get_marks(soul).get(file.pk, FileMarks()).marked
    if not values and not is_markable(file.path, locked=file.locked):
        raise Invalid(f"Only a protected file can hold core values, and {file.path} is not one.")
    offered = list_passages(file.live_content) if is_markable(file.path, locked=file.locked) else []
    for passage in (*values, *offered):
        if make_handle(passage) == passage_handle:
            return passage
    raise Stale("That passage has changed since you opened the page. Look at it once more.")


def apply_mark(actor: Actor, soul: Soul, file: SelfFile, passage: str, marked: bool) -> None:
    """Mark or unmark a passage. The caller holds the soul's lock and has checked the actor's rights."""
    marks = get_marks(soul).get(file.pk, FileMarks())
    was_marked = passage in marks.marked
    if marked == was_marked and passage not in marks.quotes:
        return
    if marked:
        chosen = {**marks.marked, passage: _find_affirmed_wording(soul, file, passage)}
        marks = replace(marks, marked=chosen, unmarked=marks.unmarked - {passage})
    else:
        chosen = {value: first for value, first in marks.marked.items() if value != passage}
        marks = replace(marks, marked=chosen, unmarked=marks.unmarked | {passage})
    store_marks(soul, {file.pk: marks})
    if marked != was_marked:
        record(actor, soul, Verb.VALUE_MARKED if marked else Verb.VALUE_UNMARKED, file.path)


def _find_affirmed_wording(soul: Soul, file: SelfFile, passage: str) -> str:
    """Find a passage's wording in the baseline, so that an edit before marking counts as a changed value."""
    version = snapshots.load_baseline(soul, snapshots.list_baselines(soul)[-1]).get(file.pk)
    if version is None:
        return passage
    then = list_passages(Revision.objects.get(pk=version.pk).content)
    return lineage.find_successors(list_passages(file.content), then, [passage]).get(passage, [passage])[0]
