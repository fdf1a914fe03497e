"""The model page. `?use=` narrows its form to one route, and `?provider=` fills in an address."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from identity.views.base import PageRequest, get_post_data, render_form
from inference.llm import diagnosis, providers, route_tests
from inference.llm.providers import Provider
from inference.models import Route
from soulkeep.model_setup import routes
from soulkeep.model_setup.forms import SetupForm
from soulkeep.model_setup.uses import USES

_RESULTS = "model_test_results"


@never_cache
@sensitive_post_parameters("key")
def setup(request: PageRequest) -> HttpResponse:
    saved = routes.list_by_name(request.actor)
    if "remove" in request.POST:
        routes.remove(request.actor, request.POST["remove"])
        messages.success(request, "It is turned off. Nothing more is sent for that use.")
        return redirect("models")

    use = next((use for use in USES if use.name == request.GET.get("use")), None)
    names = [use.name] if use else _list_shared_uses(saved)
    current, provider = _choose_start(saved, names, providers.find(request.GET.get("provider", "")))
    form = SetupForm(
        get_post_data(request),
        initial=_build_initial(current, provider) | {"uses": names},
        has_key=bool(current and current.sealed_key),
    )
    fault = None
    if form.is_valid():
        route = form.build_route(request.actor)
        fault = diagnosis.find_fault(route) if form.wants_test else None
        if not fault:
            return _save(request, form, route)
        form.add_error(fault.setting, fault.message)
    return render_form(
        request,
        "models/setup.html",
        form,
        uses=[(use, saved.get(use.name)) for use in USES],
        use=use,
        is_set=bool(saved),
        providers=providers.list_all(),
        provider=provider,
        fault=fault,
        results=request.session.pop(_RESULTS, None),
    )


def _choose_start(
    saved: dict[str, Route], names: list[str], chosen: Provider | None
) -> tuple[Route | None, Provider | None]:
    """Return the saved route, if any, and the provider that the form starts from."""
    for route in sorted(saved.values(), key=lambda route: route.name not in names):
        provider = providers.get_for_address(route.base_url)
        if chosen in (None, provider):
            return route, provider
    return None, chosen


def _build_initial(current: Route | None, provider: Provider | None) -> dict[str, Any]:
    if not current:
        return {"address": provider.address if provider else ""}
    return {
        "address": current.base_url,
        "model": current.model,
        "timeout": current.timeout,
        "reasoning_effort": current.reasoning_effort,
    }


def _list_shared_uses(saved: dict[str, Route]) -> list[str]:
    """List the uses that share the first one's model, so that saving leaves the others as they are."""
    models = {
        use.name: (saved[use.name].base_url, saved[use.name].model) for use in USES if use.name in saved
    }
    first = next(iter(models.values()), None)
    return [use.name for use in USES if models.get(use.name) == first]


def _save(request: PageRequest, form: SetupForm, route: Route) -> HttpResponse:
    names = form.cleaned_data["uses"]
    routes.save(request.actor, names, route)
    results = list(route_tests.run(route, names)) if form.wants_test else []
    request.session[_RESULTS] = results
    if not results:
        messages.success(request, f"{route.model} is saved, without a test.")
    elif all(result.works for result in results):
        messages.success(request, f"{route.model} is saved, and passed every test.")
    else:
        messages.warning(request, f"{route.model} is saved, but did not pass every test. See below.")
    return redirect("models")


urlpatterns = [path("models/", setup, name="models")]
