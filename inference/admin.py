from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from unfold.decorators import display
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldBooleanWidget

from identity.admin.base import InstallationAdmin
from inference import encryption
from inference.llm import route_tests, routes
from inference.models import Route


class RouteForm(forms.ModelForm[Route]):
    key = forms.RegexField(
        r"\A[!-~]*\Z",
        label="API key",
        required=False,
        strip=True,
        widget=UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again. Leave it empty to keep the present one.",
        error_messages={"invalid": "A key has only ASCII letters, digits and punctuation."},
    )
    forget_key = forms.BooleanField(label="Remove the key", required=False, widget=UnfoldBooleanWidget)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("key") or data.get("forget_key"):
            self.instance.sealed_key = encryption.encrypt(data.get("key", ""))
        elif self.instance.sealed_key and "base_url" in self.changed_data:
            # Otherwise the key could be read by pointing the route at one's own server.
            self.add_error("key", "Enter the key again, or remove it: it is not sent to a new address.")
        return super().clean() or data


@admin.register(Route)
class RouteAdmin(InstallationAdmin):
    form = RouteForm
    fields = ["name", "base_url", "model", "key", "forget_key", "timeout", "reasoning_effort"]
    list_display = ["name", "model", "base_url", "has_key"]
    change_form_template = "admin/route.html"

    @display(description="key", boolean=True)
    def has_key(self, route: Route) -> bool:
        return bool(route.sealed_key)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response = super().changeform_view(request, *args, **kwargs)
        # Test after saving, because the admin saves in a transaction, which must not wait for an LLM.
        wants_test = "_test" in request.POST and response.status_code == 302
        route = routes.find(request.POST["name"]) if wants_test else None
        if route:
            for result in route_tests.run(route, [route.name]):
                messages.add_message(
                    request, messages.SUCCESS if result.works else messages.ERROR, result.text
                )
        return response
