"""Store edits that were made in a platform's files, with only the agent's own permissions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from identity.actors import Actor
from identity.errors import Forbidden, Refusal, Stale
from identity.files import files, goals_file, paths, revisions
from identity.models import Proposal, Soul
from identity.proposals import proposals
from textlib import diffs
from transfer import note_edits
from transfer.platforms import edits
from transfer.platforms.file_layout import Span, Target


@dataclass(frozen=True)
class Edit:
    name: str
    base: str | None
    """The text that Soulkeep last wrote to the file, or None for a new file."""
    text: str
    spans: Sequence[Span] = ()
    notebook: bool = False


@dataclass
class Outcome:
    name: str
    stored: bool = True
    """False if any part was refused. The client must then keep the edited file."""
    messages: list[str] = field(default_factory=list)


def store(actor: Actor, soul: Soul, target: Target, edit: Edit) -> Outcome:
    """Save or propose each part of an edit. Safe to repeat: nothing is saved or proposed twice."""
    outcome = Outcome(edit.name)
    for step in _plan_steps(target, edit):
        try:
            outcome.messages.append(step(actor, soul))
        except Refusal as refusal:
            outcome.stored = False
            outcome.messages.append(f"An edit to {edit.name} was refused. {refusal.message}")
    if not outcome.messages:
        outcome.stored = False
        outcome.messages.append(f"The edit to {edit.name} only removed text that belongs to no one file.")
    return outcome


def _plan_steps(target: Target, edit: Edit) -> Iterator[Callable[[Actor, Soul], str]]:
    """Yield one call for each part of the edit, so that a refused part does not stop the others."""
    reason = f"{edit.name} was edited in {target.platform.title}."
    if edit.notebook:
        yield partial(note_edits.remember, name=edit.name, before=edit.base or "", text=edit.text)
        return
    if edit.base is None:
        path = edit.name.removeprefix(f"{target.folder}/")
        yield partial(_save, path=path, text=edit.text, base_revision=None, reason=reason)
        return
    changed, unattributed = edits.split_by_span(edit.base, edit.text, edit.spans)
    for span, text in changed.items():
        yield partial(_save, path=span.path, text=text, base_revision=span.revision, reason=reason)
    for_memories = {slot.name for slot in target.platform.list_slots(target.mode) if slot.for_memories}
    if unattributed and edit.name in for_memories:
        yield partial(note_edits.remember, name=edit.name, before="", text=unattributed)
    elif unattributed:
        yield partial(_add_to_instructions, text=unattributed, reason=reason)


def _save(actor: Actor, soul: Soul, path: str, text: str, base_revision: int | None, reason: str) -> str:
    """Merge the edit into the file. Propose it instead if it conflicts or the actor may not write there."""
    actor.require_writer(soul)
    file = revisions.get_or_build_file(soul, path)
    base = files.get_revision(file, base_revision).content if base_revision and file.pk else ""
    if file.live_revision:
        merged = diffs.merge(base, file.content, text)
    else:
        merged = diffs.Merge(text, not base_revision)
    if file.path == paths.GOALS and not merged.clean:
        merged = _merge_goals(base, file.content, text)
    if not merged.clean:
        reason += " That place was changed in Soulkeep too, and approving this replaces that change."
        return _propose(actor, soul, path, diffs.merge(base, text, file.content).text, reason)
    if file.live_revision and merged.text == file.content:
        return f"{path} already says that."
    try:
        files.write(actor, soul, path, merged.text, file.live_revision)
    except (Forbidden, Stale):
        return _propose(actor, soul, path, merged.text, reason)
    return f"The edit to {path} is saved."


def _merge_goals(base: str, ours: str, theirs: str) -> diffs.Merge:
    """Merge goal by goal, so that two goals that were added on the same line do not conflict."""
    before, current, local = (
        {goal.title: goal for goal in goals_file.parse(text)} for text in (base, ours, theirs)
    )
    changed = [title for title in before | local if before.get(title) != local.get(title)]
    clean = all(current.get(title) in (before.get(title), local.get(title)) for title in changed)
    merged = current | {title: local.get(title) for title in changed}
    return diffs.Merge(goals_file.format_entries([goal for goal in merged.values() if goal]), clean)


def _add_to_instructions(actor: Actor, soul: Soul, text: str, reason: str) -> str:
    instructions = revisions.get_or_build_file(soul, paths.INSTRUCTIONS).live_content
    reason += " This text was added outside any of the soul's files."
    return _propose(actor, soul, paths.INSTRUCTIONS, f"{instructions.rstrip()}\n\n{text}\n".lstrip(), reason)


def _propose(actor: Actor, soul: Soul, path: str, content: str, reason: str) -> str:
    file = revisions.get_or_build_file(soul, path)
    pending = proposals.list_proposals(actor, soul).filter(
        status=Proposal.Status.PENDING, key=file.key, content=content
    )
    proposal = pending.first() or proposals.propose(actor, soul, path, content, file.live_revision, reason)
    return f"The edit to {path} is proposal {proposal.pk}. Until a person approves it, the old text holds."
