"""The wizard's state. It is kept in the database, so that going back or reloading loses nothing."""

from typing import Any

from django.db import transaction

from identity import limits
from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.files import merging
from identity.models import Proposal, Soul
from presets.derivation import Derivation
from presets.models import Draft, Tailoring
from presets.wizard import reseed, seeds


def resume(actor: Actor, soul: Soul | None = None) -> Draft:
    """Get or create the draft for a new soul, or for reseeding `soul` from its last answers."""
    actor.require_person()
    answers = reseed.read_last_answers(actor, soul) if soul else {}
    return Draft.objects.get_or_create(owner=actor.user, soul=soul, defaults={"answers": answers})[0]


@transaction.atomic
def discard(actor: Actor, draft: Draft) -> None:
    lock(actor, draft)
    draft.delete()


def lock(actor: Actor, draft: Draft) -> None:
    """Lock and reload a draft, since an autosave can arrive at the same time as the next step."""
    actor.require_person()
    try:
        draft.refresh_from_db(from_queryset=Draft.objects.filter(owner=actor.user).select_for_update())
    except Draft.DoesNotExist as error:
        raise Conflict("This draft has been finished or discarded.") from error


@transaction.atomic
def save_answers(actor: Actor, draft: Draft, **answers: Any) -> None:
    """Save some answers. Corrections are added to the earlier ones, and an empty correction removes one."""
    lock(actor, draft)
    corrections = {**draft.answers.get("corrections", {}), **answers.get("corrections", {})}
    updated = {**draft.answers, **answers, "corrections": {k: v for k, v in corrections.items() if v}}
    if _drop_empty(updated) == _drop_empty(draft.answers):
        return
    draft.answers, draft.derivation = updated, None
    draft.save(update_fields=["answers", "derivation"])
    # An LLM's text may repeat an answer that was just changed or made private, so mark it as outdated.
    written = Tailoring.objects.filter(draft=draft)
    written.filter(files={}).delete()
    written.update(state=Tailoring.State.OUTDATED)


def _drop_empty(answers: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in answers.items() if value or value is False}


@transaction.atomic
def set_private(actor: Actor, draft: Draft, text: str, private: bool) -> None:
    """Move the job, the language or the rule that reads `text` between the two instruction files."""
    lock(actor, draft)
    given = seeds.check_answers(draft.answers)
    if text not in given.select(private=not private).texts:
        raise Conflict("That answer has changed since this page was shown. Look at it once more.")
    named = {name for name in ("job", "language") if getattr(given, name) == text}
    fields = {*given.private, *named} if private else {*given.private} - named
    source, target = ("rules", "private_rules") if private else ("private_rules", "rules")
    rules = {
        source: [rule for rule in getattr(given, source) if rule != text],
        target: [*getattr(given, target), *([text] if text in getattr(given, source) else [])],
    }
    save_answers(actor, draft, private=sorted(fields), **rules)


def get_derivation(draft: Draft) -> Derivation:
    """Derive the draft's settings once and store them, so that the soul is created as it was previewed."""
    if draft.derivation is None:
        # A reseed never switches self space.
        fixed = {"self_space": draft.soul.self_space} if draft.soul else {}
        draft.derivation = seeds.derive(draft.answers | fixed).model_dump(mode="json")
        Draft.objects.filter(pk=draft.pk, answers=draft.answers).update(derivation=draft.derivation)
    return Derivation.model_validate(draft.derivation)


def compose(actor: Actor, draft: Draft) -> dict[str, str]:
    """Compose the built-in files, or for a reseed, merge the new answers into the soul's files."""
    derived = get_derivation(draft)
    return reseed.merge(actor, draft.soul, derived) if draft.soul else seeds.compose(derived)


def _load_llm_files(draft: Draft) -> dict[str, str]:
    in_use = Tailoring.objects.filter(draft=draft, state=Tailoring.State.DONE)
    return in_use.values_list("files", flat=True).first() or {}


def build_contents(actor: Actor, draft: Draft) -> dict[str, str]:
    """Build the files as they would be stored. The owner's edits are kept when the answers change."""
    files = compose(actor, draft) | _load_llm_files(draft)
    for path, edit in draft.edits.items():
        files[path] = merging.merge_text(edit["base"], edit["content"], files.get(path, edit["base"])).text
    return files


def edit(actor: Actor, draft: Draft, path: str, content: str | None) -> None:
    """Save the owner's text for one file. None goes back to the composed text."""
    base = (compose(actor, draft) | _load_llm_files(draft)).get(path)
    if base is None and path not in draft.edits:
        raise NotFound(f"This draft has no file {path}.")
    if content is not None:
        limits.validate_file(content)
    with transaction.atomic():
        lock(actor, draft)
        if content in (None, base):
            draft.edits.pop(path, None)
        else:
            draft.edits[path] = {"base": base or "", "content": content}
        draft.save(update_fields=["edits"])


def create_soul(actor: Actor, draft: Draft) -> tuple[Soul, str]:
    """Create the soul, delete the draft, and return the soul with its first token."""
    derived, files = get_derivation(draft), build_contents(actor, draft)
    # A first meeting has an LLM write the soul, so it is not offered if an LLM has already done that.
    invite = not _load_llm_files(draft)
    with transaction.atomic():
        discard(actor, draft)
        soul = seeds.create_soul(actor, derived, files, invite=invite)
        return soul, tokens.issue(actor, soul, tokens.FIRST_TOKEN_NAME)


def reseed_soul(actor: Actor, draft: Draft, soul: Soul) -> list[Proposal]:
    """Propose the draft's files as changes to `soul`, and delete the draft."""
    derived, files = get_derivation(draft), build_contents(actor, draft)
    with transaction.atomic():
        discard(actor, draft)
        return reseed.propose_changes(actor, soul, derived, files)
