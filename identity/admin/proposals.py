from collections import defaultdict
from typing import Any, cast

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from unfold.decorators import display

from identity import limits
from identity.admin.base import AdminOnlyModelAdmin, get_actor
from identity.errors import Refusal
from identity.models import Proposal
from identity.proposals import bulk_reviews, queue, reviews, titles
from identity.views.base import Form, PageRequest, TextField, render_form, show_refusals_on
from identity.views.proposals import decide

# The form has a field for each proposal, and Django accepts 1,000 fields in a request.
MAX_REJECTED = 500


def pending_badge(request: HttpRequest) -> list[str] | None:
    """Return the label and colour of the pending count in the header of every admin page."""
    if not request.user.is_authenticated:
        return None
    count = reviews.list_waiting_for(get_actor(request)).count()
    return [f"{count} pending", "warning" if count else "info"]


class RejectionForm(Form):
    reason = TextField(help_text="Each agent reads this when its next conversation starts.")


class WaitingFilter(admin.SimpleListFilter):
    title = "waiting for"
    parameter_name = "waiting"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [("me", "Me")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Proposal]) -> QuerySet[Proposal]:
        return (
            queryset.filter(pk__in=reviews.list_waiting_for(get_actor(request))) if self.value() else queryset
        )


@admin.register(Proposal)
class ProposalAdmin(AdminOnlyModelAdmin):
    list_display = ["change", "summary", "soul", "owner", "state", "flag", "decided_by"]
    list_filter = [WaitingFilter, "status", "flagged"]
    actions = ["decide_together", "reject"]
    list_select_related = ["soul", "owner"]
    search_fields = ["path", "reason", "soul__name", "owner__username"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proposal]:
        return reviews.list_visible(get_actor(request)).defer("content")

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return list(queue.DEFAULT_ORDER)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listing = super().get_changelist_instance(request)
        rows = queue.list_rows(get_actor(request), [proposal.pk for proposal in listing.result_list])
        summaries = {
            row.proposal.pk: {"row": row, "proposal": row.proposal, "user": request.user} for row in rows
        }
        for proposal in listing.result_list:
            proposal.summary_context = summaries.get(proposal.pk)
        return listing

    def has_view_permission(self, request: HttpRequest, obj: Proposal | None = None) -> bool:
        return request.user.is_authenticated and get_actor(request).is_moderator

    def has_change_permission(self, request: HttpRequest, obj: Proposal | None = None) -> bool:
        return False

    @display(ordering="path")
    def change(self, proposal: Proposal) -> str:
        title = titles.get_title(proposal)
        return format_html('{} <code class="hint file-path">{}</code>', title, proposal.shown_path)

    @display(description="what and why")
    def summary(self, proposal: Any) -> str:
        context = proposal.summary_context
        return render_to_string("proposals/summary.html", context) if context else ""

    @display(
        description="status",
        ordering="status",
        label={"pending": "warning", "conflict": "danger", "approved": "success"},
    )
    def state(self, proposal: Proposal) -> str:
        return proposal.status

    @display(description="flag", ordering="flagged")
    def flag(self, proposal: Proposal) -> str:
        return "flagged" if proposal.flagged else ""

    @admin.action(description="Read and decide the selected proposals", permissions=["view"])
    def decide_together(self, request: HttpRequest, selected: QuerySet[Proposal]) -> HttpResponse:
        # Take one more than the limit, so that the next page reports that too many were selected.
        ids = selected.filter(status__in=Proposal.OPEN).values_list("pk", flat=True)[
            : bulk_reviews.MAX_SELECTED + 1
        ]
        return redirect(reverse("proposal-selection", query={"id": list(ids)}))

    @admin.action(description="Reject the selected proposals", permissions=["view"])
    def reject(self, request: HttpRequest, selected: QuerySet[Proposal]) -> HttpResponse | None:
        chosen = list(selected.filter(status__in=Proposal.OPEN).order_by("pk")[: MAX_REJECTED + 1])
        if not 0 < len(chosen) <= MAX_REJECTED:
            messages.error(request, f"Select from 1 to {MAX_REJECTED} open proposals.")
            return None
        form = RejectionForm(request.POST if "reason" in request.POST else None)
        if form.is_valid():
            with show_refusals_on(form):
                reason = limits.validate_text(
                    form.cleaned_data["reason"], "The reason", limits.MAX_NOTE_BYTES
                )
                _reject_each(request, chosen, reason)
                return None
        context = {**self.admin_site.each_context(request), "title": "Reject proposals", "proposals": chosen}
        return render_form(request, "admin/reject.html", form, **context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not object_id.isdecimal():
            raise Http404
        context = decide(
            cast(PageRequest, request),
            int(object_id),
            reverse("admin:identity_proposal_changelist"),
            lambda each: reverse("admin:identity_proposal_change", args=[each.pk]),
        )
        if isinstance(context, HttpResponse):
            return context
        proposal = context["proposal"]
        context |= {
            **self.admin_site.each_context(request),
            "title": f"{proposal.soul}: {titles.get_title(proposal)}",
        }
        return render(request, "admin/proposal.html", context, status=context["status"])


def _reject_each(request: HttpRequest, chosen: list[Proposal], reason: str) -> None:
    refused: dict[str, list[str]] = defaultdict(list)
    for proposal in chosen:
        try:
            reviews.reject(get_actor(request), proposal.pk, reason)
        except Refusal as refusal:
            refused[refusal.message].append(str(proposal.pk))
    rejected = len(chosen) - sum(map(len, refused.values()))
    messages.success(request, f"Rejected {rejected} of {len(chosen)}.")
    for message, ids in refused.items():
        messages.warning(request, f"Not rejected: {', '.join(ids)}. {message}")
