"""The first meeting, in which a new soul's agent writes its own identity and methodology."""

from identity.actors import Actor
from identity.models import Soul
from presets import prose


def check(actor: Actor, soul: Soul, path: str, content: str) -> list[str]:
    """What is wrong with a text that the agent proposes for `path`, in plain sentences."""
    actor.require_reader(soul)
    return prose.problems(path, content)
