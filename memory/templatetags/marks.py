from django import template

from memory.forgetting import marks

register = template.Library()


@register.filter
def shorten_marks(text: str) -> str:
    """The tag in the mark for hidden words means nothing to a reader."""
    return marks.HIDDEN.sub("[hidden]", text)
