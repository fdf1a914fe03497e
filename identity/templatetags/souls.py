from datetime import datetime

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

from identity.files import paths, rendering, titles
from identity.models import Soul

register = template.Library()


@register.filter
def shown_in(path: str, soul: Soul) -> str:
    return paths.get_display_path(path, soul.self_space)


@register.filter
def file_title(path: str) -> str:
    return titles.get_title(path)


@register.filter
def plain(markdown: str) -> str:
    return rendering.to_plain_text(markdown)


@register.filter
def ago(moment: datetime) -> SafeString:
    recent = (timezone.now() - moment).total_seconds() < 60
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(),
        formats.date_format(timezone.localtime(moment), "j F Y, H:i"),
        "just now" if recent else f"{timesince(moment, depth=1)} ago",
    )
