from django import template

from memory.forgetting import marks

register = template.Library()


@register.filter
def shorten_marks(text: str) -> str:
    """Drop the tag from each placeholder for hidden text, since it means nothing to a reader."""
    return marks.HIDDEN.sub("[hidden]", text)
