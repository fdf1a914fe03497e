from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from identity.files import rendering
from identity.models import Soul
from identity.proposals import policies
from identity.views.base import PageRequest, soul_page
from presets import self_space


@soul_page
def toggle(request: PageRequest, soul: Soul) -> HttpResponse:
    if request.method == "POST":
        on = request.POST.get("on") == "yes"
        self_space.switch(request.actor, soul, on)
        messages.success(request, f"Personality is {'on' if on else 'off'}.")
        return redirect("files", soul.slug)
    preview = self_space.preview(request.actor, soul)
    created = {path: rendering.render(content) for path, content in preview.created.items()}
    context = {
        "soul": soul,
        "preview": preview,
        "created": created,
        "needs_moderator": policies.needs_moderator(soul),
    }
    return render(request, "souls/self_space.html", context)
