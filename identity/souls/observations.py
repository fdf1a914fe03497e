"""Store and share observations: an agent's notes on how it works, which its proposals can cite."""

from django.db.models import Q, QuerySet

from identity import limits, masking, privacy
from identity.actors import Actor
from identity.errors import NotFound
from identity.models import Observation, Soul
from identity.transactions import lock_soul


def list_observations(actor: Actor, soul: Soul) -> QuerySet[Observation]:
    actor.require_reader(soul)
    return soul.observations.order_by("-pk")


def add(actor: Actor, soul: Soul, text: str) -> Observation:
    actor.require_writer(soul)
    text = masking.mask(soul, limits.validate_text(text, "An observation", limits.MAX_NOTE_BYTES))
    return Observation.objects.create(owner_id=soul.owner_id, soul=soul, text=text)


def set_shared(actor: Actor, soul: Soul, observation_id: int, shared: bool) -> None:
    """Let moderators read an observation where a proposal cites or quotes it, or take that back."""
    actor.require_owner(soul)
    with lock_soul(soul, even_if_archived=True):
        observation = soul.observations.filter(pk=observation_id).first()
        if observation is None:
            raise NotFound(f"There is no observation {observation_id}.")
        observation.shared = shared
        observation.save(update_fields=["shared"])
        could_quote = Q(decided_at=None) | Q(decided_at__gte=observation.created_at)
        for proposal in soul.proposals.filter(could_quote, quotes_private=shared):
            privacy.check_quotations(proposal)
