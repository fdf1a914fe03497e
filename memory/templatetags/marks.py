import re

from django import template
from django.utils.text import Truncator

from identity.files import rendering
from memory.forgetting import marks
from textlib.secret_patterns import REDACTION_MARK

PREVIEW_CHARS = 300
# A summary's one-line form has its lines joined, so the parser no longer sees where a heading starts.
_HEADING_MARK = re.compile(r"(?:(?<=\s)#{2,6}|(?<=“)#{1,6}) ")

register = template.Library()


@register.filter
def shorten_marks(text: str) -> str:
    """Drop the tag from each placeholder for hidden or masked text, since it means nothing to a reader."""
    return REDACTION_MARK.sub("[masked]", marks.HIDDEN.sub("[hidden]", text))


@register.filter
def preview(text: str) -> str:
    """Return the start of a text on one line, without Markdown's marks."""
    # Only the start is parsed, since a page has dozens of rows.
    start = Truncator(shorten_marks(text)).chars(5 * PREVIEW_CHARS)
    words = _HEADING_MARK.sub("", rendering.to_plain_text(start))
    return Truncator(words or " ".join(start.split())).chars(PREVIEW_CHARS)
