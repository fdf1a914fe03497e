"""Export and import a soul's baselines and core values, so that an imported soul shows the same drift."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import TypeVar

from django.db.models import F
from django.utils import timezone

from identity.actors import Actor
from identity.drift import core_values, snapshots
from identity.drift.file_core_values import FileMarks, list_passages
from identity.files import paths, revisions
from identity.models import BaselineFile, Revision, SelfFile, Soul
from transfer.importers.attempts import Attempt
from transfer.importers.plans import File, Plan
from transfer.vault.manifest import AffirmedText, BaselineState, CoreValues, Manifest

Action = Revision.Action
Item = TypeVar("Item")
REVISION_NOTE = "imported from a vault's baseline"


def export_baselines(soul: Soul) -> list[BaselineState]:
    history = snapshots.list_baselines(soul)
    return [
        BaselineState(
            affirmed_by=baseline.affirmed_by, created_at=baseline.created_at, files=_export_texts(soul, state)
        )
        for baseline, state in zip(history, snapshots.load_baselines(soul, history), strict=True)
    ]


def export_first_texts(soul: Soul) -> dict[str, AffirmedText]:
    """Export the first text of each file that was created after the last baseline and has changed."""
    baseline = snapshots.list_baselines(soul)[-1]
    affirmed = snapshots.load_baseline(soul, baseline)
    present = snapshots.load_current(soul, affirmed)
    first_texts = snapshots.load_first_texts(baseline, affirmed, present)
    return _export_texts(soul, {file: first for file, first in first_texts.items() if first != present[file]})


def _export_texts(soul: Soul, state: snapshots.Snapshot) -> dict[str, AffirmedText]:
    rows = Revision.objects.filter(pk__in=[version.pk for version in state.values()])
    return {
        current_path: AffirmedText(path=path, text=text)
        for current_path, path, text in rows.values_list("file__path", "path", "content")
        if paths.get_served_path(current_path, soul.self_space)
        and paths.get_served_path(path, soul.self_space)
    }


def export_marks(soul: Soul) -> dict[str, CoreValues]:
    """Export the core-value marks of the files that are in use or in the last baseline."""
    marked = core_values.get_marks(soul)
    affirmed = snapshots.load_baseline(soul, snapshots.list_baselines(soul)[-1])
    return {
        file.path: CoreValues(
            passages=list_passages(file.live_content),
            marked=list(marked[file.pk].marked.items()),
            unmarked=sorted(marked[file.pk].unmarked),
        )
        for file in SelfFile.objects.filter(pk__in=marked).select_related("head")
        if paths.get_served_path(file.path, soul.self_space) and (file.live_revision or file.pk in affirmed)
    }


def write_affirmed_texts(
    actor: Actor, attempt: Attempt, plan: Plan, written: Collection[File], *, shared: bool
) -> set[str]:
    """Write the revisions that precede `written` in a new soul, and return the keys of their files.

    `shared` chooses between the soul's own files and those of the shared layer.
    """
    soul = attempt.soul
    texts: dict[str, list[tuple[AffirmedText, datetime]]] = defaultdict(list)
    for baseline in plan.baselines:
        for path, affirmed in baseline.files.items():
            if not texts[path] or texts[path][-1][0] != affirmed:
                texts[path].append((affirmed, baseline.created_at))
    planned = {paths.make_key(file.path): file for file in written}
    for path, first in plan.first_texts.items():
        if paths.make_key(path) in planned:
            texts[path].append((first, timezone.now()))
    is_only_soul = not Soul.objects.filter(owner_id=soul.owner_id, importing=False).exists()
    keys = set()
    for path, history in texts.items():
        file = revisions.get_or_build_file(soul, path)
        if (file.soul is None) != shared:
            continue
        # A shared file that other souls use changes only through a proposal.
        if file.soul is None and (file.pk or not (is_only_soul or file.key in planned)):
            continue
        with attempt.step():
            _write_history(actor, soul, file, history, planned.get(file.key))
        keys.add(file.key)
    return keys


def _write_history(
    actor: Actor,
    soul: Soul,
    file: SelfFile,
    history: list[tuple[AffirmedText, datetime]],
    planned: File | None,
) -> None:
    current_path = file.path
    never_reviewed = bool(planned and planned.unreviewed and planned.reviewed_text is None)
    file.locked = bool(planned and planned.locked)
    for affirmed, created_at in history:
        file.path = affirmed.path
        revisions.append(
            actor, soul, file, affirmed.text, note=REVISION_NOTE, unreviewed=never_reviewed, at=created_at
        )
    if file.path != current_path:
        note = f"from {file.path}"
        file.path = current_path
        revisions.append(actor, soul, file, file.content, Action.RENAMED, note=note, reviews=False)
    if planned is None:
        revisions.append(actor, soul, file, file.content, Action.ARCHIVED, note=REVISION_NOTE, reviews=False)


def store_baselines(soul: Soul, baselines: Sequence[BaselineState], in_vault: Mapping[str, File]) -> None:
    """Store the vault's baselines, once the soul has all its files. `in_vault` has its files by key."""
    soul.baselines.all().delete()
    # A locked file with unreviewed text is protected from that text on, so mark it as the agent's.
    unreviewed = soul.files.filter(locked=True).exclude(reviewed=F("head"))
    Revision.objects.filter(pk__in=unreviewed.values("head")).update(by_agent=True)
    # The owner's shared files that are not in the vault must not count as drift in this soul.
    inherited = {
        version.file_id: version.pk
        for version in snapshots.load_current(soul, {}).values()
        if paths.is_shared(version.path) and paths.make_key(version.path) not in in_vault
    }
    for state in baselines:
        found = (_find_revision(soul, path, affirmed) for path, affirmed in state.files.items())
        chosen = inherited | {revision.file_id: revision.pk for revision in found if revision}
        baseline = soul.baselines.create(
            owner_id=soul.owner_id, affirmed_by=state.affirmed_by, created_at=state.created_at
        )
        BaselineFile.objects.bulk_create(
            BaselineFile(owner_id=soul.owner_id, baseline=baseline, revision_id=pk) for pk in chosen.values()
        )


