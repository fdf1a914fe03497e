"""Describe a rename, archive or rollback as each file's resulting state. `files.apply` applies one."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from identity import privacy, scope
from identity.files import paths
from identity.models import Proposal, Revision, SelfFile, Soul, Step
from identity.proposals import policies
from textlib import diffs


@dataclass(frozen=True)
class StepEffect:
    """A step as it is displayed. A path is empty if the file is out of use, or hidden from the reader."""

    source: str
    target: str
    before: str
    after: str
    locked: bool | None = None

    @property
    def path(self) -> str:
        return self.target or self.source

    @property
    def moved(self) -> bool:
        return bool(self.source and self.target) and self.source != self.target

    @cached_property
    def diff(self) -> diffs.Diff:
        return diffs.diff(self.before, self.after)


@dataclass(frozen=True)
class ChangeSet:
    act: str
    steps: list[Step] = field(default_factory=list)
    path: str = ""
    """The file that the change is about, if it is about a single file."""
    self_space: bool | None = None
    moment: datetime | None = None

    @property
    def touched(self) -> list[str]:
        return [path for step in self.steps for path in list_paths(step)]

    @property
    def is_empty(self) -> bool:
        return not self.steps and self.self_space is None

    @property
    def shared(self) -> bool:
        return any(map(paths.is_shared, self.touched))

    @property
    def seal(self) -> str:
        """A fingerprint of the base revisions and of every change, to detect a stale preview."""
        digest = hashlib.sha256(repr((str(self.act), self.self_space)).encode())
        for step in self.steps:
            digest.update(repr((step.base_id, step.path, step.content, step.archived, step.locked)).encode())
        return digest.hexdigest()

    def effects(self, *, for_owner: bool) -> list[StepEffect]:
        found = (_build_effect(step, for_owner) for step in self.steps)
        return [effect for effect in found if effect.path]

    def texts(self) -> dict[str, str | None]:
        """Return each changed path's new text, or None if no file remains there. Omits private files."""
        changed = [
            effect
            for effect in self.effects(for_owner=False)
            if (effect.source, effect.before) != (effect.target, effect.after)
        ]
        emptied: dict[str, str | None] = {effect.source: None for effect in changed if effect.source}
        return emptied | {effect.target: effect.after for effect in changed if effect.target}


def build_step(
    file: SelfFile,
    *,
    path: str = "",
    content: str | None = None,
    archived: bool = False,
    locked: bool | None = None,
) -> Step:
    path = path or file.path
    return Step(
        owner_id=file.owner_id,
        file=file if file.pk else None,
        base=file.head,
        path=path,
        key=paths.make_key(path),
        content=content,
        archived=archived,
        locked=locked,
    )


def list_paths(step: Step) -> list[str]:
    return [step.path, step.base.path] if step.base else [step.path]


def _build_effect(step: Step, for_owner: bool) -> StepEffect:
    def shown(path: str, in_use: bool) -> str:
        return path if in_use and (for_owner or not paths.is_private(path)) else ""

    base = step.base
    before = base.content if base else ""
    source = shown(base.path, base.action != Revision.Action.ARCHIVED) if base else ""
    target = shown(step.path, not step.archived)
    after = before if step.content is None else step.content
    if not for_owner and {source, target} - {""} == {paths.DERIVATION}:
        before, after = privacy.abridge_derivation(before), privacy.abridge_derivation(after)
    return StepEffect(source, target, before if source else "", after if target else "", step.locked)


def needs_moderator(soul: Soul, change_set: ChangeSet) -> bool:
    # Switching self space changes the soul itself, whichever files change with it.
    switches = change_set.self_space is not None and policies.needs_moderator(soul)
    return switches or policies.needs_moderator(soul, change_set.touched)


def load_stored(proposal: Proposal) -> ChangeSet:
    # A moderator is not shown the steps for private files, but approves all the steps.
    with scope.on_behalf_of(proposal.owner_id):
        steps = list(proposal.steps.select_related("base", "file__head").order_by("pk"))
    return ChangeSet(proposal.act, steps, proposal.path, proposal.self_space, proposal.moment)


def load_current(proposal: Proposal) -> ChangeSet | None:
    """Load the proposal's change set, based on the files' current revisions. None if it cannot apply."""
    change_set = load_stored(proposal)
    if not all(can_apply(step, step.file) for step in change_set.steps if step.file):
        return None
    blocking = SelfFile.objects.filter(key__in=proposal.steps.values("key")).exclude(
        pk__in=proposal.steps.exclude(file=None).values("file")
    )
    with scope.on_behalf_of(proposal.owner_id):
        if (blocking.filter(soul=proposal.soul) | blocking.filter(soul=None)).exists():
            return None
    for step in change_set.steps:
        step.base = step.file.head if step.file else None
    return change_set


def can_apply(step: Step, file: SelfFile) -> bool:
    """Return whether `step` can still apply to `file`.

    The path and the archived state must be unchanged. If only the text changed, the reviewer sees the new
    text.
    """
    base = step.base
    if base is None or base.pk == file.head_id:
        return True
    if (base.path, base.action == Revision.Action.ARCHIVED) != (file.path, bool(file.archived_at)):
        return False
    # No reviewer would see a private file's new text, and sharing an unreviewed file would give its text to
    # every soul.
    return not paths.is_private(file.path) and not (paths.is_shared(step.path) and file.unreviewed)
