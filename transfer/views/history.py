"""The pages that upload a history, preview it, show its progress, and remove it."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from identity.errors import NotFound
from identity.models import Soul
from identity.views.base import (
    Form,
    PageRequest,
    get_post_data,
    paginate,
    render_form,
    show_refusals_on,
    soul_page,
)
from memory.models import HistoryImport
from transfer.history import history_imports, staging
from transfer.history.conversations import SOURCE_NAMES
from transfer.views.file_fields import MultipleFileField

# Each row sends up to two fields, and Django accepts 1,000.
ENTRIES_PER_PAGE = 100


class HistoryForm(Form):
    upload = MultipleFileField(
        label="Your export or logs",
        help_text=f"One or more files, up to {staging.MAX_UPLOAD_GIB} GB in all. Large ones take a while.",
        allow_empty_file=True,
    )


class AddressForm(Form):
    id = forms.IntegerField(min_value=1, max_value=2**63 - 1)


@never_cache
@soul_page
def history(request: PageRequest, soul: Soul) -> HttpResponse:
    if "import" in request.GET:
        return _show_import(request, soul)
    form = HistoryForm(get_post_data(request), request.FILES or None)
    if form.is_valid():
        with show_refusals_on(form, "upload"):
            return redirect(history_imports.upload(request.actor, soul, form.cleaned_data["upload"]))
    page = paginate(request, history_imports.list_imports(request.actor, soul))
    return render_form(request, "imports/history.html", form, soul=soul, page=page)


def _show_import(request: PageRequest, soul: Soul) -> HttpResponse:
    address = AddressForm({"id": request.GET["import"]})
    if not address.is_valid():
        raise NotFound("There is no such import.")
    import_id = address.cleaned_data["id"]
    if request.htmx:
        return _show_progress(request, soul, import_id)
    row = history_imports.get(request.actor, soul, import_id)
    if "remove" in request.POST:
        history_imports.remove(request.actor, row)
        return redirect("history", soul.slug)
    if request.method == "POST":
        return _submit_preview(request, row)
    if row.state == HistoryImport.State.PREVIEW:
        return _show_preview(request, row)
    return render(request, "imports/history_import.html", {"soul": soul, "row": row})


def _show_progress(request: PageRequest, soul: Soul, import_id: int) -> HttpResponse:
    """Answer a page's poll with the progress bar, or have the page reload once the state has changed."""
    rows = history_imports.list_imports(request.actor, soul)
    row = rows.filter(pk=import_id, state=request.GET.get("state", "")).first()
    if row:
        return render(request, "imports/history_progress.html", {"row": row})
    exists = rows.filter(pk=import_id).exists()
    return HttpResponse(headers={"HX-Refresh": "true"} if exists else {"HX-Redirect": request.path})


def _submit_preview(request: PageRequest, row: HistoryImport) -> HttpResponse:
    """Save the ticks of the page that was shown, whichever button was pressed."""
    query = request.POST.get("q", "")
    history_imports.choose(
        request.actor, row, request.POST.getlist("leave_out"), request.POST.getlist("shown")
    )
    entries = staging.load_listing(row).entries
    if "all" in request.POST:
        found = [entry.key for entry in _search(entries, query)]
        history_imports.choose(request.actor, row, found if request.POST["all"] == "out" else [], found)
    if "start" not in request.POST:
        return redirect(
            f"{row.get_absolute_url()}&{urlencode({'q': query, 'page': request.POST.get('page', 1)})}"
        )
    if {entry.key for entry in entries} <= set(row.left_out):
        messages.error(request, "Everything is left out, so there is nothing to import.")
    else:
        history_imports.start(request.actor, row, uses_model="uses_model" in request.POST)
    return redirect(row)


def _search(entries: list[staging.Entry], query: str) -> list[staging.Entry]:
    """List the entries whose title or project has `query` in it, newest first."""
    wanted = query.strip().casefold()
    return [entry for entry in reversed(entries) if wanted in f"{entry.title}\n{entry.project}".casefold()]


def _show_preview(request: PageRequest, row: HistoryImport) -> HttpResponse:
    listing, left_out, query = staging.load_listing(row), set(row.left_out), request.GET.get("q", "")
    kept = [entry for entry in listing.entries if entry.key not in left_out]
    page = Paginator(_search(listing.entries, query), ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "soul": row.soul,
        "row": row,
        "listing": listing,
        "totals": staging.add_up(kept),
        "left_out_count": len(listing.entries) - len(kept),
        "page": page,
        "entries": [(entry, SOURCE_NAMES[entry.source], entry.key in left_out) for entry in page],
        "damaged": [each for each in listing.skipped if each.damaged],
        "unwanted": [each for each in listing.skipped if not each.damaged],
        "query": query,
        "has_model": history_imports.has_model(),
    }
    return render(request, "imports/history_preview.html", context)
