"""From answers to a soul, with the derivation kept for later."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.db import transaction

from identity import goal_view, limits, paths, souls
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Proposal, Soul
from inference import embedder
from presets import derivation, library, prose
from presets.derivation import Answers, Derivation
from presets.models import Seed

DESCRIPTION_CHARS = 10_000


def checked_description(description: str) -> str:
    if len(description) > DESCRIPTION_CHARS:
        raise Invalid(
            f"A description may be at most {DESCRIPTION_CHARS:,} characters; this is {len(description):,}. "
            "Longer material belongs in a file of the soul."
        )
    return limits.checked_text(description, "A description", limits.FILE_BYTES, required=False)


def derive(answers: Mapping[str, Any], *, wait_for_embedder: bool = False) -> Derivation:
    """Read the answers, with the embedder if it is ready and by rules alone if not."""
    description = checked_description(answers.get("description", ""))
    given = Answers(**{**answers, "name": souls.checked_name(answers.get("name", ""))})
    model = embedder.current()
    try:
        if description.strip() and model.ready(wait=wait_for_embedder):
            with suppress(embedder.Unavailable):
                return derivation.derive(given, library.installed(), model.embed)
        return derivation.derive(given, library.installed())
    except ValueError as error:
        raise Invalid(str(error)) from error


def compose(derived: Derivation) -> dict[str, str]:
    """A soul's first files by path, with its goals as their view."""
    try:
        draft = prose.compose(derived, library.installed())
    except ValueError as error:
        raise Invalid(str(error)) from error
    goals = [goal_view.Entry(goal.title, goal.next_step) for goal in draft.goals]
    return {**draft.files, paths.GOALS: goal_view.write(goals)}


@transaction.atomic
def plant(actor: Actor, derived: Derivation, contents: Mapping[str, str] | None = None) -> Soul:
    """Create a soul. `contents` are its files as the owner edited them, if they did."""
    composed = compose(derived)
    files = composed if contents is None else contents
    soul = souls.create(actor, derived.answers.name, files, self_space=derived.self_space)
    soul.seeds.create(owner=actor.user, derivation=derived.model_dump(mode="json"), files=composed)
    return soul


def in_force(actor: Actor, soul: Soul) -> Seed | None:
    """The derivation that the soul last accepted, with each file as it was last composed and accepted.

    A reseed counts for a file only once its proposal for that file is approved. The result is not saved.
    """
    actor.require_owner(soul)
    approved = set(soul.proposals.filter(status=Proposal.Status.APPROVED).values_list("pk", flat=True))
    seed = Seed(owner=actor.user, soul=soul, files={})
    for older in soul.seeds.order_by("pk"):
        accepted = {
            path for path in older.files if path not in older.proposals or older.proposals[path] in approved
        }
        seed.files |= {path: older.files[path] for path in accepted}
        if paths.DERIVATION in accepted:
            seed.derivation = older.derivation
    return seed if seed.derivation else None


@transaction.atomic
def copy_soul(actor: Actor, soul: Soul, name: str) -> Soul:
    twin = souls.copy(actor, soul, name)
    if seed := in_force(actor, soul):
        seed.soul = twin
        seed.save()
    return twin
