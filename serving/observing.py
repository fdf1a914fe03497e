"""An observation as an agent sends it: stored without its secrets, and answered with what it repeats."""

from typing import NamedTuple

from identity import limits, observations, recurrence
from identity.actors import Actor
from identity.models import Observation, Soul
from memory.redaction import redact


class Observed(NamedTuple):
    observation: Observation
    recurs: recurrence.Group | None


def observe(actor: Actor, soul: Soul, text: str) -> Observed:
    actor.require_writer(soul)
    # Checked first, so that an oversized text is refused before it is searched.
    text = redact(limits.checked_text(text, "An observation", limits.NOTE_BYTES))
    observation = observations.add(actor, soul, text)
    return Observed(observation, recurrence.group_of(actor, soul, observation.pk))
