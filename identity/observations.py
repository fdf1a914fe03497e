"""What the agent notices about how it works."""

from django.db.models import QuerySet

from identity import limits
from identity.actors import Actor
from identity.models import Observation, Soul


def listing(actor: Actor, soul: Soul) -> QuerySet[Observation]:
    actor.require_reader(soul)
    return soul.observations.order_by("-pk")


def add(actor: Actor, soul: Soul, text: str) -> Observation:
    actor.require_writer(soul)
    text = limits.checked_text(text, "An observation", limits.NOTE_BYTES)
    return Observation.objects.create(owner_id=soul.owner_id, soul=soul, text=text)
