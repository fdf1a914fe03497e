"""Views of a soul's drift, additions, core values and authorship."""

from collections.abc import Collection
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import include, path, reverse
from django.views.decorators.http import require_POST, require_safe

from identity import drift
from identity.drift import (
    additions,
    authorship,
    core_values,
    default_core_values,
    evolution,
    measurement,
    plots,
    timeline,
    visibility,
)
from identity.drift.file_core_values import FileMarks
from identity.errors import Invalid
from identity.files import files, paths, revisions, roles, titles
from identity.models import SelfFile, Soul
from identity.views.base import PageRequest, soul_page
from textlib import blocks

PLOT_SECONDS = 1.5
MAX_LISTED_CHANGES = 8
PAGE_SIZE = 200
MAX_LISTED_FILES = 10
LIMIT_LABELS = {
    Soul.Evolution.STABLE: "Hardly at all",
    Soul.Evolution.ADAPTIVE: "Gradually",
    Soul.Evolution.PROVISIONAL: "Freely",
}


class PassageRow(NamedTuple):
    """A row of the core values' page: a passage that can be marked, or a heading between passages."""

    path: str
    text: str
    is_heading: bool = False
    marked: bool = False
    lost: bool = False
    earlier: str = ""

    @property
    def handle(self) -> str:
        return core_values.make_handle(self.text)


@require_safe
@soul_page
def overview(request: PageRequest, soul: Soul) -> HttpResponse:
    standing = drift.get_status(soul)
    history = timeline.build_timeline(request.actor, standing, PLOT_SECONDS)
    changed, added = standing.now.changed, standing.now.added
    context = {
        "soul": soul,
        "standing": standing,
        "history": history,
        "plot": plots.build_plot(history.points, standing.budget),
        "changed": changed[:MAX_LISTED_CHANGES],
        "added": added[:MAX_LISTED_CHANGES],
        "changed_count": len(changed),
        "added_count": len(added),
        "limits": [
            {
                "evolution": model,
                "label": label,
                "share": measurement.BUDGETS[model],
                "additions": measurement.ADDITION_THRESHOLDS[model],
            }
            for model, label in LIMIT_LABELS.items()
        ],
    }
    return render(request, "drift/overview.html", context)


