"""Switch a soul's self space on or off. Only a flag changes and no file is deleted, so nothing is lost."""

from dataclasses import dataclass

from identity.actors import Actor
from identity.files import apply, change_sets, paths, revisions
from identity.models import Proposal, Soul
from identity.transactions import lock_soul
from presets.derivation import Derivation
from presets.wizard import seeds


@dataclass(frozen=True)
class SwitchPreview:
    moved: list[tuple[str, str]]
    """The old and new path of each file that stays in use under another name."""
    switched: list[str]
    """The files that are hidden by switching off, or shown again by switching on."""
    created: dict[str, str]


def preview(actor: Actor, soul: Soul) -> SwitchPreview:
    """Describe what switching self space would do to the soul's files."""
    actor.require_owner(soul)
    own = sorted(soul.files.filter(key__startswith="self/", archived_at=None).values_list("path", flat=True))
    return SwitchPreview(
        moved=[
            (path, twin) if soul.self_space else (twin, path)
            for path, twin in paths.ALTERNATE_PATHS.items()
            if path in own
        ],
        switched=[path for path in own if path not in paths.ALTERNATE_PATHS],
        created={} if soul.self_space else _compose_first_self(actor, soul),
    )


def switch(actor: Actor, soul: Soul, on: bool) -> None:
    """Switch at once, or raise `Proposed` where the policy needs a moderator."""
    actor.require_owner(soul)
    with lock_soul(soul):
        if soul.self_space == on:
            return
        created = _compose_first_self(actor, soul) if on else {}
        steps = [
            change_sets.build_step(revisions.get_or_build_file(soul, path), content=text)
            for path, text in created.items()
        ]
        plan = change_sets.ChangeSet(Proposal.Act.SELF_SPACE, steps, self_space=on)
        apply.apply_or_propose(actor, soul, plan, f"The owner wants its personality {'on' if on else 'off'}.")


def add_self_files_to_seed(soul: Soul, plan: change_sets.ChangeSet) -> None:
    """Add the new self files to the first seed, since a reseed merges against the composed files."""
    if plan.steps and (first := soul.seeds.order_by("pk").first()):
        first.files |= {step.path: step.content for step in plan.steps}
        first.save(update_fields=["files"])


def _compose_first_self(actor: Actor, soul: Soul) -> dict[str, str]:
    """Compose the self files from the stored derivation, for a soul that has never had them."""
    seed = seeds.get_accepted_seed(actor, soul)
    if seed is None or paths.IDENTITY in seed.files:
        return {}
    derived = Derivation.model_validate(seed.derivation)
    answers = derived.answers.model_copy(update={"name": soul.name})
    composed = seeds.compose(derived.model_copy(update={"self_space": True, "answers": answers}))
    taken = set(soul.files.values_list("key", flat=True))
    return {
        path: text
        for path, text in composed.items()
        if path.startswith("self/") and paths.make_key(path) not in taken
    }
