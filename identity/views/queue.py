"""The list of all proposals, across souls, with its filters."""

from django.http import HttpResponse
from django.shortcuts import render

from identity.proposals.queue import QueueFilter, get_page, list_souls_and_owners
from identity.views import decisions
from identity.views.base import PageRequest


def queue(request: PageRequest) -> HttpResponse:
    form = QueueFilter(request.GET, label_suffix="")
    rows = get_page(request.actor, form, request.GET.get("page"))
    souls = list_souls_and_owners(request.actor)
    owners = sorted({owner for _, _, owner in souls})
    labels = {slug: f"{name} ({owner})" if len(owners) > 1 else name for slug, name, owner in souls}
    for name, choices in (("soul", labels), ("owner", {owner: owner for owner in owners})):
        # A soul or owner with no proposals stays selected, so that the empty list makes sense.
        asked = form.cleaned_data.get(name, "")
        offered = {"": "Any", **choices}
        offered.setdefault(asked, asked)
        form.fields[name].widget.choices = list(offered.items())
    if not request.actor.is_moderator:
        del form.fields["owner"]
    context = {
        "form": form,
        "page": rows,
        "back": {"label": "Waiting", "url": decisions.find_waiting_url(request)},
        "show": form.cleaned_data.get("show", ""),
        "narrowed": any(request.GET.get(name) for name in QueueFilter.base_fields if name != "show"),
    }
    return render(request, "proposals/queue.html", context, status=400 if form.errors else 200)
