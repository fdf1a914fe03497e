"""The objections that stand against a change."""

from collections.abc import Sequence

from identity import scope
from identity.drift.measurement import Shift
from identity.models import Opinion, Soul
from identity.proposals.second_opinion.prompt import Objection


def find(soul: Soul, shifts: Sequence[Shift]) -> tuple[Objection, ...]:
    """An objection follows its sentence, so sending the same words in another proposal does not shed it."""
    if not shifts:
        return ()
    # A flag must not depend on who asks. What a moderator is shown is chosen by `for_moderator`.
    with scope.on_behalf_of(soul.owner_id):
        opinions = Opinion.objects.filter(soul=soul).exclude(proposal=None).exclude(objections=[])
        stored = [
            each for listed in opinions.order_by("pk").values_list("objections", flat=True) for each in listed
        ]
    return tuple(
        each for each in dict.fromkeys(Objection(**each) for each in stored) if each.applies_to(shifts)
    )
