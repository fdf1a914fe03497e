"""What the pages for one proposal, a group and a selection share: ready reasons, and where to go next."""

from django.http import QueryDict
from django.urls import reverse

from identity.models import Soul
from identity.proposals.queue import QueueFilter
from identity.views.base import PageRequest

READY_REASONS = ("I don’t want this change.", "Not now. Ask me again later.", "This is not true.")


def read_decision(request: PageRequest) -> QueryDict | None:
    """Return the posted form. A ready reason's button sends its decision, a space, and the reason."""
    if request.method != "POST":
        return None
    data = request.POST.copy()
    decision, _, reason = data.get("decision", "").partition(" ")
    if reason and decision.startswith("reject"):
        data["decision"] = decision
        data["note"] = f"{reason}\n\n{data.get('note', '')}".strip()
    return data


def get_filters(request: PageRequest) -> dict[str, str]:
    return {name: request.GET.get(name, "") for name in request.GET if name in QueueFilter.base_fields}


def find_waiting_url(request: PageRequest) -> str:
    """Return the address of Waiting: one soul's, if the person is working through one of their own."""
    slug = get_filters(request).get("soul", "")
    is_own = slug.isprintable() and slug and Soul.objects.filter(owner=request.user, slug=slug).exists()
    return reverse("soul-waiting", args=[slug]) if is_own else reverse("waiting")


def find_way_back(request: PageRequest) -> dict[str, str]:
    """Return the label and address of the list from which the person came."""
    filters = get_filters(request)
    if filters.keys() - {"soul"}:
        return {"label": "All proposals", "url": reverse("proposals", query=filters)}
    return {"label": "Waiting", "url": find_waiting_url(request)}
