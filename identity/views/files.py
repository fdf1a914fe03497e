"""Reading a soul's files and their history."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from identity.actors import Actor
from identity.files import files, paths, rendering, roles, titles
from identity.files.roles import Load
from identity.models import Soul
from identity.proposals import owner_proposals
from identity.views import file_groups
from identity.views.base import PageRequest, paginate, soul_page
from textlib import blocks, diffs

OPENING_PASSAGES = 4


def get_file_url(soul: Soul, path: str, page: str = "file") -> str:
    return reverse(page, args=[soul.slug, paths.get_display_path(path, soul.self_space)])


def render_markdown(actor: Actor, soul: Soul, content: str) -> SafeString:
    """Render Markdown as HTML, with wiki links pointing to the soul's files."""
    resolver = files.build_link_resolver(actor, soul)

    def address_of(target: str) -> str | None:
        path = resolver.resolve(target)
        return get_file_url(soul, path) if path else None

    return rendering.render(content, address_of)


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    in_use = list(files.list_in_use(request.actor, soul))
    aside = list(files.list_out_of_use(request.actor, soul).order_by("key"))
    known = {file.key for file in (*in_use, *aside)}
    identity = next((file for file in in_use if file.role is roles.IDENTITY), None)
    context = {
        "soul": soul,
        "identity": identity,
        "opening": _read_opening(identity.content) if identity else "",
        "groups": file_groups.build_groups(soul.name, in_use),
        "aside": file_groups.Group("Not in use", aside),
        "unwritten": [
            role.pattern
            for role in roles.ALL
            if role.is_one_file
            and role.load == Load.WHOLE
            and role.pattern not in known
            and paths.get_served_path(role.pattern, soul.self_space)
        ],
    }
    return render(request, "files/list.html", context)


def _read_opening(content: str) -> str:
    """Return a file's first passages as plain text, without its headings."""
    passages = [block.text for block in blocks.read(content) if not block.level]
    return rendering.to_plain_text("\n\n".join(passages[:OPENING_PASSAGES]))


@soul_page
def detail(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    file = files.get_for_owner(request.actor, soul, path)
    context = {
        "soul": soul,
        "file": file,
        "html": render_markdown(request.actor, soul, file.content),
        "backlinks": files.list_backlinks(request.actor, soul, file),
        "needs_moderator": owner_proposals.needs_proposal(soul, file),
        "hidden": paths.get_served_path(file.path, soul.self_space) is None,
    }
    return render(request, "files/detail.html", context)


@soul_page
def history(request: PageRequest, soul: Soul, path: str, number: int | None = None) -> HttpResponse:
    file = files.get_for_owner(request.actor, soul, path)
    revision = files.get_revision(file, file.revision if number is None else number)
    before = files.get_revision(file, revision.number - 1).content if revision.number > 1 else ""
    context = {
        "soul": soul,
        "file": file,
        "revision": revision,
        "diff": diffs.diff(before, revision.content),
        "page": paginate(request, file.revisions.defer("content").order_by("-number"), 20),
    }
    return render(request, "files/history.html", context)


@require_POST
@soul_page
def restore(request: PageRequest, soul: Soul, number: int, path: str) -> HttpResponse:
    file = files.restore(request.actor, soul, path, number)
    messages.success(request, f"The text of revision {number} is back, as revision {file.revision}.")
    return redirect(get_file_url(soul, file.path))


@require_POST
@soul_page
def archive(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    return redirect(get_file_url(soul, files.archive(request.actor, soul, path).path))


@require_POST
@soul_page
def protect(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    file = files.protect(request.actor, soul, path, locked=request.POST.get("locked") == "yes")
    right = "must now ask before it changes" if file.locked else "may now edit"
    messages.success(request, f"{soul.name} {right} “{titles.get_title(file.path)}”.")
    return redirect(get_file_url(soul, file.path))
