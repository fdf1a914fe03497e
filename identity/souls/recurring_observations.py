"""Group similar observations, and suggest a draft proposal for each group."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from identity.actors import Actor
from identity.files import files, paths
from identity.models import Dismissal, Evidence, Observation, Proposal, Soul
from identity.souls import observations, similar_texts

MAX_COMPARED = 200
"""Only this many of the newest observations are compared, so that the work stays bounded."""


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
    """List groups of similar observations, largest first.

    A group is left out, even as it grows, once any of its observations is dismissed or cited by a proposal.
    """
    inactive = (Proposal.Status.WITHDRAWN, Proposal.Status.CONFLICT)
    cited = Evidence.objects.filter(observation=OuterRef("pk")).exclude(proposal__status__in=inactive)
    dismissed = Dismissal.objects.filter(observation=OuterRef("pk"))
    rows = observations.list_observations(actor, soul).annotate(settled=Exists(cited) | Exists(dismissed))
    recent = list(rows[:MAX_COMPARED])[::-1]
    found = [
        ObservationGroup(recent[indexes[0]], [recent[index] for index in sorted(indexes)])
        for indexes in similar_texts.group_texts([observation.text for observation in recent])
        if len(indexes) > 1 and not any(recent[index].settled for index in indexes)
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
    """Suggest the file and the reason for a proposal. The owner writes its text: observations are private."""
    has_methodology = files.list_in_use(actor, soul).filter(key=paths.METHODOLOGY).exists()
    return ProposalDraft(
        path=paths.get_display_path(
            paths.METHODOLOGY if has_methodology else paths.INSTRUCTIONS, soul.self_space
        ),
        reason=f"{soul.name} has noticed this {len(group.ids)} times.",
    )
