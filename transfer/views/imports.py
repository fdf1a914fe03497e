"""The Import page: upload files, preview the import, then create a soul or merge into one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.cache import never_cache

from identity import limits
from identity.accounts import tokens
from identity.errors import Invalid, Refusal
from identity.files import paths, roles
from identity.models import Goal, Soul
from identity.souls import souls
from identity.views.base import Form, PageRequest, get_post_data, render_form, show_refusals_on
from identity.views.tokens import redirect_with_token
from transfer.history import history_imports
from transfer.importers import applying, excerpts, planning, recovery, uploads
from transfer.importers.applying import Outcome
from transfer.importers.choices import LEFT_OUT, Choices
from transfer.importers.plans import Plan, make_printable
from transfer.views.file_fields import MultipleFileField
from transfer.views.history import history

PREVIEW_CHARS = 2_000_000


class UploadForm(Form):
    upload = MultipleFileField(
        label="A zip, or the files themselves",
        help_text="Up to 200 MiB. Zip a folder to keep its subfolders, or if it has more than 500 files.",
        allow_empty_file=True,
    )


class NameForm(Form):
    name = forms.CharField(
        max_length=limits.MAX_NAME_CHARS, help_text="What Soulkeep calls it. Its files stay word for word."
    )


@never_cache
def start(request: PageRequest, slug: str = "") -> HttpResponse:
    soul = souls.get(request.actor, slug) if slug else None
    if key := request.GET.get("upload"):
        return _preview(request, soul, key)
    form = UploadForm(get_post_data(request), request.FILES or None)
    if form.is_valid():
        with show_refusals_on(form, "upload"):
            files = form.cleaned_data["upload"]
            if history_imports.holds_history(request.actor, files):
                if soul is None:
                    raise Invalid(
                        "These are past conversations. Create a soul first, and then import them under "
                        "its Connections › Import and export."
                    )
                return redirect(history_imports.upload(request.actor, soul, files))
            key = uploads.store(request.actor, files)
            return redirect(f"{request.path}?upload={key}")
    return render_form(
        request, "imports/upload.html", form, soul=soul, notices=recovery.describe_all(request.actor)
    )


def _preview(request: PageRequest, soul: Soul | None, key: str) -> HttpResponse:
    choices = Choices(
        leave_out=frozenset(request.POST.getlist("leave_out")),
        include=frozenset(request.POST.getlist("include")),
        leave_out_goals=frozenset(request.POST.getlist("leave_out_goal")),
        include_goals=frozenset(request.POST.getlist("include_goal")),
        include_template_text="include_template_text" in request.POST,
    )
    try:
        if "cancel" in request.POST:
            uploads.discard(request.actor, key)
            return redirect(request.path)
        tree = uploads.read(request.actor, key)
        root = request.GET.get("root", "")
        plan = planning.build_plan(tree, root=root, is_new=soul is None, choices=choices)
        data = None if "update" in request.POST else get_post_data(request)
        form = Form(data) if soul else NameForm(data, initial={"name": request.POST.get("name", plan.name)})
        if form.is_valid():
            with show_refusals_on(form), uploads.claim(request.actor, key):
                planning.require_content(plan)
                if soul:
                    return _merge(request, plan, soul)
                return _create(request, plan, form.cleaned_data["name"])
        outcome = applying.preview(request.actor, plan, soul)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        # The upload may be fine with other choices.
        return redirect(request.path if choices == Choices() else request.get_full_path())
    return render_form(
        request,
        "imports/preview.html",
        form,
        soul=soul,
        outcome=outcome,
        choices=choices,
        persona=_list_persona_files(outcome),
        **_build_file_rows(outcome),
        goals=_build_goal_rows(plan),
        template_text=[
            (make_printable(source), [excerpts.shorten(text) for text in texts])
            for source, texts in plan.template_text.items()
        ],
    )


class FileRow(NamedTuple):
    path: str
    destinations: list[str]
    reason: str
    excerpt: str
    encoding: str


def _build_file_rows(outcome: Outcome) -> dict[str, list[Any]]:
    """Group the preview's files. A ticked file stays in its group, so that it can be unticked."""
    plan, texts = outcome.plan, excerpts.collect(outcome.plan)
    imported, skipped, groups = [], [], defaultdict(list)
    for source in sorted([*outcome.imported, *outcome.skipped]):
        reason, encoding = outcome.skipped.get(source, ""), plan.encodings.get(source, "")
        row = FileRow(
            make_printable(source), outcome.imported.get(source, []), reason, texts.get(source, ""), encoding
        )
        if source in plan.set_aside:
            groups[plan.set_aside[source]].append(row)
        elif row.destinations or reason == LEFT_OUT:
            imported.append(row)
        else:
            skipped.append(row)
    set_aside = [(make_printable(why.folder), why.reason, rows) for why, rows in groups.items()]
    return {"imported": imported, "set_aside": set_aside, "skipped": skipped}


def _build_goal_rows(plan: Plan) -> list[tuple[str, str, bool]]:
    """Return each goal's title, its status or reason for being skipped, and whether it is a placeholder."""
    about = {goal.title: Goal.Status(goal.status).label for goal in plan.goals} | plan.skipped_goals
    return [(title, line, title in plan.placeholder_goals) for title, line in about.items()]


def _list_persona_files(outcome: Outcome) -> Iterator[tuple[str, str, int]]:
    """Yield each always-loaded file in bootstrap order: path, text shown, and characters not shown."""
    loaded = [
        file for file in outcome.plan.files.values() if roles.get_role(file.path).load == roles.Load.WHOLE
    ]
    loaded.sort(key=lambda file: roles.ALL.index(roles.get_role(file.path)))
    room = PREVIEW_CHARS
    for file in loaded:
        shown = file.text[:room]
        room -= len(shown)
        yield paths.get_display_path(file.path, outcome.self_space), shown, len(file.text) - len(shown)


def _create(request: PageRequest, plan: Plan, name: str) -> HttpResponse:
    soul, _ = applying.create(request.actor, plan, name)
    return redirect_with_token(
        tokens.issue(request.actor, soul, tokens.FIRST_TOKEN_NAME), "wizard-done", soul
    )


def _merge(request: PageRequest, plan: Plan, soul: Soul) -> HttpResponse:
    outcome = applying.merge(request.actor, plan, soul)
    proposed, notes = len(outcome.proposed), len(outcome.notes)
    messages.success(
        request,
        f"Imported {notes:,} memor{pluralize(notes, 'y,ies')}, "
        f"and made {proposed} proposal{pluralize(proposed)}.",
    )
    return redirect("proposals") if proposed else redirect(soul)


urlpatterns = [
    path("import/", start, name="import"),
    path("import/<slug:slug>/", start, name="import"),
    path("import/<slug:slug>/history/", history, name="history"),
]
