from django import template
from django.utils.text import Truncator

from textlib import terms

register = template.Library()

WORDS_BEFORE = 8
MAX_CHARS = 220


@register.filter
def around(text: str, query: str) -> str:
    """Shorten a text to the part where it first has a word of the query."""
    words, wanted = text.split(), set(terms.analyze_query(query))
    first = next((at for at, word in enumerate(words) if wanted & set(terms.analyze_text(word))), 0)
    start = max(first - WORDS_BEFORE, 0)
    return "… " * bool(start) + Truncator(" ".join(words[start:])).chars(MAX_CHARS)
