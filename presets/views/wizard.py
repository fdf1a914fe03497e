"""The wizard's views. Each step saves as it is filled in, and has its own URL."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from identity.errors import Invalid
from identity.files import goals_file, paths, rendering, roles, titles, wiki_links
from identity.models import Soul
from identity.views.base import PageRequest, get_post_data, show_refusals_on, soul_page
from identity.views.tokens import redirect_with_token, render_with_token
from presets import derivation, prose
from presets.catalog import VOICE
from presets.models import Tailoring
from presets.views.forms import InterviewForm, PresetForm, SettingsForm, TextsForm
from presets.views.steps import WizardStep, wizard_step
from presets.wizard import drafts, tailoring


@wizard_step
def preset(step: WizardStep) -> HttpResponse:
    if "discard" in step.request.POST:
        drafts.discard(step.request.actor, step.draft)
        return step.redirect_after_move()
    form = PresetForm(get_post_data(step.request), step.catalog, step.draft.answers)
    if form.is_valid():
        step.answer(**form.answers())
        return step.redirect_after_move()
    return step.render(form)


@wizard_step
def interview(step: WizardStep) -> HttpResponse:
    data = get_post_data(step.request)
    typed = InterviewForm(data, step.draft.answers, complete=False)
    form = InterviewForm(data, step.draft.answers, complete=True)
    if typed.is_valid():
        step.answer(**{name: value for name, value in typed.cleaned_data.items() if name in data})
        if not step.move:
            return HttpResponse(status=204)
        if step.move < 0 or form.is_valid():
            return step.redirect_after_move()
    return step.render(form)


@wizard_step
def read(step: WizardStep) -> HttpResponse:
    data = get_post_data(step.request)
    form = TextsForm(data)
    settings = SettingsForm(data, derivation.list_questions(drafts.get_derivation(step.draft), step.catalog))
    if form.is_valid():
        with show_refusals_on(form):
            return _save(step, form.cleaned_data, settings.chosen() if settings.is_valid() else {})
    return _show(step, form)


def _save(step: WizardStep, texts: dict[str, str], chosen: dict[str, str]) -> HttpResponse:
    request, draft = step.request, step.draft
    actor, action = request.actor, request.POST.get("action", "")
    if "content" in request.POST:
        drafts.edit(actor, draft, request.GET.get("edit", ""), texts["content"])
    if "shares_private" in request.POST:
        tailoring.share_private(actor, draft, "yes" in request.POST.getlist("shares_private"))
    step.answer(corrections=chosen)
    # Continue with an unused pasted answer shows that answer first, since the owner must see it before use.
    if action == "paste" or (step.move > 0 and texts["pasted"].strip()):
        tailoring.paste(actor, draft, texts["pasted"])
    elif step.move:
        return _finish(step) if step.move > 0 else step.redirect_after_move()
    elif "hide" in request.POST or "unhide" in request.POST:
        text = request.POST.get("hide") or request.POST.get("unhide", "")
        drafts.set_private(actor, draft, text, private="hide" in request.POST)
    elif "reset" in request.POST:
        drafts.edit(actor, draft, request.POST["reset"], None)
    elif action in _ACTIONS:
        _ACTIONS[action](actor, draft)
    elif not action and request.htmx.trigger == "editor":
        return HttpResponse(status=204)
    return redirect(step.url("read"))


_ACTIONS = {"write": tailoring.start, "drop": tailoring.drop, "use": tailoring.use_outdated}


def _show(step: WizardStep, form: TextsForm) -> HttpResponse:
    actor, draft = step.request.actor, step.draft
    derived, contents = drafts.get_derivation(draft), drafts.build_contents(actor, draft)
    editing = step.request.GET.get("edit", "")
    form.initial["content"] = contents.get(editing)
    settings = SettingsForm(None, derivation.list_questions(derived, step.catalog))
    written = tailoring.find(draft)
    in_use = written is not None and written.state == Tailoring.State.DONE
    message, reply = prose.build_sample_exchange(derived, step.catalog)
    return step.render(
        form,
        name=derived.answers.name,
        files=_list_files(step, contents, editing, self_space=derived.self_space),
        editing=editing in contents,
        seen_by_others=derived.answers.select(private=False).texts,
        made_private=derived.answers.select(private=True).texts,
        main_settings=[field for field in settings if field.name in ("domain", *VOICE)],
        more_settings=[field for field in settings if field.name not in ("domain", *VOICE)],
        sample={"message": message, "reply": reply},
        route=tailoring.find_route(),
        written=written,
        faults=tailoring.find_faults(actor, draft, contents) if in_use else [],
        prompt="" if in_use else tailoring.write_prompt(actor, draft),
    )


def _list_files(
    step: WizardStep, contents: dict[str, str], editing: str, *, self_space: bool
) -> list[dict[str, Any]]:
    resolver = wiki_links.Resolver(contents)
    return [
        {
            "path": path,
            "shown_path": paths.get_display_path(path, self_space),
            "title": titles.get_title(path),
            "private": paths.is_private(path),
            "edited": path in step.draft.edits,
            "editing": path == editing,
            "edit_url": f"{step.url('read')}?{urlencode({'edit': path})}",
            "html": rendering.render(contents[path], lambda target: resolver.resolve(target) and "#files"),
        }
        for path in sorted(contents, key=_get_reading_order)
        if path != paths.DERIVATION
    ]


def _get_reading_order(path: str) -> tuple[bool, int]:
    # The first file is shown open, and the instructions are the most technical one.
    return path not in (paths.IDENTITY, paths.METHODOLOGY), roles.ALL.index(roles.get_role(path))


def _finish(step: WizardStep) -> HttpResponse:
    request, draft = step.request, step.draft
    try:
        goals_file.parse(drafts.build_contents(request.actor, draft)[paths.GOALS])
    except Invalid as error:
        raise Invalid(f"The goals cannot be stored as you edited them. {error.message}") from error
    if draft.soul is None:
        soul, secret = drafts.create_soul(request.actor, draft)
        return redirect_with_token(secret, "wizard-done", soul)
    offered = drafts.reseed_soul(request.actor, draft, draft.soul)
    if not offered:
        messages.success(request, "Your answers change nothing that you have not already edited.")
        return redirect(draft.soul)
    messages.success(request, "Nothing has changed yet. Read these changes, and decide on them.")
    return redirect(offered[0].get_group_url())


@never_cache
@soul_page
def done(request: PageRequest, soul: Soul) -> HttpResponse:
    return render_with_token(request, "wizard/done.html", soul)
