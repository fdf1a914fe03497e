"""Whether a change is flagged, and the separate confirmation that approving one takes."""

from collections.abc import Mapping

from identity import baselines, digests, scope
from identity.errors import Unconfirmed
from identity.models import Soul

Texts = Mapping[str, str | None]


def assess(soul: Soul, texts: Texts) -> baselines.Assessment | None:
    with scope.owner(soul.owner_id):
        return baselines.assess(soul, texts)


def raised(soul: Soul, texts: Texts) -> bool:
    assessment = assess(soul, texts)
    return bool(assessment and assessment.flagged)


def confirmation(texts: Texts, assessment: baselines.Assessment | None) -> str:
    """Names these texts with these alarms, so that confirming one thing confirms no other."""
    if not assessment or not assessment.flagged:
        return ""
    return digests.of_values(sorted(texts.items()), assessment.values_touched, assessment.over_budget)


def require_confirmed(soul: Soul, texts: Texts, given: str) -> bool:
    """Refuse a flagged change that `given` does not confirm. Returns whether it is flagged."""
    assessment = assess(soul, texts)
    if not assessment or not assessment.flagged:
        return False
    if given != confirmation(texts, assessment):
        causes = {
            "touches a core value": assessment.values_touched,
            "goes over the drift budget": assessment.over_budget,
        }
        cause = " and ".join(words for words, holds in causes.items() if holds)
        raise Unconfirmed(f"This change {cause}. Nothing was applied: read why, then confirm it separately.")
    return True
