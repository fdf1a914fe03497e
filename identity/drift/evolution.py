"""Set a soul's evolution model. The derivation record states the model, so this is a file edit."""

from identity.actors import Actor
from identity.errors import Invalid
from identity.files import files, paths, revisions
from identity.models import Soul
from identity.models.souls import STATED_EVOLUTION
from textlib import frontmatter


def choose(actor: Actor, soul: Soul, model: str) -> None:
    actor.require_owner(soul)
    if model not in Soul.Evolution.values:
        raise Invalid(f"Choose how much it may change: {', '.join(Soul.Evolution.values)}.")
    if model != soul.evolution:
        file = revisions.get_or_build_file(soul, paths.DERIVATION)
        files.write(actor, soul, file.path, set_in_record(file.content, model), file.live_revision)


def set_in_record(record: str, model: str) -> str:
    """Return the derivation record with `model` as the evolution model in its frontmatter."""
    head = frontmatter.parse(record).head
    if not head:
        return f"---\nevolution: {model}\n---\n{record}"
    stated, found = STATED_EVOLUTION.subn(rf"\g<1>{model}", head, count=1)
    return record.replace(head, stated if found else f"{head}evolution: {model}\n", 1)
