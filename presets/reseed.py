"""Answering the wizard again. It only proposes, and each proposal keeps the edits made since."""

from collections.abc import Mapping

from identity import diffs, goal_view, paths, proposals, revisions
from identity.actors import Actor
from identity.changes import changing
from identity.models import Proposal, SelfFile, Soul
from presets import seeds
from presets.derivation import Derivation

REASON = "The wizard was answered again. This is what the new answers change."
KEPT = " Where they change a passage that has been edited since, the edit stays."


def offer(actor: Actor, soul: Soul, derived: Derivation, contents: Mapping[str, str]) -> list[Proposal]:
    actor.require_owner(soul)
    composed = seeds.compose(derived)
    with changing(soul):
        _withdraw_earlier(actor, soul)
        accepted = seeds.in_force(actor, soul)
        bases = accepted.files if accepted else {}
        offered = {}
        for path, content in contents.items():
            file = revisions.file_at(soul, path)
            text, clean = _merged(soul, file, bases.get(path), content)
            if text != file.content:
                reason = REASON if clean else REASON + KEPT
                offered[path] = proposals.propose(actor, soul, path, text, file.live_revision, reason)
        soul.seeds.create(
            owner=actor.user,
            derivation=derived.model_dump(mode="json"),
            files=composed,
            proposals={path: proposal.pk for path, proposal in offered.items()},
        )
    return list(offered.values())


def _withdraw_earlier(actor: Actor, soul: Soul) -> None:
    earlier = [pk for seed in soul.seeds.all() for pk in seed.proposals.values()]
    for proposal in soul.proposals.filter(pk__in=earlier, status=Proposal.Status.PENDING):
        proposals.withdraw(actor, soul, proposal.pk)


def _merged(soul: Soul, file: SelfFile, base: str | None, new: str) -> diffs.Merge:
    if file.path == paths.GOALS:
        return diffs.Merge(_with_new_goals(soul, file, base or "", new), clean=True)
    if not file.live_revision:
        # A file that the owner archived or renamed is not brought back.
        return diffs.Merge(new if base is None and file.pk is None else file.content, clean=True)
    if base is None:
        # Never composed before, so all that it holds is someone's own, and the new text goes after it.
        return diffs.Merge(
            file.content if new in file.content else f"{file.content.rstrip()}\n\n{new}", clean=True
        )
    return diffs.merge(base, file.content, new)


def _with_new_goals(soul: Soul, view: SelfFile, base: str, new: str) -> str:
    known = {*soul.goals.values_list("title", flat=True), *(entry.title for entry in goal_view.parse(base))}
    added = [entry for entry in goal_view.parse(new) if entry.title not in known]
    return goal_view.write(goal_view.parse(view.content) + added) if added else view.content
