"""The text editor on the review page: read what was typed, and decide what it shows next."""

from dataclasses import dataclass, replace

from django.http import QueryDict

from identity.actors import Actor
from identity.errors import Refusal
from identity.files import merging, revisions, stale_edits
from identity.models import Proposal
from identity.proposals import review_details
from identity.views.base import match_line_endings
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
    """Return the editor's text if it was changed or the editor's button was pressed, or else None."""
    pressed = posted.get("decision") in ("edit", "revise")
    if not pressed and "content" not in posted:
        return None
    typed = _unify_line_ends(posted.get("content", ""))
    if "base_revision" in posted and proposal.owner_id == actor.user.pk:
        opened: str | None = _build_revising_editor(proposal).content
    else:
        opened = stale_edits.find_reviewed_text(proposal, posted.get("seal", ""))
    if not pressed and opened is not None and typed == _unify_line_ends(opened):
        return None
    return match_line_endings(opened or proposal.content, typed)


def _unify_line_ends(text: str) -> str:
    """Normalize line endings as a textarea does."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def build_editor(actor: Actor, review: review_details.Review, edit: str | None, posted: QueryDict) -> Editor:
    """Build the editor. The page gets a new seal, so the edit is merged with any change since the old one."""
    proposal = review.proposal
    editable = proposal.is_text and proposal.is_open and review.turn.may_edit and not review.abridged
    own = proposal.is_text and proposal.by_person and proposal.owner_id == actor.user.pk
    stuck = proposal.is_open and not editable
    editor = _build_revising_editor(proposal) if own and stuck else Editor(review.after, may_edit=editable)
    if edit is None:
        return editor
    base, saved = None, editor.content
    if editor.may_edit:
        base = stale_edits.find_reviewed_text(proposal, posted.get("seal", ""))
    elif editor.may_revise and editor.base_revision:
        file, number = (
            revisions.get_or_build_file(proposal.soul, proposal.path),
            posted.get("base_revision", ""),
        )
        number = number or posted.get("seal", "").partition("-")[0]
        is_number = number.isdecimal() and len(number) < 10
        revision = file.revisions.filter(number=number).first() if is_number else None
        base = revision.content if revision else None
        saved = file.content
    if base is None or base == saved:
        return replace(editor, content=edit)
    try:
        merged = merging.merge_file(proposal.path, base, edit, saved)
    except Refusal:
        # An edited goals file may not parse as goals, so merge it as plain text.
        merged = merging.merge_text(base, edit, saved)
    return replace(editor, content=merged.text, conflict=None if merged.clean else diffs.diff(base, saved))


def _build_revising_editor(proposal: Proposal) -> Editor:
    """Build the editor for revising the owner's own proposal, merged with the file's current text."""
    file = revisions.get_or_build_file(proposal.soul, proposal.path) if proposal.is_text else None
    if file is None or not file.live_revision:
        return Editor(proposal.content, may_revise=True)
    base = proposal.base.content if proposal.base else ""
    merged = merging.merge_text(base, proposal.content, file.content) if proposal.base else None
    text = merged.text if merged else proposal.content
    return Editor(text, may_revise=True, base_revision=file.live_revision)
