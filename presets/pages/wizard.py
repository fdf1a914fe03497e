"""The wizard's steps. Each saves as it is filled in, and can be reached again by its address."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from identity import goal_view, links, paths, rendering, roles
from identity.errors import Invalid
from identity.models import Soul
from identity.pages.base import PageRequest, posted, refusals_on, soul_page
from identity.pages.tokens import redirect_with_token, render_with_token
from presets import derivation, drafts, prose, seeds, tailoring
from presets.derivation import Signal
from presets.pages.forms import FileForm, PresetForm, PurposeForm, QuestionsForm
from presets.pages.steps import Step, step


@step
def preset(step: Step) -> HttpResponse:
    if "discard" in step.request.POST:
        drafts.discard(step.request.actor, step.draft)
        return step.onward()
    form = PresetForm(posted(step.request), step.catalog, step.draft.answers)
    if form.is_valid():
        step.answer(**form.answers())
        return step.onward()
    return step.render(form)


@step
def purpose(step: Step) -> HttpResponse:
    initial = {**step.draft.answers, **step.draft.answers.get("replies", {})}
    form = PurposeForm(posted(step.request), derivation.questions(step.catalog), initial, "No preference")
    form.fields["name"].required = step.move > 0 or not form.is_bound
    if form.is_valid():
        description = form.cleaned_data["description"]
        step.answer(name=form.cleaned_data["name"], description=description, replies=form.chosen())
        if step.move <= 0:
            return step.onward() if step.move else HttpResponse(status=204)
        with refusals_on(form, "description"):
            seeds.checked_description(description)
            return step.onward()
    return step.render(form)


@step
def reading(step: Step) -> HttpResponse:
    derived = drafts.derivation(step.draft)
    data = posted(step.request)
    form = QuestionsForm(data, derivation.correctable(derived, step.catalog), {})
    clarification = QuestionsForm(data, [derived.clarification] if derived.clarification else [], {})
    if form.is_valid() and clarification.is_valid():
        step.answer(corrections=form.chosen(), replies=clarification.chosen())
        return step.onward()
    said: dict[str, list[Signal]] = {statement.text: [] for statement in derived.statements}
    for signal in derived.signals:
        said.setdefault(signal.said, []).append(signal)
    readings = [(words, signals) for words, signals in said.items() if signals]
    return step.render(form, derived=derived, readings=readings, clarification=clarification)


@step
def voice(step: Step) -> HttpResponse:
    derived = drafts.derivation(step.draft)
    form = QuestionsForm(posted(step.request), derivation.voice_questions(derived, step.catalog), {})
    if form.is_valid():
        step.answer(corrections=form.chosen())
        return step.onward()
    message, reply = prose.sample_exchange(derived, step.catalog)
    return step.render(form, derived=derived, message=message, reply=reply)


@step
def files(step: Step) -> HttpResponse:
    request, draft = step.request, step.draft
    derived, contents = drafts.derivation(draft), drafts.contents(draft)
    listed = sorted(contents, key=lambda path: roles.ALL.index(roles.of(path)))
    path = request.GET["file"] if request.GET.get("file") in contents else listed[0]
    resolver = links.Resolver(contents)

    def address(path: str | None) -> str:
        return f"{step.url('files')}?{urlencode({'file': path})}" if path else ""

    form = FileForm(posted(request), initial={"content": contents[path]})
    if form.is_valid():
        with refusals_on(form):
            if "content" in request.POST:
                drafts.edit(request.actor, draft, path, form.cleaned_data["content"])
            return _finish(step) if step.move > 0 else _act(step, path, address(path))
    return step.render(
        form,
        derived=derived,
        files=[(paths.shown(p, derived.self_space), address(p), p in draft.edits, p == path) for p in listed],
        path=paths.shown(path, derived.self_space),
        address=address(path),
        role=roles.of(path),
        edited=path in draft.edits,
        editing="edit" in request.GET or bool(form.errors and "content" in request.POST),
        html=rendering.render(contents[path], lambda target: address(resolver.resolve(target))),
        route=tailoring.route(),
        tailoring=tailoring.of(draft),
    )


def _act(step: Step, path: str, address: str) -> HttpResponse:
    """Carry out one of the preview's buttons. With none pressed, this was a save while typing."""
    actor, draft = step.request.actor, step.draft
    match step.request.POST.get("action"):
        case None:
            return step.onward() if step.move else HttpResponse(status=204)
        case "reset":
            drafts.edit(actor, draft, path, None)
        case "tailor":
            tailoring.start(actor, draft)
        case "untailor":
            tailoring.drop(actor, draft)
    return redirect(address)


def _finish(step: Step) -> HttpResponse:
    request, draft = step.request, step.draft
    try:
        goal_view.parse(drafts.contents(draft)[paths.GOALS])
    except Invalid as error:
        raise Invalid(f"The goals cannot be stored as you edited them. {error.message}") from error
    if draft.soul is None:
        soul, secret = drafts.create_soul(request.actor, draft)
        return redirect_with_token(secret, "wizard-done", soul)
    if drafts.reseed_soul(request.actor, draft, draft.soul):
        messages.success(request, "Nothing has changed yet. Decide on each of these proposals.")
    else:
        messages.success(request, "Your answers change nothing that you have not already edited.")
    return redirect("review", draft.soul.slug)


@never_cache
@soul_page
def done(request: PageRequest, soul: Soul) -> HttpResponse:
    return render_with_token(request, "wizard/done.html", soul)
