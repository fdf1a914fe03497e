"""Submit several proposals as one group. `group_reviews` approves or rejects a group."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from identity.actors import Actor
from identity.errors import Invalid, Refusal
from identity.files import files, passage_edits, paths, revisions
from identity.models import Proposal, SelfFile, Soul
from identity.proposals import proposals
from identity.transactions import lock_soul
from textlib import diffs

MAX_CHANGES = 20


@dataclass(frozen=True)
class ProposedChange:
    path: str
    edit: passage_edits.Edit
    base_revision: int | None
    reason: str
    observations: Collection[int] = ()


NumberedChanges = dict[int, ProposedChange]
"""Changes by their position in the list, from 1."""


def require_size(changes: Sequence[object]) -> None:
    if not 0 < len(changes) <= MAX_CHANGES:
        raise Invalid(f"Send from 1 to {MAX_CHANGES} changes together. This list has {len(changes):,}.")


@contextmanager
def numbered_errors(number: int) -> Iterator[None]:
    """Prefix any error in the block with the number of the change that caused it."""
    try:
        yield
    except Refusal as refusal:
        refusal.message = f"item {number}: {refusal.message}"
        refusal.args = (refusal.message,)
        raise


def propose(actor: Actor, soul: Soul, changes: Sequence[ProposedChange]) -> list[Proposal]:
    """Create a proposal for each change, in order, in one transaction.

    Changes to one file that build on each other cannot be decided separately, so they share one proposal.
    """
    actor.require_writer(soul)
    require_size(changes)
    with lock_soul(soul):
        by_file: dict[str, NumberedChanges] = {}
        for number, change in enumerate(changes, start=1):
            with numbered_errors(number):
                by_file.setdefault(revisions.build_file(soul, change.path).key, {})[number] = change
        rewrites_self = not by_file.keys().isdisjoint({paths.IDENTITY, paths.METHODOLOGY})
        meeting = soul.first_meeting and not actor.is_person and rewrites_self
        parts = [part for same_file in by_file.values() for part in _split_or_join(actor, soul, same_file)]
        made: dict[int, Proposal] = {}
        for numbers, change in sorted(parts, key=lambda part: part[0]):
            with numbered_errors(numbers[0]):
                content, base = passage_edits.resolve(
                    actor, soul, change.path, change.edit, change.base_revision
                )
                proposal = proposals.propose(
                    actor,
                    soul,
                    change.path,
                    content,
                    base,
                    change.reason,
                    change.observations,
                    meeting=meeting,
                )
            made |= dict.fromkeys(numbers, proposal)
            proposal.group = made[1].pk
            proposal.save(update_fields=["group"])
    return [made[number] for number in sorted(made)]


def _split_or_join(
    actor: Actor, soul: Soul, changes: NumberedChanges
) -> list[tuple[list[int], ProposedChange]]:
    """Return the changes to one file separately if they are independent, and otherwise joined into one."""
    apart = [([number], change) for number, change in changes.items()]
    if len(changes) == 1:
        return apart
    first = min(changes)
    file = revisions.get_or_build_file(soul, changes[first].path)
    if not actor.is_person:
        # Checked first, so that an error about a passage cannot reveal a hidden file's text.
        with numbered_errors(first):
            revisions.require_proposable(soul, file)
    if _are_independent(actor, soul, file, changes):
        return apart
    text = file.live_content
    for number, change in changes.items():
        with numbered_errors(number):
            text = _apply(file, text, change)
    reason = "\n\n".join(dict.fromkeys(change.reason for change in changes.values()))
    cited = {pk for change in changes.values() for pk in change.observations}
    return [
        (
            list(changes),
            ProposedChange(file.path, passage_edits.Edit(text), file.live_revision, reason, cited),
        )
    ]


def _are_independent(actor: Actor, soul: Soul, file: SelfFile, changes: NumberedChanges) -> bool:
    if not file.live_revision:
        return False
    together = file.content
    for change in changes.values():
        try:
            content, base = passage_edits.resolve(actor, soul, file.path, change.edit, change.base_revision)
            together, clean = diffs.merge_additions(_read_base(file, base), together, content)
        except Refusal:
            # The change may apply after the others. If not, joining them raises an error that names it.
            return False
        if not clean:
            return False
    return True


def _apply(file: SelfFile, text: str, change: ProposedChange) -> str:
    if change.edit.content is None:
        return change.edit.applied_to(text)
    merged = diffs.merge(_read_base(file, change.base_revision), text, change.edit.content)
    if not merged.clean:
        raise Invalid(f"This whole text for {file.path} would overwrite an earlier change. Send them as one.")
    return merged.text


def _read_base(file: SelfFile, number: int | None) -> str:
    base = file.revisions.filter(number=number).first() if file.live_revision and number else None
    if base is None:
        files.require_current(file, number)
    return base.content if base else ""
