"""The wizard's steps. Each saves as it is filled in, and can be reached again by its address."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from identity import links, paths, rendering, roles
from identity.errors import Invalid
from identity.models import Soul
from identity.pages.base import PageRequest, posted, refusals_on, render_form, soul_page
from identity.pages.tokens import redirect_with_token, render_with_token
from presets import derivation, drafts, prose, seeds
from presets.models import Draft
from presets.pages.forms import FileForm, PresetForm, PurposeForm, QuestionsForm

STEPS = {"preset": "Start", "purpose": "Purpose", "reading": "Reading", "voice": "Voice", "files": "Files"}


@dataclass(frozen=True)
class Step:
    request: PageRequest
    draft: Draft
    name: str

    def url(self, name: str) -> str:
        return reverse(f"wizard-{name}")

    def trail(self) -> list[tuple[str, str, bool]]:
        """Each step's title, its address if it can be reached yet, and whether it is this one."""
        reachable = list(STEPS).index(self.first_unanswered() or "files")
        return [
            (title, self.url(name) if place <= reachable else "", name == self.name)
            for place, (name, title) in enumerate(STEPS.items())
        ]

    def first_unanswered(self) -> str | None:
        if self.draft.answers.get("preset") not in seeds.installed().presets:
            return "preset"
        description = self.draft.answers.get("description", "")
        return (
            None
            if self.draft.answers.get("name") and len(description) <= seeds.DESCRIPTION_CHARS
            else "purpose"
        )

    def neighbour(self, offset: int) -> str:
        return self.url(list(STEPS)[list(STEPS).index(self.name) + offset])

    def back(self) -> str:
        return "" if self.name == "preset" else self.neighbour(-1)

    def answer(self, **answers: Any) -> None:
        drafts.answer(self.request.actor, self.draft, **answers)

    def onward(self) -> HttpResponse:
        """After a save: the next step if Continue was pressed, else this one as it now stands."""
        return redirect(self.neighbour(1) if "continue" in self.request.POST else self.url(self.name))

    def render(self, form: forms.BaseForm, **context: Any) -> HttpResponse:
        return render_form(self.request, f"wizard/{self.name}.html", form, step=self, **context)


def step(view: Callable[[Step], HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def at_step(request: PageRequest) -> HttpResponse:
        here = Step(request, drafts.resume(request.actor), view.__name__)
        missing = here.first_unanswered()
        if missing and list(STEPS).index(missing) < list(STEPS).index(here.name):
            return redirect(here.url(missing))
        return view(here)

    return never_cache(at_step)


@step
def preset(step: Step) -> HttpResponse:
    form = PresetForm(posted(step.request), seeds.installed(), step.draft.answers)
    if form.is_valid():
        step.answer(**form.answers())
        return step.onward()
    return step.render(form)


@step
def purpose(step: Step) -> HttpResponse:
    answers = step.draft.answers
    initial = {
        "name": answers.get("name"),
        "description": answers.get("description"),
        **answers.get("replies", {}),
    }
    form = PurposeForm(
        posted(step.request), derivation.questions(seeds.installed()), initial, "No preference"
    )
    continuing = "continue" in step.request.POST
    form.fields["name"].required = continuing or not form.is_bound
    if form.is_valid():
        description = form.cleaned_data["description"]
        step.answer(name=form.cleaned_data["name"], description=description, replies=form.chosen())
        if not continuing:
            return HttpResponse(status=204)
        with refusals_on(form, "description"):
            seeds.checked_description(description)
            return step.onward()
    return step.render(form)


@step
def reading(step: Step) -> HttpResponse:
    derived = drafts.derivation(step.draft)
    data = posted(step.request)
    form = QuestionsForm(data, derivation.correctable(derived, seeds.installed()), {})
    asked = [derived.clarification] if derived.clarification else []
    clarification = QuestionsForm(data, asked, step.draft.answers.get("replies", {}))
    if form.is_valid() and clarification.is_valid():
        step.answer(corrections=form.chosen(), replies=clarification.chosen())
        return step.onward()
    return step.render(form, derived=derived, clarification=clarification)


@step
def voice(step: Step) -> HttpResponse:
    derived = drafts.derivation(step.draft)
    form = QuestionsForm(posted(step.request), derivation.voice_questions(derived, seeds.installed()), {})
    if form.is_valid():
        step.answer(corrections=form.chosen())
        return step.onward()
    message, reply = prose.sample_exchange(derived, seeds.installed())
    return step.render(form, derived=derived, message=message, reply=reply)


@step
def files(step: Step) -> HttpResponse:
    request, draft = step.request, step.draft
    derived, contents = drafts.derivation(draft), drafts.contents(draft)
    order = [role.pattern for role in roles.ALL]
    listed = sorted(contents, key=lambda path: order.index(roles.of(path).pattern))
    path = request.GET["file"] if request.GET.get("file") in contents else listed[0]
    resolver = links.Resolver(contents)

    def address(path: str | None) -> str | None:
        return path and f"{step.url('files')}?{urlencode({'file': path})}"

    form = FileForm(posted(request), initial={"content": contents[path]})
    if form.is_valid():
        with refusals_on(form, "content"):
            if "reset" in request.POST:
                drafts.edit(request.actor, draft, path, None)
            elif "content" in request.POST:
                drafts.edit(request.actor, draft, path, form.cleaned_data["content"])
            if "continue" in request.POST:
                return _finish(step)
            return (
                redirect(str(address(path)))
                if {"done", "reset"} & set(request.POST)
                else HttpResponse(status=204)
            )
    return step.render(
        form,
        derived=derived,
        files=[(paths.shown(p, derived.self_space), address(p), p in draft.edits, p == path) for p in listed],
        path=paths.shown(path, derived.self_space),
        address=address(path),
        role=roles.of(path),
        edited=path in draft.edits,
        editing="edit" in request.GET or bool(form.errors),
        html=rendering.render(contents[path], lambda target: address(resolver.resolve(target))),
    )


def _finish(step: Step) -> HttpResponse:
    try:
        soul, secret = drafts.finish(step.request.actor, step.draft)
    except Invalid as error:
        raise Invalid(f"The goals cannot be stored as you edited them. {error.message}") from error
    return redirect_with_token(secret, "wizard-done", soul)


@require_POST
def discard(request: PageRequest) -> HttpResponse:
    drafts.discard(request.actor)
    return redirect("wizard-preset")


@never_cache
@soul_page
def done(request: PageRequest, soul: Soul) -> HttpResponse:
    return render_with_token(request, "wizard/done.html", soul)
