"""An act other than writing a text, as the state in which it leaves each file. `acts` carries one out."""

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
class Effect:
    """A step as a person reads it. A path is empty where the file is out of use, or kept from the reader."""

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
class Plan:
    act: str
    steps: list[Step] = field(default_factory=list)
    path: str = ""
    """The file that the act is about, if it is about one."""
    self_space: bool | None = None
    moment: datetime | None = None

    @property
    def touched(self) -> list[str]:
        return [path for step in self.steps for path in paths_of(step)]

    @property
    def is_empty(self) -> bool:
        return not self.steps and self.self_space is None

    @property
    def shared(self) -> bool:
        return any(map(paths.is_shared, self.touched))

    @property
    def seal(self) -> str:
        """Names the revisions that the plan starts from, and everything that it does."""
        digest = hashlib.sha256(repr((str(self.act), self.self_space)).encode())
        for step in self.steps:
            digest.update(repr((step.base_id, step.path, step.content, step.archived, step.locked)).encode())
        return digest.hexdigest()

    def effects(self, *, for_owner: bool) -> list[Effect]:
        found = (_effect(step, for_owner) for step in self.steps)
        return [effect for effect in found if effect.path]

    def texts(self) -> dict[str, str | None]:
        """What each path would hold, with None for one that is left empty. Nothing private."""
        changed = [e for e in self.effects(for_owner=False) if (e.source, e.before) != (e.target, e.after)]
        emptied: dict[str, str | None] = {effect.source: None for effect in changed if effect.source}
        return emptied | {effect.target: effect.after for effect in changed if effect.target}


def step(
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
        key=paths.key(path),
        content=content,
        archived=archived,
        locked=locked,
    )


def paths_of(step: Step) -> list[str]:
    return [step.path, step.base.path] if step.base else [step.path]


def _effect(step: Step, for_owner: bool) -> Effect:
    def shown(path: str, in_use: bool) -> str:
        return path if in_use and (for_owner or not paths.is_private(path)) else ""

    base = step.base
    was = base.content if base else ""
    source = shown(base.path, base.action != Revision.Action.ARCHIVED) if base else ""
    target = shown(step.path, not step.archived)
    now = was if step.content is None else step.content
    if not for_owner and {source, target} - {""} == {paths.DERIVATION}:
        was, now = privacy.abridge_derivation(was), privacy.abridge_derivation(now)
    return Effect(source, target, was if source else "", now if target else "", step.locked)


def needs_moderator(soul: Soul, plan: Plan) -> bool:
    # A switch of self space changes the soul itself, whichever files go with it.
    switches = plan.self_space is not None and policies.needs_moderator(soul)
    return switches or policies.needs_moderator(soul, plan.touched)


def stored(proposal: Proposal) -> Plan:
    # A moderator is not shown the steps for private files, but approves the plan whole.
    with scope.on_behalf_of(proposal.owner_id):
        steps = list(proposal.steps.select_related("base", "file__head").order_by("pk"))
    return Plan(proposal.act, steps, proposal.path, proposal.self_space, proposal.moment)


def current(proposal: Proposal) -> Plan | None:
    """The stored plan, starting from the files as they are now, or None if it can no longer apply."""
    plan = stored(proposal)
    if not all(fits(step, step.file) for step in plan.steps if step.file):
        return None
    in_the_way = SelfFile.objects.filter(key__in=proposal.steps.values("key")).exclude(
        pk__in=proposal.steps.exclude(file=None).values("file")
    )
    with scope.on_behalf_of(proposal.owner_id):
        if (in_the_way.filter(soul=proposal.soul) | in_the_way.filter(soul=None)).exists():
            return None
    for step in plan.steps:
        step.base = step.file.head if step.file else None
    return plan


def fits(step: Step, file: SelfFile) -> bool:
    """Whether `file` is still where, and as, its step expects it. A new text alone is shown again."""
    base = step.base
    if base is None or base.pk == file.head_id:
        return True
    if (base.path, base.action == Revision.Action.ARCHIVED) != (file.path, bool(file.archived_at)):
        return False
    # No reviewer would see the first, and the second would give unreviewed words to every soul.
    return not paths.is_private(file.path) and not (paths.is_shared(step.path) and file.unreviewed)
