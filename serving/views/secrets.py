"""The page on which the owner restores or deletes masked text."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import PageRequest, paginate, soul_page
from serving import masked_secrets


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    page = paginate(request, masked_secrets.list_secrets(request.actor, soul))
    context = {
        "soul": soul,
        "page": page,
        "rows": masked_secrets.get_details(request.actor, soul, list(page)),
    }
    return render(request, "memories/masked.html", context)


@require_POST
@soul_page
def decide(request: PageRequest, soul: Soul, secret_id: int) -> HttpResponse:
    match request.POST.get("do"):
        case "restore":
            masked_secrets.restore(request.actor, soul, secret_id)
            messages.success(request, f"Restored. {soul.name} can read it, and it will not be masked again.")
        case "delete":
            masked_secrets.delete(request.actor, soul, secret_id)
            messages.success(request, "Deleted. The text that held it keeps a blank in its place.")
    return redirect("masked", soul.slug)


urlpatterns = [
    path("souls/<slug:slug>/masked/", listing, name="masked"),
    path("souls/<slug:slug>/masked/<int:secret_id>/", decide, name="masked-decide"),
]
