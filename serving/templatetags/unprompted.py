from typing import Any

from django import template

from identity.actors import Actor
from identity.models import Soul
from serving.background import inbox, preferences

register = template.Library()


@register.inclusion_tag("unprompted/summary.html")
def unprompted_summary(actor: Actor, soul: Soul) -> dict[str, Any]:
    heartbeat, unread = preferences.get(actor, soul), inbox.list_unread(actor, soul)
    return {
        "soul": soul,
        "on": heartbeat.on,
        "terms": preferences.describe_limits(heartbeat),
        "count": unread.count(),
        "latest": unread.first(),
    }
