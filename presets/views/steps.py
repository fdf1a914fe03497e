"""Navigation between the wizard's steps, for a new soul or for a reseed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from identity.errors import Refusal
from identity.souls import souls
from identity.views.base import PageRequest, render_form
from presets import library
from presets.catalog import Catalog
from presets.models import Draft
from presets.wizard import drafts, seeds

TITLES = {"preset": "Kind of agent", "interview": "Questions", "read": "Read it"}
ORDER = list(TITLES)


@dataclass
class WizardStep:
    request: PageRequest
    draft: Draft
    name: str

    @cached_property
    def catalog(self) -> Catalog:
        return library.load_catalog()

    def url(self, name: str) -> str:
        return reverse(f"wizard-{name}", args=[self.draft.soul.slug] if self.draft.soul else [])

    def find_last_reachable(self) -> str:
        """Return the name of the last step that the answers so far allow."""
        answers = self.draft.answers
        if answers.get("preset") not in self.catalog.presets:
            return "preset"
        try:
            return "read" if seeds.check_answers(answers).job else "interview"
        except Refusal:
            return "interview"

    def trail(self) -> list[tuple[str, str, bool]]:
        """List each step's title, its URL if it can be reached yet, and whether it is the current step."""
        reachable = ORDER[: ORDER.index(self.find_last_reachable()) + 1]
        return [
            (TITLES[name], self.url(name) if name in reachable else "", name == self.name) for name in ORDER
        ]

    def answer(self, **answers: Any) -> None:
        drafts.save_answers(self.request.actor, self.draft, **answers)

    @property
    def move(self) -> int:
        """1 if Continue was pressed, -1 for Back, and 0 for a save that stays on the step."""
        return ("continue" in self.request.POST) - ("back" in self.request.POST)

    def redirect_after_move(self) -> HttpResponse:
        return redirect(self.url(ORDER[max(ORDER.index(self.name) + self.move, 0)]))

    def render(self, form: forms.BaseForm, **context: Any) -> HttpResponse:
        return render_form(self.request, f"wizard/{self.name}.html", form, step=self, **context)


def wizard_step(view: Callable[[WizardStep], HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a view as the wizard step of the same name. It redirects if the step cannot be reached yet."""

    @wraps(view)
    def at_step(request: PageRequest, slug: str = "") -> HttpResponse:
        soul = souls.get(request.actor, slug) if slug else None
        here = WizardStep(request, drafts.resume(request.actor, soul), view.__name__)
        if ORDER.index(here.name) > ORDER.index(here.find_last_reachable()):
            return redirect(here.url(here.find_last_reachable()))
        return view(here)

    return never_cache(at_step)
