"""Observations that recur, and the draft proposal that each group of them suggests."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from identity.actors import Actor
from identity.files import files, paths
from identity.models import Dismissal, Evidence, Observation, Proposal, Soul
from identity.souls import observations, similar_texts

MAX_COMPARED = 200
"""Only the newest are compared, so that the work does not grow with the soul's age."""


@dataclass(frozen=True)
class ObservationGroup:
    typical: Observation
    observations: list[Observation]
    """Oldest first."""

    @property
    def ids(self) -> list[int]:
        return [observation.pk for observation in self.observations]


@dataclass(frozen=True)
class ProposalDraft:
    path: str
    reason: str


def list_groups(actor: Actor, soul: Soul) -> list[ObservationGroup]:
    """The largest first. One that a proposal cites, or that was dismissed, stays away as it grows."""
    lapsed = (Proposal.Status.WITHDRAWN, Proposal.Status.CONFLICT)
    cited = Evidence.objects.filter(observation=OuterRef("pk")).exclude(proposal__status__in=lapsed)
    dismissed = Dismissal.objects.filter(observation=OuterRef("pk"))
    rows = observations.list_observations(actor, soul).annotate(settled=Exists(cited) | Exists(dismissed))
    recent = list(rows[:MAX_COMPARED])[::-1]
    found = [
        ObservationGroup(recent[places[0]], [recent[place] for place in sorted(places)])
        for places in similar_texts.group_texts([observation.text for observation in recent])
        if len(places) > 1 and not any(recent[place].settled for place in places)
    ]
    return sorted(found, key=lambda group: (len(group.ids), group.ids[-1]), reverse=True)


def find_group(actor: Actor, soul: Soul, observation_id: int) -> ObservationGroup | None:
    return next((group for group in list_groups(actor, soul) if observation_id in group.ids), None)


def dismiss(actor: Actor, soul: Soul, ids: Collection[int]) -> None:
    actor.require_owner(soul)
    found = soul.observations.filter(pk__in=ids).values_list("pk", flat=True)
    Dismissal.objects.bulk_create(
        [Dismissal(owner_id=soul.owner_id, observation_id=pk) for pk in found], ignore_conflicts=True
    )


def build_draft(actor: Actor, soul: Soul, group: ObservationGroup) -> ProposalDraft:
    """A lesson belongs with the agent's standards. The owner words it, since observations are private."""
    has_methodology = files.list_in_use(actor, soul).filter(key=paths.METHODOLOGY).exists()
    return ProposalDraft(
        path=paths.get_display_path(
            paths.METHODOLOGY if has_methodology else paths.INSTRUCTIONS, soul.self_space
        ),
        reason=f"{soul.name} has noticed this {len(group.ids)} times.",
    )
