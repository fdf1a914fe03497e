"""The view that copies a soul."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from serving import soul_copies


@require_POST
@soul_page
def copy(request: PageRequest, soul: Soul) -> HttpResponse:
    copied_soul = soul_copies.copy_soul(request.actor, soul, request.POST.get("name", ""))
    messages.success(
        request, f"This is the copy. It needs a token of its own, and its files still say {soul.name}."
    )
    return redirect(copied_soul)
