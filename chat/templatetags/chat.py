from django import template
from django.urls import reverse
from django.utils.safestring import SafeString

from chat import citations, conversations
from chat.transcript import TranscriptEntry
from identity.files import rendering
from identity.models import Soul

register = template.Library()


@register.simple_tag
def spoken(text: str, soul: Soul | None = None, entry: TranscriptEntry | None = None) -> SafeString:
    """Render a model's text, linking the memories that its entry surfaced or credited."""
    addresses = {
        f"memory {row.memory_id}": reverse("memory", args=[soul.slug, row.memory_id])
        for row in (entry.surfacings if entry else [])
        if soul
    }
    # The blank line keeps an opening rule from being read as frontmatter.
    return rendering.render(f"\n{citations.normalize(text)}", addresses.get)


@register.simple_tag
def conversation_model() -> str:
    route = conversations.find_route()
    return route.model if route else ""