@require_safe
@soul_page
def sentences(request: PageRequest, soul: Soul) -> HttpResponse:
    standing = drift.get_status(soul)
    page = Paginator(standing.now.shifts, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(
        request, "drift/sentences.html", {"soul": soul, "page": page, "baseline": standing.baseline}
    )


@require_POST
@soul_page
def affirm(request: PageRequest, soul: Soul) -> HttpResponse:
    if "passage" in request.POST:
        raise Invalid(
            "Some passages are ticked, so nothing was confirmed. Remove them first, or untick them."
        )
    drift.affirm(request.actor, soul, request.POST.get("seal", ""))
    messages.success(request, f"Confirmed. Changes are now counted from {soul.name} as it is today.")
    return redirect("drift", soul.slug)


@require_POST
@soul_page
def choose_evolution(request: PageRequest, soul: Soul) -> HttpResponse:
    evolution.choose(request.actor, soul, request.POST.get("evolution", ""))
    messages.success(request, f"The limit is now {measurement.BUDGETS[soul.evolution]:.0%}.")
    return redirect("drift", soul.slug)


@require_safe
@soul_page
def read_additions(request: PageRequest, soul: Soul) -> HttpResponse:
    standing = drift.get_status(soul)
    page = Paginator(additions.group_by_block(standing), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "soul": soul,
        "standing": standing,
        "page": page,
        "values": visibility.add_headings(
            soul, visibility.select_values(request.user, soul, standing.marks.values(), ())
        ),
    }
    return render(request, "drift/additions.html", context)


@require_POST
@soul_page
def take_out(request: PageRequest, soul: Soul) -> HttpResponse:
    waiting = additions.remove_additions(request.actor, soul, request.POST.getlist("passage"))
    for proposed in waiting:
        messages.info(request, proposed.message)
    if not waiting:
        messages.success(request, "Removed. Each file’s history keeps what it said.")
    return redirect("drift-additions", soul.slug)


@require_safe
@soul_page
def values(request: PageRequest, soul: Soul) -> HttpResponse:
    """Show all the core values, or with `?file=` every passage of one file, to choose from."""
    marks, file = core_values.get_marks(soul), None
    if path := request.GET.get("file"):
        file = files.get_for_owner(request.actor, soul, path)
        rows = _list_passages(file, marks.get(file.pk, FileMarks()))
    else:
        rows = _list_values(soul, marks.values())
    choices = _list_markable_paths(soul)
    context = {
        "soul": soul,
        "file": file,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "choices": choices[:MAX_LISTED_FILES],
        "more_choices": choices[MAX_LISTED_FILES:],
        "has_quotes": any(each.quotes for each in marks.values()),
    }
    return render(request, "drift/values.html", context)


def _list_markable_paths(soul: Soul) -> list[str]:
    live = revisions.list_all_files(soul).filter(archived_at=None).values_list("path", "locked")
    found = [path for path, locked in live if core_values.is_markable(path, locked=locked)]
    return sorted(found, key=lambda path: (roles.ALL.index(roles.get_role(path)), path))


def _list_values(soul: Soul, marked: Collection[FileMarks]) -> list[PassageRow]:
    """List the core values, each under the heading that it has in its file."""
    by_path = {marks.path: marks for marks in marked}
    values = [visibility.CoreValue(marks.path, text) for marks in marked for text in marks.marked]
    rows = []
    for (file, heading), same in groupby(
        visibility.add_headings(soul, values), attrgetter("path", "heading")
    ):
        if heading:
            rows.append(PassageRow(file, heading, is_heading=True))
        rows += [_build_row(file, value.text, by_path[file]) for value in same]
    return rows


def _list_passages(file: SelfFile, marks: FileMarks) -> list[PassageRow]:
    """List the values that the file has lost, then its headings and passages."""
    markable = core_values.is_markable(file.path, locked=file.locked)
    found = blocks.read(file.live_content if markable else "")
    passages = {id(block) for block in default_core_values.select_passages(found)}
    rows = [_build_row(file.path, value, marks) for value in marks.marked if value in marks.lost]
    rows += [
        _build_row(file.path, block.text, marks)
        if id(block) in passages
        else PassageRow(file.path, block.text, is_heading=True)
        for block in found
    ]
    return list(dict.fromkeys(rows))


def _build_row(path: str, text: str, marks: FileMarks) -> PassageRow:
    first = marks.marked.get(text, text)
    earlier = first if blocks.normalise_text(first) != blocks.normalise_text(text) else ""
    return PassageRow(path, text, marked=text in marks.marked, lost=text in marks.lost, earlier=earlier)


@require_safe
@soul_page
def quotes(request: PageRequest, soul: Soul) -> HttpResponse:
    marks = core_values.get_marks(soul).values()
    rows = [PassageRow(each.path, quote) for each in marks for quote in each.quotes][:PAGE_SIZE]
    return render(request, "drift/quotes.html", {"soul": soul, "rows": rows})


@require_POST
@soul_page
def mark(request: PageRequest, soul: Soul) -> HttpResponse:
    marked = "mark" in request.POST
    handle = request.POST.get("mark" if marked else "unmark", "")
    path = request.POST.get("path", paths.IDENTITY)
    core_values.set_marked(request.actor, soul, path, handle, marked)
    if "quote" in request.POST:
        return redirect("drift-quotes", soul.slug)
    back = reverse("drift-values", args=[soul.slug], query=request.GET)
    if "file" in request.GET or marked:
        return redirect(f"{back}#passage-{handle}")
    # The passage has left the list, so nothing else on the page says what happened.
    messages.success(
        request, f"That is no longer a core value. To mark it again, choose “{titles.get_title(path)}”."
    )
    return redirect(back)


@require_safe
@soul_page
def authors(request: PageRequest, soul: Soul, path: str = "") -> HttpResponse:
    measured = authorship.list_measured_files(request.actor, soul)
    context: dict[str, object] = {"soul": soul, "files": measured}
    if path or measured:
        file, passages = authorship.read_passages(request.actor, soul, path or measured[0].path)
        page = Paginator(passages, PAGE_SIZE).get_page(request.GET.get("page"))
        context |= {
            "file": file,
            "page": page,
            "runs": authorship.group_by_revision(request.actor, soul, file, list(page)),
        }
    return render(request, "drift/authors.html", context)


drift_patterns = [
    path("", overview, name="drift"),
    path("sentences/", sentences, name="drift-sentences"),
    path("affirm/", affirm, name="drift-affirm"),
    path("evolution/", choose_evolution, name="drift-evolution"),
    path("values/", values, name="drift-values"),
    path("values/mark/", mark, name="drift-mark"),
    path("quotes/", quotes, name="drift-quotes"),
    path("additions/", read_additions, name="drift-additions"),
    path("additions/take-out/", take_out, name="drift-take-out"),
    path("authors/", authors, name="drift-authors"),
    path("authors/<path:path>", authors, name="drift-authors-of"),
]
urlpatterns = [path("souls/<slug:slug>/drift/", include(drift_patterns))]
