from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import include, path, reverse
from django.views.decorators.http import require_POST, require_safe

from identity import baselines, drift
from identity.baselines import authorship, evolution, marks, plots, timeline
from identity.models import Soul
from identity.pages.base import PageRequest, soul_page

PLOT_SECONDS = 1.5
HEAVIEST = 8
PAGE_SIZE = 200
EVOLUTION = {
    Soul.Evolution.STABLE: "It should stay as it is, and only learn more.",
    Soul.Evolution.ADAPTIVE: "It may change gradually as you work together.",
    Soul.Evolution.PROVISIONAL: "Its character is still a draft.",
}


@require_safe
@soul_page
def overview(request: PageRequest, soul: Soul) -> HttpResponse:
    standing = baselines.standing(soul)
    history = timeline.timeline(request.actor, standing, PLOT_SECONDS)
    changed = [shift for shift in standing.now.shifts if shift.kind != drift.Kind.ADDED]
    added = [shift for shift in standing.now.shifts if shift.kind == drift.Kind.ADDED]
    context = {
        "soul": soul,
        "standing": standing,
        "history": history,
        "plot": plots.plot(history.points, standing.budget),
        "changed": changed[:HEAVIEST],
        "added": added[:HEAVIEST],
        "changed_count": len(changed),
        "added_count": len(added),
        "models": [(model, drift.BUDGETS[model], hint) for model, hint in EVOLUTION.items()],
    }
    return render(request, "drift/overview.html", context)


@require_safe
@soul_page
def sentences(request: PageRequest, soul: Soul) -> HttpResponse:
    shifts = sorted(baselines.standing(soul).now.shifts, key=lambda shift: shift.kind == drift.Kind.ADDED)
    page = Paginator(shifts, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "drift/sentences.html", {"soul": soul, "page": page})


@require_POST
@soul_page
def affirm(request: PageRequest, soul: Soul) -> HttpResponse:
    baselines.affirm(request.actor, soul, request.POST.get("seal", ""))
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
def core_values(request: PageRequest, soul: Soul) -> HttpResponse:
    held = marks.current(soul)
    lost = held.lost
    page = Paginator([*lost, *held.passages], PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [
        {
            "text": passage,
            "handle": marks.handle(passage),
            "first": held.marked.get(passage),
            "lost": place <= len(lost),
        }
        for place, passage in enumerate(page, start=page.start_index())
    ]
    context = {"soul": soul, "page": page, "rows": rows, "count": len(held.marked) - len(lost)}
    return render(request, "drift/values.html", context)


@require_POST
@soul_page
def mark(request: PageRequest, soul: Soul) -> HttpResponse:
    marked = "mark" in request.POST
    handle = request.POST.get("mark" if marked else "unmark", "")
    marks.set_marked(request.actor, soul, handle, marked)
    return redirect(f"{reverse('drift-values', args=[soul.slug], query=request.GET)}#passage-{handle}")


@require_safe
@soul_page
def authors(request: PageRequest, soul: Soul, path: str = "") -> HttpResponse:
    measured = authorship.measured_files(request.actor, soul)
    context: dict[str, object] = {"soul": soul, "files": measured}
    if path or measured:
        file, passages = authorship.passages(request.actor, soul, path or measured[0].path)
        page = Paginator(passages, PAGE_SIZE).get_page(request.GET.get("page"))
        context |= {
            "file": file,
            "page": page,
            "runs": authorship.runs(request.actor, soul, file, list(page)),
        }
    return render(request, "drift/authors.html", context)


of_drift = [
    path("", overview, name="drift"),
    path("sentences/", sentences, name="drift-sentences"),
    path("affirm/", affirm, name="drift-affirm"),
    path("evolution/", choose_evolution, name="drift-evolution"),
    path("values/", core_values, name="drift-values"),
    path("values/mark/", mark, name="drift-mark"),
    path("authors/", authors, name="drift-authors"),
    path("authors/<path:path>", authors, name="drift-authors-of"),
]
urlpatterns = [path("souls/<slug:slug>/drift/", include(of_drift))]
