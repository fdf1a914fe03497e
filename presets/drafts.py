"""The wizard's state. It is kept in the database, so that going back or reloading loses nothing."""

from typing import Any

from django.db import transaction

from identity import diffs, limits, tokens
from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.models import Soul
from presets import seeds
from presets.derivation import Derivation
from presets.models import Draft


def find(actor: Actor) -> Draft | None:
    actor.require_person()
    return Draft.objects.filter(owner=actor.user).first()


def resume(actor: Actor) -> Draft:
    actor.require_person()
    return Draft.objects.get_or_create(owner=actor.user)[0]


def discard(actor: Actor) -> None:
    actor.require_person()
    Draft.objects.filter(owner=actor.user).delete()


def _locked(actor: Actor, draft: Draft) -> None:
    """Reload a draft for a change: a save while typing can arrive together with the next step."""
    actor.require_person()
    try:
        draft.refresh_from_db(from_queryset=Draft.objects.filter(owner=actor.user).select_for_update())
    except Draft.DoesNotExist as error:
        raise Conflict("This draft has been finished or discarded.") from error


@transaction.atomic
def answer(actor: Actor, draft: Draft, **answers: Any) -> None:
    """Record some answers. Replies and corrections add to the earlier ones, and an empty one removes."""
    _locked(actor, draft)
    for name in ("replies", "corrections"):
        combined = {**draft.answers.get(name, {}), **answers.get(name, {})}
        answers[name] = {key: value for key, value in combined.items() if value}
    if (updated := {**draft.answers, **answers}) != draft.answers:
        draft.answers, draft.derivation = updated, None
        draft.save(update_fields=["answers", "derivation"])


def derivation(draft: Draft) -> Derivation:
    if draft.derivation is None:
        draft.derivation = seeds.derive(draft.answers).model_dump(mode="json")
        Draft.objects.filter(pk=draft.pk, answers=draft.answers).update(derivation=draft.derivation)
    return Derivation.model_validate(draft.derivation)


def contents(draft: Draft) -> dict[str, str]:
    """The files as they would be created. The owner's edits outlast a change of answers."""
    composed = seeds.compose(derivation(draft))
    for path, edit in draft.edits.items():
        composed[path] = diffs.merge(edit["base"], edit["content"], composed.get(path, edit["base"])).text
    return composed


def edit(actor: Actor, draft: Draft, path: str, content: str | None) -> None:
    """Keep the owner's text for one file, or with None, go back to the composed one."""
    base = seeds.compose(derivation(draft)).get(path)
    if base is None and path not in draft.edits:
        raise NotFound(f"This draft has no file {path}.")
    if content is not None:
        limits.checked_text(content, "A self-file", limits.FILE_BYTES, required=False)
    with transaction.atomic():
        _locked(actor, draft)
        if content in (None, base):
            draft.edits.pop(path, None)
        else:
            draft.edits[path] = {"base": base or "", "content": content}
        draft.save(update_fields=["edits"])


def finish(actor: Actor, draft: Draft) -> tuple[Soul, str]:
    """Create the soul and its first token, and end the draft."""
    derived, files = derivation(draft), contents(draft)
    with transaction.atomic():
        _locked(actor, draft)
        soul = seeds.plant(actor, derived, files)
        draft.delete()
        return soul, tokens.issue(actor, soul, tokens.FIRST_NAME)
