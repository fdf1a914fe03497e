"""Apply new wizard answers to an existing soul, as proposals that keep the edits made since."""

from collections.abc import Mapping
from typing import Any

from identity.actors import Actor
from identity.files import goals_file, passage_edits, paths, revisions, roles
from identity.models import Proposal, SelfFile, Soul
from identity.proposals import proposal_groups, proposals
from identity.transactions import lock_soul
from presets import library, prose
from presets.derivation import Derivation
from presets.derivation.records import OwnerInstructions
from presets.llm_prose import repairs
from presets.prose import owner_lines
from presets.wizard import seeds
from textlib import diffs

REASON = "The wizard was answered again. Where a passage has been edited since, the edit stays."


def read_last_answers(actor: Actor, soul: Soul) -> dict[str, Any]:
    """Load the answers that a reseed starts from. Settings count as chosen, so none changes unasked."""
    actor.require_owner(soul)
    answers: dict[str, Any] = {}
    if last := soul.seeds.order_by("pk").last():
        derived, allowed = Derivation.model_validate(last.derivation), library.list_choices()
        settings = {name: value for name, value in derived.settings.items() if value in allowed[name]}
        answers = derived.answers.model_dump(mode="json") | {"corrections": settings}
    waiting = soul.proposals.filter(pk=last.proposals.get(paths.DESCRIPTION, 0)).first() if last else None
    description = revisions.get_or_build_file(soul, paths.DESCRIPTION)
    if waiting and waiting.is_open:
        answers["description"] = waiting.content
    elif description.pk:
        answers["description"] = description.live_content
    corrections = answers.get("corrections", {}) | {"evolution": soul.evolution}
    return answers | {"name": soul.name, "corrections": corrections}


def merge(actor: Actor, soul: Soul, derived: Derivation) -> dict[str, str]:
    """Return the soul's files with the new answers merged in."""
    accepted = seeds.get_accepted_seed(actor, soul)
    bases, composed = accepted.files if accepted else {}, seeds.compose(derived)
    earlier = [Derivation.model_validate(each) for each in soul.seeds.values_list("derivation", flat=True)]
    merged = {}
    # The private instructions and description are not composed when empty, but may need to be emptied.
    for path in dict.fromkeys([*composed, paths.PRIVATE_INSTRUCTIONS, paths.DESCRIPTION]):
        file, base, new = revisions.get_or_build_file(soul, path), bases.get(path), composed.get(path, "")
        if file.role is roles.GOALS:
            merged[path] = _add_goals(soul, file, base or "", derived)
        elif file.role is roles.DESCRIPTION and (new or file.live_revision):
            merged[path] = new
        elif file.live_revision:
            text = _merge_text(file, base, new, derived)
            merged[path] = _update_owner_lines(path, text, base or "", derived, earlier)
        elif new and base is None and file.pk is None:
            # A file that the owner archived or renamed is not brought back.
            merged[path] = new
        elif path != paths.IDENTITY and _update_owner_lines(path, "", base or "", derived, earlier):
            # It is brought back if it is the only place for an answer that the owner has just given.
            merged[path] = new
    return merged


def _merge_text(file: SelfFile, base: str | None, new: str, derived: Derivation) -> str:
    if base is not None:
        return diffs.merge(base, file.content, new).text
    # The wizard never wrote this file, so keep its text and add only what is required.
    if file.role is roles.METHODOLOGY:
        return repairs.keep_boundaries(file.content, prose.list_boundaries(derived, library.load_catalog()))
    return new if file.role is roles.DERIVATION else file.content


def _update_owner_lines(
    path: str, text: str, base: str, derived: Derivation, earlier: list[Derivation]
) -> str:
    """Add the owner's new lines and remove withdrawn ones, which a merge can miss next to an edited line."""
    if path not in (paths.IDENTITY, paths.INSTRUCTIONS, paths.PRIVATE_INSTRUCTIONS):
        return text
    private, composed_before = path == paths.PRIVATE_INSTRUCTIONS, set(base.splitlines())
    given = derived.answers.select(private=private)
    given = OwnerInstructions(job=given.job) if path == paths.IDENTITY else given
    earlier_lines = {
        line for each in earlier for line in owner_lines.list_lines(each.answers.select(private=private))
    }
    text = owner_lines.remove_lines(
        text, (earlier_lines & composed_before) - set(owner_lines.list_lines(given))
    )
    added = OwnerInstructions(
        job="" if owner_lines.format_job(given.job) in composed_before else given.job,
        language="" if owner_lines.format_language(given.language) in composed_before else given.language,
        rules=tuple(rule for rule in given.rules if f"- {rule}" not in composed_before),
    )
    return owner_lines.add_missing(text, added)


def _add_goals(soul: Soul, view: SelfFile, base: str, derived: Derivation) -> str:
    known = {*soul.goals.values_list("title", flat=True), *(entry.title for entry in goals_file.parse(base))}
    added = [goals_file.GoalEntry(title) for title in derived.answers.goals if title not in known]
    return goals_file.format_entries(goals_file.parse(view.content) + added) if added else view.content


def propose_changes(
    actor: Actor, soul: Soul, derived: Derivation, contents: Mapping[str, str]
) -> list[Proposal]:
    """Propose, as one group, each of `contents` that differs from its file."""
    actor.require_owner(soul)
    with lock_soul(soul):
        _withdraw_earlier(actor, soul)
        changes = []
        for path, content in contents.items():
            file = revisions.get_or_build_file(soul, path)
            if content != file.live_content:
                changes.append(
                    proposal_groups.ProposedChange(
                        path, passage_edits.Edit(content), file.live_revision, REASON
                    )
                )
        offered = proposal_groups.propose(actor, soul, changes) if changes else []
        seeds.store(soul, derived, {proposal.path: proposal.pk for proposal in offered})
    return offered


def _withdraw_earlier(actor: Actor, soul: Soul) -> None:
    earlier = [pk for seed in soul.seeds.all() for pk in seed.proposals.values()]
    for proposal in soul.proposals.filter(pk__in=earlier, status__in=Proposal.OPEN):
        proposals.withdraw(actor, soul, proposal.pk)
