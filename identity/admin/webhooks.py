from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from unfold.decorators import display

from identity import webhooks
from identity.admin.base import AdminOnlyModelAdmin, get_actor
from identity.errors import Refusal
from identity.models import Delivery, Webhook
from identity.privacy import OF_HIDDEN_PROPOSAL


@admin.register(Webhook)
class WebhookAdmin(AdminOnlyModelAdmin):
    """There is at most one webhook, so one page replaces both the list and the form."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:identity_webhook_changelist")

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        actor = get_actor(request)
        actor.require_admin()
        secret, refusal = None, None
        if request.method == "POST":
            try:
                secret = _run_action(request)
            except Refusal as error:
                refusal = error
            if not secret and not refusal:
                return redirect(request.path)
        webhook = webhooks.get_current(actor)
        context = {
            **self.admin_site.each_context(request),
            "title": "Webhook",
            "webhook": webhook,
            "address": request.POST.get("address", webhook.url if webhook else ""),
            "secret": secret,
            "refusal": refusal,
        }
        response = render(request, "webhooks/admin.html", context, status=refusal.status if refusal else 200)
        add_never_cache_headers(response)
        return response


def _run_action(request: HttpRequest) -> str | None:
    """Run the action of the pressed button. Return the signing secret if a new one was created."""
    actor = get_actor(request)
    match request.POST.get("do"):
        case "test":
            webhooks.send_test(actor)
            messages.success(request, "The test arrived: the other program accepted it.")
        case "renew":
            return webhooks.renew_secret(actor)
        case "remove":
            webhooks.remove(actor)
            messages.success(request, "Removed. Proposals are no longer announced.")
        case _:
            secret = webhooks.set_address(actor, request.POST.get("address", ""))
            messages.success(request, "Saved. Proposals are announced from now on.")
            return secret
    return None


@admin.register(Delivery)
class DeliveryAdmin(AdminOnlyModelAdmin):
    list_display = ["proposal", "owner", "state", "attempts", "error", "due_at", "created_at"]
    list_display_links = None
    list_filter = [("delivered_at", admin.EmptyFieldListFilter)]
    list_select_related = ["proposal__soul", "owner"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Delivery]:
        return super().get_queryset(request).exclude(OF_HIDDEN_PROPOSAL).defer("proposal__content")

    def has_change_permission(self, request: HttpRequest, obj: Delivery | None = None) -> bool:
        return False

    @display(description="state", label={"delivered": "success", "waiting": "warning", "failed": "danger"})
    def state(self, delivery: Delivery) -> str:
        return delivery.state
