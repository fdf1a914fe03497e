"""Template tags that show a soul's drift, and the drift that a change would cause."""

import math
from collections.abc import Iterable
from typing import Any

from django import template
from django.urls import reverse

from identity import drift
from identity.drift import lineage, measurement, plots, related_values, timeline, visibility
from identity.drift.measurement import file_sentences
from identity.files import paths
from identity.models import Soul, User
from textlib import blocks, diffs

register = template.Library()
register.filter("title_of", lineage.get_heading_text)
register.filter("without_emphasis", blocks.normalise_text)

MAX_QUOTED = 30
MAX_QUOTED_VALUES = 200


@register.filter
def percent(share: float) -> str:
    """Format a share, rounded up: just over a budget must not read as equal to it, nor a little as 0%."""
    return f"{math.ceil(round(share * 100, 6)):,}%"


@register.filter
def address(point: timeline.Point, soul: Soul) -> str:
    if point.proposal:
        return point.proposal.get_absolute_url()
    if point.revision:
        return reverse("file-revision", args=[soul.slug, point.revision.number, point.revision.file.path])
    return ""


@register.filter
def pieces(shift: measurement.TextChange) -> Iterable[diffs.Piece]:
    return diffs.diff(shift.before, shift.after).pieces


@register.inclusion_tag("drift/gauge.html")
def drift_gauge(budget: float, now: float, after: float | None = None) -> dict[str, Any]:
    end = now if after is None else after
    whole = plots.find_axis_end(budget, now, end)
    return {
        "budget": budget,
        "over": end > budget,
        "falls": end < now,
        "budget_x": plots.format_percent(budget, whole),
        "kept_x": plots.format_percent(min(now, end), whole),
        "moved_width": plots.format_percent(abs(end - now), whole),
    }


@register.inclusion_tag("drift/effects.html")
def drift_effects(assessment: drift.Assessment, user: User, read_by_model: bool = False) -> dict[str, Any]:
    own, *others = assessment.effects
    soul = own.standing.soul

    def readable(shifts: Iterable[measurement.TextChange]) -> list[measurement.TextChange]:
        return [shift for shift in shifts if visibility.may_read(user, soul, shift.path, assessment.paths)]

    # A change to the shared layer is read beside the values of every soul that it reaches.
    values = {
        value.text: value
        for status in (effect.standing for effect in assessment.effects)
        for value in visibility.select_values(user, status.soul, status.marks.values(), assessment.paths)
    }
    changed_values = readable(assessment.values)
    changed, added = readable(assessment.step.changed), readable(assessment.step.added)
    # The sentences of a core value that changes are on the page already.
    shown_before = _list_sentences(shift.before for shift in changed_values)
    shown_after = _list_sentences(shift.after for shift in changed_values)
    changed = [shift for shift in changed if shift.before not in shown_before]
    added = [shift for shift in added if shift.after not in shown_after]
    in_order = visibility.add_headings(soul, values.values())
    orders = related_values.rank([shift.after for shift in added[:MAX_QUOTED]], list(values))
    earlier = readable(own.standing.now.changed)[:MAX_QUOTED]
    return {
        "own": own,
        "objected": bool(assessment.objections),
        "read_by_model": read_by_model,
        "others": others,
        "is_owner": soul.owner_id == user.pk,
        "is_private": all(map(paths.is_private, assessment.paths)),
        "touches_values": bool(assessment.values),
        "changed_values": changed_values[:MAX_QUOTED_VALUES],
        "more_changed_values": max(len(changed_values) - MAX_QUOTED_VALUES, 0),
        "changed": changed[:MAX_QUOTED],
        "more_changed": max(len(changed) - MAX_QUOTED, 0),
        "added": [
            (shift, [in_order[place] for place in order[: related_values.MAX_SHOWN]])
            for shift, order in zip(added, orders, strict=False)
        ],
        "more_added": max(len(added) - MAX_QUOTED, 0),
        "values": in_order,
        "more_values": len(in_order) > related_values.MAX_SHOWN,
        "so_far": len(own.standing.now.changed),
        "earlier": earlier,
        "more_earlier": len(own.standing.now.changed) - len(earlier),
    }


def _list_sentences(passages: Iterable[str]) -> set[str]:
    return {sentence for passage in passages for _, sentence in file_sentences.split_sentences(passage)}
