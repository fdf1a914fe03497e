"""The home page, and a soul's overview and settings."""

from contextlib import nullcontext

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity import limits
from identity.accounts import tokens
from identity.files import files, paths, unreviewed
from identity.models import Goal, Proposal, Soul, Token
from identity.proposals import proposals, queue
from identity.souls import first_meeting, goals, souls
from identity.transactions import lock_soul
from identity.views.base import PageRequest, get_post_data, paginate, render_form, show_refusals_on, soul_page
from identity.views.files import render_markdown
from identity.views.merge_form import MergingForm


def home(request: PageRequest) -> HttpResponse:
    waiting = Proposal.objects.filter(soul=OuterRef("pk"), status__in=Proposal.OPEN).values("soul")
    used = Token.objects.filter(soul=OuterRef("pk")).values("soul")
    rows = souls.list_souls(request.actor).annotate(
        pending=Subquery(waiting.annotate(count=Count("pk")).values("count")),
        last_seen=Subquery(used.annotate(last=Max("last_used_at")).values("last")),
    )
    context = {
        "page": paginate(request, rows.filter(archived_at=None)),
        "archived": rows.exclude(archived_at=None),
        # An admin is often the only owner, and comes here for their souls.
        "queue": queue.get_page(request.actor, queue.QueueFilter({"show": "mine"}))
        if request.actor.role == "moderator"
        else None,
    }
    return render(request, "souls/home.html", context)


@soul_page
def overview(request: PageRequest, soul: Soul) -> HttpResponse:
    actor = request.actor
    lead = (
        files.list_in_use(actor, soul)
        .filter(key=paths.IDENTITY if soul.self_space else paths.METHODOLOGY)
        .first()
    )
    context = {
        "soul": soul,
        "lead": lead,
        "html": render_markdown(actor, soul, lead.content) if lead else "",
        "goals": goals.list_goals(actor, soul).filter(status=Goal.Status.ACTIVE),
        "pending": proposals.list_proposals(actor, soul).filter(status__in=Proposal.OPEN).count(),
        "meeting": soul.first_meeting
        and proposals.list_proposals(actor, soul)
        .filter(first_meeting=True, status__in=Proposal.OPEN)
        .first(),
        "unreviewed": unreviewed.list_files(actor, soul).count(),
        "hidden": soul.hidings.count(),
        "last_seen": tokens.list_tokens(actor, soul).aggregate(last=Max("last_used_at"))["last"],
        "activity": soul.audit_entries.order_by("-pk")[:6],
    }
    return render(request, "souls/overview.html", context)


@require_POST
@soul_page
def skip_first_meeting(request: PageRequest, soul: Soul) -> HttpResponse:
    first_meeting.dismiss(request.actor, soul)
    messages.success(request, f"{soul.name} will not ask for a first meeting.")
    return redirect(soul)


class NameForm(MergingForm):
    name = forms.CharField(max_length=limits.MAX_NAME_CHARS)


@soul_page
def settings(request: PageRequest, soul: Soul) -> HttpResponse:
    with lock_soul(soul, even_if_archived=True) if request.method == "POST" else nullcontext():
        form = NameForm(get_post_data(request), initial={"name": soul.name})
        if form.is_valid():
            with show_refusals_on(form, "name"):
                souls.rename(request.actor, soul, form.cleaned_data["name"])
                messages.success(request, "Renamed. Its files keep the old name wherever they use it.")
                return redirect("soul-settings", soul.slug)
    return render_form(request, "souls/settings.html", form, soul=soul)


@require_POST
@soul_page
def archive(request: PageRequest, soul: Soul) -> HttpResponse:
    archived = request.POST.get("archived") == "yes"
    souls.set_archived(request.actor, soul, archived)
    messages.success(
        request, f"{soul.name} is {'archived' if archived else 'back, and its tokens work again'}."
    )
    return redirect(soul)
