"""An observation as an agent sends it: stored, and answered with what it repeats."""

from typing import NamedTuple

from identity import observations, recurrence
from identity.actors import Actor
from identity.models import Observation, Soul


class Observed(NamedTuple):
    observation: Observation
    recurs: recurrence.Group | None


def observe(actor: Actor, soul: Soul, text: str) -> Observed:
    observation = observations.add(actor, soul, text)
    return Observed(observation, recurrence.group_of(actor, soul, observation.pk))
