"""Look up the stored objections that apply to a change."""

from collections.abc import Sequence

from identity import scope
from identity.drift.measurement import TextChange
from identity.models import Opinion, Soul
from identity.proposals.second_opinion.prompt import Objection


def find(soul: Soul, shifts: Sequence[TextChange]) -> tuple[Objection, ...]:
    """Match objections by their quoted sentence, so that resending it in another proposal keeps the flag."""
    if not shifts:
        return ()
    # A flag must not depend on who asks. `for_moderator` decides later what a moderator is shown.
    with scope.on_behalf_of(soul.owner_id):
        opinions = Opinion.objects.filter(soul=soul).exclude(proposal=None).exclude(objections=[])
        stored = list(opinions.order_by("pk").values_list("objections", flat=True))
    distinct = dict.fromkeys(Objection(**fields) for listed in stored for fields in listed)
    return tuple(objection for objection in distinct if objection.applies_to(shifts))
