"""The inspector page: the exact prompt, and the size of each section."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from serving.bootstrap import bootstrap
from transfer import exports

COLOURS = 8
CHARS_PER_TOKEN = 4


@dataclass
class Share:
    """One section's share of the prompt. A catalog's share includes its pointers."""

    name: str
    colour: int
    start: int
    chars: int = 0
    pointers: int = 0


@soul_page
def inspector(request: PageRequest, soul: Soul) -> HttpResponse:
    mode = bootstrap.Mode.CATALOG if request.GET.get("mode") == "catalog" else bootstrap.Mode.FULL
    built = bootstrap.build(request.actor, soul, mode)
    shares: list[Share] = []
    position = 0
    for section in built.sections:
        if section.load == "pointer":
            shares[-1].pointers += 1
        else:
            shares.append(Share(section.path, len(shares) % COLOURS, position))
        shares[-1].chars += section.chars
        position += section.chars
    context = {
        "soul": soul,
        "mode": mode,
        "bootstrap": built,
        "shares": shares,
        "fits": exports.measure_fits(request.actor, soul),
        "bytes": len(built.prompt.encode()),
        "tokens": round(built.chars / CHARS_PER_TOKEN, -1),
    }
    return render(request, "souls/inspector.html", context)
