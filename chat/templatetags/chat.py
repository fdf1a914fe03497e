from django import template
from django.urls import reverse
from django.utils.safestring import SafeString

from chat import citations, conversations
from chat.transcript import Entry
from identity.files import rendering
from identity.models import Soul

register = template.Library()


@register.simple_tag
def spoken(text: str, soul: Soul | None = None, entry: Entry | None = None) -> SafeString:
    """A model's words, with links to the memories that its entry showed or credited."""
    addresses = {
        f"memory {row.memory_id}": reverse("memory", args=[soul.slug, row.memory_id])
        for row in (entry.surfacings if entry else [])
        if soul
    }
    # The blank line keeps an opening rule from being read as frontmatter.
    return rendering.render(f"\n{citations.as_links(text)}", addresses.get)


@register.simple_tag
def conversation_model() -> str:
    route = conversations.route()
    return route.model if route else ""
