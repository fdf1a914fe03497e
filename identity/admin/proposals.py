from typing import Any, cast

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from unfold.decorators import display

from identity import reviews
from identity.admin.base import AdminsOnly, actor_of
from identity.models import Proposal
from identity.pages.base import PageRequest
from identity.pages.proposals import decide


def pending_badge(request: HttpRequest) -> list[str] | None:
    """The count in the header of every admin page."""
    if not request.user.is_authenticated:
        return None
    count = reviews.waiting_for(actor_of(request)).count()
    return [f"{count} pending", "warning" if count else "info"]


@admin.register(Proposal)
class ProposalAdmin(AdminsOnly):
    list_display = ["path", "soul", "owner", "state", "flag", "created_at", "decided_by"]
    list_filter = ["status", "flagged"]
    list_select_related = ["soul", "owner"]
    search_fields = ["path", "reason", "soul__name", "owner__username"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proposal]:
        return reviews.visible(actor_of(request)).defer("content")

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return [F("decided_at").desc(nulls_first=True), "pk"]

    def has_view_permission(self, request: HttpRequest, obj: Proposal | None = None) -> bool:
        return request.user.is_authenticated and actor_of(request).is_moderator

    def has_change_permission(self, request: HttpRequest, obj: Proposal | None = None) -> bool:
        return False

    @display(description="status", ordering="status", label={"pending": "warning", "approved": "success"})
    def state(self, proposal: Proposal) -> str:
        return proposal.status

    @display(description="flag", ordering="flagged")
    def flag(self, proposal: Proposal) -> str:
        return "core value" if proposal.flagged else ""

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not object_id.isdecimal():
            raise Http404
        context = decide(cast(PageRequest, request), int(object_id))
        if context is None:
            return redirect("admin:identity_proposal_changelist")
        proposal = context["proposal"]
        context |= {
            **self.admin_site.each_context(request),
            "title": f"{proposal.soul}: {proposal.shown_path}",
        }
        return render(request, "admin/proposal.html", context, status=context["status"])
