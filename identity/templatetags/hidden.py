from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from textlib.hidden_text import characters

register = template.Library()


@register.filter
def revealed(text: str) -> SafeString:
    """Replace each run of invisible characters with its name, so that it cannot hide or reorder text."""
    parts, position = [], 0
    for run in characters.find_invisible(text):
        spelt = characters.decode_hidden(run[0])
        label = characters.name_characters(run[0]) + (f": {spelt}" if spelt else "")
        parts += [
            escape(text[position : run.start()]),
            format_html('<mark class="invisible-run">{}</mark>', label),
        ]
        position = run.end()
    return mark_safe("".join([*parts, escape(text[position:])]))
