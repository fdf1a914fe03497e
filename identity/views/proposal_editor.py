"""The editor on the review page: what was typed in it, and what it holds when the page is shown."""

from dataclasses import dataclass, replace

from django.http import QueryDict

from identity.actors import Actor
from identity.errors import Refusal
from identity.files import merging, revisions, stale_edits
from identity.models import Proposal
from identity.proposals import review_details
from identity.views.base import with_line_endings_of
from textlib import diffs


@dataclass(frozen=True)
class Editor:
    content: str
    may_edit: bool = False
    may_revise: bool = False
    base_revision: int | None = None
    conflict: diffs.Diff | None = None
    """What changed while the person was typing, if some of it could not be merged."""


def read_edit(actor: Actor, proposal: Proposal, posted: QueryDict) -> str | None:
    """The editor's text, if it was changed or its own button was pressed."""
    pressed = posted.get("decision") in ("edit", "revise")
    if not pressed and "content" not in posted:
        return None
    typed = _unify_line_ends(posted.get("content", ""))
    if "base_revision" in posted and proposal.owner_id == actor.user.pk:
        opened: str | None = _open_revision(proposal).content
    else:
        opened = stale_edits.find_sealed_text(proposal, posted.get("seal", ""))
    if not pressed and opened is not None and typed == _unify_line_ends(opened):
        return None
    return with_line_endings_of(opened or proposal.content, typed)


def _unify_line_ends(text: str) -> str:
    """As a textarea does."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def fill(actor: Actor, review: review_details.Review, edit: str | None, posted: QueryDict) -> Editor:
    """The page gets a fresh seal, so an edit must take in whatever has changed since the last one."""
    proposal = review.proposal
    editable = proposal.is_text and proposal.is_open and review.turn.may_edit and not review.abridged
    own = proposal.is_text and proposal.by_person and proposal.owner_id == actor.user.pk
    stuck = proposal.is_open and not editable
    editor = _open_revision(proposal) if own and stuck else Editor(review.after, may_edit=editable)
    if edit is None:
        return editor
    base, saved = None, editor.content
    if editor.may_edit:
        base = stale_edits.find_sealed_text(proposal, posted.get("seal", ""))
    elif editor.may_revise and editor.base_revision:
        file, number = revisions.file_at(proposal.soul, proposal.path), posted.get("base_revision", "")
        number = number or posted.get("seal", "").partition("-")[0]
        then = (
            file.revisions.filter(number=number).first() if number.isdecimal() and len(number) < 10 else None
        )
        base, saved = then.content if then else None, file.content
    if base is None or base == saved:
        return replace(editor, content=edit)
    try:
        merged = merging.merge_file(proposal.path, base, edit, saved)
    except Refusal:
        # The edit of the goals is not yet a list of goals.
        merged = merging.merge_text(base, edit, saved)
    return replace(editor, content=merged.text, conflict=None if merged.clean else diffs.diff(base, saved))


def _open_revision(proposal: Proposal) -> Editor:
    """Where the owner's own text has no other way to be changed, that text over the file as it is now."""
    file = revisions.file_at(proposal.soul, proposal.path) if proposal.is_text else None
    if file is None or not file.live_revision:
        return Editor(proposal.content, may_revise=True)
    base = proposal.base.content if proposal.base else ""
    merged = merging.merge_text(base, proposal.content, file.content) if proposal.base else None
    text = merged.text if merged else proposal.content
    return Editor(text, may_revise=True, base_revision=file.live_revision)
