from collections import Counter
from typing import Any

from django import template
from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from identity.models import Soul
from soulkeep.web import navigation

register = template.Library()


@register.simple_tag
def get_navigation(request: HttpRequest) -> dict[str, Any]:
    url_name = request.resolver_match.url_name if request.resolver_match else None
    place, section = navigation.locate(url_name or "") or (None, None)
    return {
        "places": navigation.PLACES,
        "waiting": navigation.WAITING,
        "settings": navigation.SETTINGS,
        "place": place,
        "section": section,
    }


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name
    )


@register.filter
def count_in(counts: Counter[int], soul: Soul) -> int:
    return counts[soul.pk]
