import math
from collections.abc import Iterable
from typing import Any

from django import template
from django.urls import reverse

from identity import baselines, diffs, drift
from identity.actors import Actor
from identity.baselines import lineage, plots, timeline
from identity.baselines.quoting import Quoter
from identity.models import Soul, User

register = template.Library()
register.filter("title_of", lineage.title)

CARD_SECONDS = 0.3
QUOTED = 30


@register.filter
def percent(share: float) -> str:
    """Rounded up, so that what is over a budget never reads as equal to it, nor a little as nothing."""
    return f"{math.ceil(round(share * 100, 6)):,}%"


@register.filter
def address(point: timeline.Point, soul: Soul) -> str:
    if point.proposal:
        return point.proposal.get_absolute_url()
    if point.revision:
        return reverse("file-revision", args=[soul.slug, point.revision.number, point.revision.file.path])
    return ""


@register.filter
def pieces(shift: drift.Shift) -> Iterable[diffs.Piece]:
    return diffs.diff(shift.before, shift.after).pieces


@register.inclusion_tag("drift/gauge.html")
def drift_gauge(budget: float, now: float, after: float | None = None) -> dict[str, Any]:
    end = now if after is None else after
    whole = plots.scale(budget, now, end)
    return {
        "budget": budget,
        "over": end > budget,
        "falls": end < now,
        "budget_x": plots.share(budget, whole),
        "kept_x": plots.share(min(now, end), whole),
        "moved_width": plots.share(abs(end - now), whole),
    }


@register.inclusion_tag("drift/summary.html")
def drift_summary(actor: Actor, soul: Soul) -> dict[str, Any]:
    standing = baselines.standing(soul)
    history = timeline.timeline(actor, standing, CARD_SECONDS)
    plot = plots.plot(history.points, standing.budget)
    return {"soul": soul, "standing": standing, "plot": plot, "rough": history.unmeasured > 0}


@register.inclusion_tag("drift/effects.html")
def drift_effects(assessment: baselines.Assessment, user: User) -> dict[str, Any]:
    own, *others = assessment.effects
    is_owner = own.standing.soul.owner_id == user.pk
    quoter = Quoter(assessment, to_owner=is_owner)
    values = [quoter.text(value) for value in assessment.values_touched]
    # In the shared layer, a sentence may undo something in another soul alone.
    elsewhere = (
        shift
        for other in others
        for shift in other.step.shifts
        if shift.kind in (drift.Kind.CANCELLED, drift.Kind.SUSPECTED)
    )
    unique = {(shift.kind, shift.before, shift.after): shift for shift in (*elsewhere, *own.step.shifts)}
    shifts = quoter.shifts(sorted(unique.values(), key=lambda shift: shift.kind == drift.Kind.ADDED))
    so_far = [shift for shift in own.standing.now.shifts if shift.kind != drift.Kind.ADDED]
    earlier = quoter.shifts(so_far)[:QUOTED]
    return {
        "own": own,
        "others": others,
        "is_owner": is_owner,
        "values": [value for value in values if value],
        "values_elsewhere": values.count(""),
        "shifts": shifts[:QUOTED],
        "more_shifts": max(len(shifts) - QUOTED, 0),
        "so_far": len(so_far),
        "earlier": earlier,
        "more_earlier": len(so_far) - len(earlier),
    }
