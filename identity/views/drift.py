"""Views of a soul's drift, additions, core values and authorship."""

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
from identity.files import files, paths, revisions, roles
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from textlib import blocks

PLOT_SECONDS = 1.5
MAX_LISTED_CHANGES = 8
PAGE_SIZE = 200
MAX_LISTED_FILES = 30
EVOLUTION_HINTS = {
    Soul.Evolution.STABLE: "It should stay as it is, and only learn more.",
    Soul.Evolution.ADAPTIVE: "It may change gradually as you work together.",
    Soul.Evolution.PROVISIONAL: "Its character is still a draft.",
}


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
        "models": [
            (model, measurement.BUDGETS[model], measurement.ADDITION_THRESHOLDS[model], hint)
            for model, hint in EVOLUTION_HINTS.items()
        ],
    }
    return render(request, "drift/overview.html", context)


@require_safe
@soul_page
def sentences(request: PageRequest, soul: Soul) -> HttpResponse:
    shifts = drift.get_status(soul).now.shifts
    page = Paginator(shifts, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "drift/sentences.html", {"soul": soul, "page": page})


@require_POST
@soul_page
def affirm(request: PageRequest, soul: Soul) -> HttpResponse:
    if "passage" in request.POST:
        raise Invalid(
            "Some passages are ticked, so nothing was affirmed. Take them out first, or untick them."
        )
    drift.affirm(request.actor, soul, request.POST.get("seal", ""))
    messages.success(request, f"Affirmed. Drift is now measured from {soul.name} as it is today.")
    return redirect("drift", soul.slug)


@require_POST
@soul_page
def choose_evolution(request: PageRequest, soul: Soul) -> HttpResponse:
    evolution.choose(request.actor, soul, request.POST.get("evolution", ""))
    messages.success(request, f"{soul.name} is {soul.evolution}.")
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
        "values": visibility.select_values(request.user, soul, standing.marks.values(), ()),
    }
    return render(request, "drift/additions.html", context)


@require_POST
@soul_page
def take_out(request: PageRequest, soul: Soul) -> HttpResponse:
    waiting = additions.remove_additions(request.actor, soul, request.POST.getlist("passage"))
    for proposed in waiting:
        messages.info(request, proposed.message)
    if not waiting:
        messages.success(request, "Taken out. Each file's history keeps what it said.")
    return redirect("drift-additions", soul.slug)


@require_safe
@soul_page
def values(request: PageRequest, soul: Soul) -> HttpResponse:
    marked = core_values.get_marks(soul)
    choices = _list_markable_files(soul, marked)
    context: dict[str, object] = {"soul": soul, "total": sum(len(each.held) for each in marked.values())}
    path = request.GET.get("file") or (choices[0][0] if choices else "")
    if path:
        file = files.get_for_owner(request.actor, soul, path)
        content = file.live_content if core_values.is_markable(file.path, locked=file.locked) else ""
        rows = _list_rows(content, marked.get(file.pk, FileMarks()))
        context |= {
            "file": file,
            "listed": [choice for choice in choices if choice[1] or choice[0] == file.path][
                :MAX_LISTED_FILES
            ],
            "choices": choices,
            "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        }
    return render(request, "drift/values.html", context)


def _list_markable_files(soul: Soul, marked: dict[int, FileMarks]) -> list[tuple[str, int]]:
    """List the path of each file that has or can have core values, with its number of marks."""
    counts = {file: len(each.marked) for file, each in marked.items()}
    rows = revisions.list_all_files(soul).values_list("pk", "path", "locked", "archived_at")
    found = [
        (path, counts.get(pk, 0))
        for pk, path, locked, archived_at in rows
        if counts.get(pk) or (not archived_at and core_values.is_markable(path, locked=locked))
    ]
    return sorted(found, key=lambda choice: (roles.ALL.index(roles.get_role(choice[0])), choice[0]))


def _list_rows(content: str, held: FileMarks) -> list[dict[str, object]]:
    """List the page's rows: the values that the file has lost, then its headings and passages."""
    found = blocks.read(content)
    passages = {id(block) for block in default_core_values.select_passages(found)}
    texts = [(value, False) for value in held.marked if value in held.lost]
    texts += [(block.text, id(block) not in passages) for block in found]
    rows: list[dict[str, object]] = []
    for text, is_heading in dict.fromkeys(texts):
        first = held.marked.get(text, text)
        rows.append(
            {"heading": blocks.normalise_text(text)}
            if is_heading
            else {
                "text": text,
                "handle": core_values.make_handle(text),
                "marked": text in held.marked,
                "earlier": first if blocks.normalise_text(first) != blocks.normalise_text(text) else "",
                "lost": text in held.lost,
            }
        )
    return rows


@require_safe
@soul_page
def quotes(request: PageRequest, soul: Soul) -> HttpResponse:
    asked = [(each.path, quote) for each in core_values.get_marks(soul).values() for quote in each.quotes]
    rows = [
        {"path": path, "text": text, "handle": core_values.make_handle(text)}
        for path, text in asked[:PAGE_SIZE]
    ]
    return render(request, "drift/quotes.html", {"soul": soul, "rows": rows})


@require_POST
@soul_page
def mark(request: PageRequest, soul: Soul) -> HttpResponse:
    marked = "mark" in request.POST
    handle = request.POST.get("mark" if marked else "unmark", "")
    core_values.set_marked(request.actor, soul, request.POST.get("path", paths.IDENTITY), handle, marked)
    if "quote" in request.POST:
        return redirect("drift-quotes", soul.slug)
    return redirect(f"{reverse('drift-values', args=[soul.slug], query=request.GET)}#passage-{handle}")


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
