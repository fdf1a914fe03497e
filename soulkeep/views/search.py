"""The page behind a soul's search box."""

from django.http import HttpResponse

from identity.models import Soul
from identity.views.base import PageRequest, render_form, show_refusals_on, soul_page
from memory.views.memory_search import QueryForm
from serving.soul_search import search_soul


@soul_page
def results(request: PageRequest, soul: Soul) -> HttpResponse:
    form, found = QueryForm(request.GET), None
    if form.is_valid() and form.cleaned_data["q"]:
        with show_refusals_on(form):
            found = search_soul(request.actor, soul, form.cleaned_data["q"])
    return render_form(request, "souls/search.html", form, soul=soul, found=found)
