"""The startup prompt's page: the exact text, the size of each section, and whether it fits each tool."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from identity.files import titles
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from serving.bootstrap import bootstrap
from transfer import exports

COLOURS = 8
# The sections that Soulkeep writes. Every other section is a file.
GENERATED_TITLES = {
    "environment": "Today’s date, and how to use Soulkeep",
    "baseline": "A plain introduction",
    "shared-catalog": "Shared files that it can open",
    "catalog": "Files that it can open",
    "working-memory": "What happened lately",
}


@dataclass
class Share:
    """One section's share of the prompt. A catalog's share includes its pointers."""

    name: str
    colour: int
    start: int
    chars: int = 0

    @property
    def is_file(self) -> bool:
        return self.name not in GENERATED_TITLES

    @property
    def title(self) -> str:
        return GENERATED_TITLES.get(self.name) or titles.get_title(self.name)


@soul_page
def inspector(request: PageRequest, soul: Soul) -> HttpResponse:
    mode = bootstrap.Mode.CATALOG if request.GET.get("mode") == "catalog" else bootstrap.Mode.FULL
    built = bootstrap.build(request.actor, soul, mode)
    shares: list[Share] = []
    position = 0
    for section in built.sections:
        if section.load != "pointer":
            shares.append(Share(section.path, len(shares) % COLOURS, position))
        shares[-1].chars += section.chars
        position += section.chars
    context = {
        "soul": soul,
        "mode": mode,
        "bootstrap": built,
        "shares": shares,
        "fits": [(fit, _find_fullest(fit)) for fit in exports.measure_fits(request.actor, soul)],
    }
    return render(request, "souls/inspector.html", context)


def _find_fullest(fit: exports.PlatformFit) -> float:
    """Return the share of its limit that the tool's fullest file takes, or 0 if no file has a limit."""
    return max((use.size / use.limit for use in fit.uses if use.limit), default=0)
