"""Decide whether a change is flagged, and check the separate confirmation that approving it needs."""

from collections.abc import Mapping
from dataclasses import fields, replace

from identity import drift, scope
from identity.drift.assessments import Effect
from identity.errors import Unconfirmed
from identity.models import Soul
from textlib import digests

Texts = Mapping[str, str | None]


class _WithoutBudget(Effect):
    @property
    def over_budget(self) -> bool:
        return False


def assess(soul: Soul, texts: Texts, *, meeting: bool = False) -> drift.Assessment | None:
    """Assess the drift of `texts`.

    A first `meeting` is meant to rewrite its soul, so no budget applies there.
    """
    with scope.owner(soul.owner_id):
        assessment = drift.assess(soul, texts)
    if not assessment or not meeting:
        return assessment
    own, *others = assessment.effects
    exempt = _WithoutBudget(**{field.name: getattr(own, field.name) for field in fields(own)})
    return replace(assessment, effects=(exempt, *others))


def is_flagged(soul: Soul, texts: Texts, *, meeting: bool = False) -> bool:
    assessment = assess(soul, texts, meeting=meeting)
    return bool(assessment and assessment.flagged)


def make_confirmation(texts: Texts, assessment: drift.Assessment | None) -> str:
    """Hash the texts and the reasons for their flag, so that a confirmation fits only this change."""
    if not assessment or not assessment.flagged:
        return ""
    objected = sorted({(each.value, each.quote) for each in assessment.objections})
    return digests.hash_values(
        sorted(texts.items()), assessment.values_touched, assessment.over_budget, objected
    )


def require_confirmed(soul: Soul, texts: Texts, given: str, *, meeting: bool = False) -> bool:
    """Return whether the change is flagged. Raise if it is, and `given` is not its confirmation."""
    assessment = assess(soul, texts, meeting=meeting)
    if not assessment or not assessment.flagged:
        return False
    if given != make_confirmation(texts, assessment):
        raise Unconfirmed(
            f"This change {assessment.cause}. Nothing was applied: read why, then confirm it separately."
        )
    return True
