"""Creating, editing and renaming a file."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity.errors import Conflict
from identity.files import files, paths, revisions, stale_edits, titles
from identity.models import Soul
from identity.proposals import owner_proposals
from identity.views.base import (
    Form,
    PageRequest,
    TextField,
    get_post_data,
    match_line_endings,
    render_form,
    show_refusals_on,
    soul_page,
)
from identity.views.files import get_file_url, render_markdown
from textlib import diffs


class Place(NamedTuple):
    """A kind of file that the "new file" page offers, with the folder that it goes in."""

    always: bool
    label: str
    folder: str
    about: str
    opening: str = ""


PLACES = {
    "core": Place(True, "Part of who it is", "core/", "Its character, its past, or a habit it has learned."),
    "head": Place(
        True, "Part of all your souls", "shared/core/", "Each of them reads it.", "---\nload: head\n---\n"
    ),
    "index": Place(True, "A guide to its other files", "index/", "What to open when. The agent may edit it."),
    "playbook": Place(False, "A procedure", "playbook/", "Steps for one kind of task."),
    "note": Place(False, "A note about itself", "self/memory/", "Name it like “Short answers work best”."),
    "journal": Place(False, "A journal entry", "self/journal/", "A rough thought. It stays private."),
    "shared": Place(False, "A reference for all your souls", "shared/core/", "Each of them can open it."),
    "other": Place(False, "Something else", "", "Name it with its folder, like “recipes/bread”."),
}


class PlaceForm(Form):
    place = forms.ChoiceField(choices=[(key, place.label) for key, place in PLACES.items()])
    name = forms.CharField(help_text="A few words that say what is in it, like “Weekly review”.")

    def path(self) -> str:
        name: str = self.cleaned_data["name"]
        if not name.lower().endswith(".md"):
            name += ".md"
        return PLACES[self.cleaned_data["place"]].folder + name


@soul_page
def place(request: PageRequest, soul: Soul) -> HttpResponse:
    form = PlaceForm(get_post_data(request), initial={"place": "playbook"})
    if form.is_valid():
        with show_refusals_on(form, "name"):
            file = revisions.get_or_build_file(soul, form.path())
            if file.live_revision:
                raise Conflict(f"“{titles.get_title(file.path)}” exists already. Choose another name.")
            return redirect(
                f"{get_file_url(soul, file.path, 'file-edit')}?place={form.cleaned_data['place']}"
            )
    places = {
        key: place
        for key, place in PLACES.items()
        if paths.get_served_path(place.folder, soul.self_space) is not None
    }
    return render_form(request, "files/place.html", form, soul=soul, places=places)


class EditorForm(Form):
    content = TextField(label="Text", required=False, rows=26, css="source")
    base_revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    reason = forms.CharField(label="Why", required=False, help_text="The moderator reads this.")


@soul_page
def edit(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    file = revisions.get_or_build_file(soul, path)
    place = PLACES.get(request.GET.get("place", ""))
    opening = place.opening if place else ""
    start = file.content if file.live_revision else opening
    form = EditorForm(get_post_data(request), initial={"content": start, "base_revision": file.live_revision})
    context: dict[str, Any] = {
        "soul": soul,
        "file": file,
        "needs_moderator": owner_proposals.needs_proposal(soul, file),
    }
    if form.is_valid():
        typed = match_line_endings(file.content, form.cleaned_data["content"])
        base_revision, reason = form.cleaned_data["base_revision"], form.cleaned_data["reason"]
        with show_refusals_on(form, "content"):
            try:
                saved = stale_edits.save(request.actor, soul, path, typed, base_revision, reason)
            except stale_edits.EditConflict as conflict:
                return _render_conflict(request, soul, path, conflict.text, reason)
            merged = "" if base_revision == file.live_revision else f", {stale_edits.MERGED_NOTE}"
            messages.success(request, f"Saved as revision {saved.revision}{merged}.")
            return redirect(get_file_url(soul, file.path))
    context["html"] = render_markdown(request.actor, soul, form["content"].value() or "")
    return render_form(request, "files/edit.html", form, **context)


def _render_conflict(request: PageRequest, soul: Soul, path: str, typed: str, reason: str) -> HttpResponse:
    """Show the editor again on the newer revision, with the typed text and what saving it would replace."""
    file = revisions.get_or_build_file(soul, path)
    context = {
        "soul": soul,
        "file": file,
        "form": EditorForm(initial={"content": typed, "base_revision": file.live_revision, "reason": reason}),
        "needs_moderator": owner_proposals.needs_proposal(soul, file),
        "html": render_markdown(request.actor, soul, typed),
        "conflict": diffs.diff(file.content, typed),
    }
    return render(request, "files/edit.html", context, status=409)


@require_POST
@soul_page
def preview(request: PageRequest, soul: Soul) -> HttpResponse:
    return HttpResponse(
        render_markdown(request.actor, soul, request.POST.get("content", "").replace("\r\n", "\n"))
    )


class RenameForm(Form):
    path = forms.CharField(
        label="New path",
        help_text="The part after the last / is its name. The folder decides when the agent reads it, "
        "who may change it, and whether it is private.",
    )


@soul_page
def rename(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    file = files.get_for_owner(request.actor, soul, path)
    form = RenameForm(
        get_post_data(request), initial={"path": paths.get_display_path(file.path, soul.self_space)}
    )
    if form.is_valid():
        with show_refusals_on(form, "path"):
            moved = files.rename(request.actor, soul, path, form.cleaned_data["path"])
            messages.success(
                request, f"Renamed to “{titles.get_title(moved.path)}”. Its history came with it."
            )
            return redirect(get_file_url(soul, moved.path))
    backlinks = files.list_backlinks(request.actor, soul, file)
    return render_form(request, "files/rename.html", form, soul=soul, file=file, backlinks=backlinks)
