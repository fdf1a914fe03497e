from typing import Any

from django import template

from identity.actors import Actor
from identity.models import Soul
from serving.unprompted import inbox, switch

register = template.Library()


@register.inclusion_tag("unprompted/summary.html")
def unprompted_summary(actor: Actor, soul: Soul) -> dict[str, Any]:
    heartbeat, unread = switch.get(actor, soul), inbox.unread(actor, soul)
    return {
        "soul": soul,
        "on": heartbeat.on,
        "terms": switch.terms(heartbeat),
        "count": unread.count(),
        "latest": unread.first(),
    }