def _find_revision(soul: Soul, path: str, affirmed: AffirmedText) -> Revision | None:
    """Find the revision with the affirmed text.

    A shared file that the owner already had may never have held that text. Its current revision is used.
    """
    file = revisions.get_or_build_file(soul, path)
    if file.pk is None:
        return None
    same = file.revisions.filter(path=affirmed.path, content=affirmed.text).exclude(action=Action.ARCHIVED)
    return same.order_by("number").last() or (file.head if file.live_revision else None)


def store_marks(soul: Soul, by_path: Mapping[str, CoreValues]) -> None:
    """Store the core-value marks, adjusted for any edits that were made in the vault."""
    found = {}
    for path, values in by_path.items():
        file = revisions.get_or_build_file(soul, path)
        if file.pk:
            exported = FileMarks(path, dict(values.marked), frozenset(values.unmarked))
            found[file.pk] = exported.follow(values.passages, file.path, file.live_content)
    core_values.store_marks(soul, found)


def drop_files(vault: Manifest, names: Collection[str]) -> None:
    """Remove from the manifest the earlier texts and marks of files that the owner leaves out."""
    keys = {paths.make_key(paths.get_stored_path(name)) for name in names}

    def keep(by_path: Mapping[str, Item]) -> dict[str, Item]:
        return {path: item for path, item in by_path.items() if paths.make_key(path) not in keys}

    for baseline in vault.baselines:
        baseline.files = keep(baseline.files)
    vault.first_texts, vault.marks = keep(vault.first_texts), keep(vault.get_marks_by_path())
    vault.core_values = None
