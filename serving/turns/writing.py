"""A turn's context, as it is pasted into a prompt."""

from identity.actors import Actor
from identity.models import Soul
from serving import sections, working_memory
from serving.models.turns import Turn
from serving.turns.running import surfaced


def context(actor: Actor, soul: Soul, turn: Turn) -> str:
    actor.require_reader(soul)
    entries = [f"Memory {memory.pk}:\n{sections.quoted(memory.text)}\n" for memory in surfaced(turn)]
    parts = [sections.whole("surfaced-memories", "\n".join(entries))] if entries else []
    return "".join(part.text for part in (*parts, *working_memory.compose(actor, soul, turn.session.project)))
