"""Store an agent's observation, and find the earlier observations that it repeats."""

from typing import NamedTuple

from identity.actors import Actor
from identity.models import Observation, Soul
from identity.souls import observations, recurring_observations


class Observed(NamedTuple):
    observation: Observation
    recurs: recurring_observations.ObservationGroup | None


def observe(actor: Actor, soul: Soul, text: str) -> Observed:
    observation = observations.add(actor, soul, text)
    return Observed(observation, recurring_observations.find_group(actor, soul, observation.pk))
