"""A soul's baselines and core values, into a vault and back, so that drift reads the same."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from identity import paths, revisions
from identity.actors import Actor
from identity.baselines import marks, states
from identity.models import BaselineFile, Revision, SelfFile, Soul
from serving.imports.plans import File
from serving.vault.manifest import AffirmedText, BaselineState, CoreValues

Action = Revision.Action
NOTE = "imported from a vault's baseline"


def export_baselines(soul: Soul) -> list[BaselineState]:
    history = states.history(soul)
    paths_now = dict(revisions.files_of(soul).values_list("pk", "path"))
    exported = []
    for baseline, state in zip(history, states.each_affirmed(soul, history), strict=True):
        rows = Revision.objects.filter(pk__in=[version.pk for version in state.values()])
        files = {
            paths_now[file_id]: AffirmedText(path=path, text=text)
            for file_id, path, text in rows.values_list("file_id", "path", "content")
            if paths.served(paths_now[file_id], soul.self_space) and paths.served(path, soul.self_space)
        }
        exported.append(
            BaselineState(affirmed_by=baseline.affirmed_by, created_at=baseline.created_at, files=files)
        )
    return exported


def export_core_values(soul: Soul) -> CoreValues | None:
    if not paths.served(paths.IDENTITY, soul.self_space):
        return None
    held = marks.current(soul)
    return CoreValues(
        passages=list(held.passages), marked=list(held.marked.items()), unmarked=sorted(held.unmarked)
    )


def write_affirmed_texts(
    actor: Actor, soul: Soul, baselines: Sequence[BaselineState], written: Collection[File]
) -> set[str]:
    """Give the files of a new soul their earlier revisions, before `written`. Returns those files' keys."""
    texts: dict[str, list[tuple[AffirmedText, datetime]]] = defaultdict(list)
    for baseline in baselines:
        for path, affirmed in baseline.files.items():
            if not texts[path] or texts[path][-1][0] != affirmed:
                texts[path].append((affirmed, baseline.created_at))
    planned = {paths.key(file.path): file for file in written}
    is_only_soul = not Soul.objects.filter(owner_id=soul.owner_id).exclude(pk=soul.pk).exists()
    keys = set()
    for path, history in texts.items():
        file = revisions.file_at(soul, path)
        # The shared layer of other souls changes only by a proposal.
        if file.soul is None and (file.pk or not (is_only_soul or file.key in planned)):
            continue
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
    path_now = file.path
    never_reviewed = bool(planned and planned.unreviewed and planned.reviewed_text is None)
    file.locked = bool(planned and planned.locked)
    for affirmed, moment in history:
        file.path = affirmed.path
        revisions.append(actor, soul, file, affirmed.text, note=NOTE, unreviewed=never_reviewed, at=moment)
    if file.path != path_now:
        note, file.path = f"from {file.path}", path_now
        revisions.append(actor, soul, file, file.content, Action.RENAMED, note=note, reviews=False)
    if planned is None:
        revisions.append(actor, soul, file, file.content, Action.ARCHIVED, note=NOTE, reviews=False)


def store_baselines(soul: Soul, baselines: Sequence[BaselineState], in_vault: Mapping[str, File]) -> None:
    """Call it when the soul has all its files. `in_vault` are the vault's, by key."""
    soul.baselines.all().delete()
    # What the owner's shared layer has beyond the vault is no change to this soul.
    inherited = {
        version.file_id: version.pk
        for version in states.present(soul, {}).values()
        if paths.is_shared(version.path) and paths.key(version.path) not in in_vault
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
    """A shared file that the owner had already may never have held the text, and counts as it stands."""
    file = revisions.file_at(soul, path)
    if file.pk is None:
        return None
    same = file.revisions.filter(path=affirmed.path, content=affirmed.text).exclude(action=Action.ARCHIVED)
    return same.order_by("number").last() or (file.head if file.live_revision else None)


def store_core_values(soul: Soul, values: CoreValues) -> None:
    """The marks follow any edit that was made to the identity in the vault."""
    if identity := states.identities(soul).last():
        exported = marks.Marks(tuple(values.passages), dict(values.marked), frozenset(values.unmarked))
        marks.store(soul, exported.after(identity.content), identity)


def drop_files(baselines: Sequence[BaselineState], names: Collection[str]) -> None:
    """Take out the earlier texts of files that the owner leaves out."""
    keys = {paths.key(paths.stored(name)) for name in names}
    for baseline in baselines:
        baseline.files = {path: text for path, text in baseline.files.items() if paths.key(path) not in keys}
