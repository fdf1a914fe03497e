"""Changing a file by one passage, so that the agent need not send the rest of it again."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from identity import scope
from identity.actors import Actor
from identity.errors import Invalid, Stale
from identity.files import files, revisions
from identity.models import Proposal, SelfFile, Soul
from identity.proposals import proposals
from identity.transactions import changing
from textlib.syntax import LIST_ITEM


@dataclass(frozen=True)
class Edit:
    """A whole new text, or a passage and what replaces it, or a passage to add at the end."""

    content: str | None = None
    replace: str | None = None
    replacement: str | None = None
    append: str | None = None

    def __post_init__(self) -> None:
        if sum(way is not None for way in (self.content, self.replace, self.append)) != 1:
            raise Invalid("Give exactly one of `content` (the whole text), `replace` and `append`.")
        if (self.replace is None) != (self.replacement is None):
            raise Invalid("`replace` and `with` go together. To remove a passage, give an empty `with`.")
        if self.content is None and not (self.replace or self.append):
            raise Invalid("A passage cannot be empty.")

    def applied_to(self, text: str) -> str:
        if self.content is not None:
            return self.content
        if self.replace is not None:
            return _replaced(text, self.replace, self.replacement or "")
        return _appended(text, self.append or "")


def _line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _ended_like(text: str, passage: str) -> str:
    """An agent does not see line ends, so its passage takes the file's."""
    return re.sub(r"\r?\n", _line_end(text), passage)


def _replaced(text: str, old: str, new: str) -> str:
    old = old if old in text else _ended_like(text, old)
    if (start := text.find(old)) < 0:
        raise Invalid(
            "The passage to replace is not in the file. Read the file again, and copy the passage exactly.",
            code="no_such_passage",
        )
    if text.find(old, start + 1) >= 0:
        raise Invalid(
            "The passage to replace is in the file more than once. Include more of the text around it.",
            code="ambiguous_passage",
        )
    return text[:start] + _ended_like(text, new) + text[start + len(old) :]


def _appended(text: str, passage: str) -> str:
    """As a paragraph of its own, unless it goes on with a list."""
    end = _line_end(text)
    if text and not text.endswith("\n"):
        text += end
    last = text.removesuffix("\n").rpartition("\n")[2]
    goes_on = LIST_ITEM.match(last) and LIST_ITEM.match(passage)
    gap = end if last.strip() and not goes_on and not passage.startswith(("\n", "\r\n")) else ""
    return text + gap + _ended_like(text, passage) + ("" if passage.endswith("\n") else end)


def propose(
    actor: Actor,
    soul: Soul,
    path: str,
    edit: Edit,
    base_revision: int | None,
    reason: str,
    observations: Collection[int] = (),
) -> Proposal:
    actor.require_writer(soul)
    # No lock is needed: if the file changes in between, the proposal is merged like any other.
    with scope.owner(soul.owner_id):
        content, base_revision = resolve(actor, soul, path, edit, base_revision)
        return proposals.propose(actor, soul, path, content, base_revision, reason, observations)


def revise(
    actor: Actor,
    soul: Soul,
    proposal_id: int,
    edit: Edit,
    base_revision: int | None,
    reason: str = "",
    observations: Collection[int] = (),
) -> Proposal:
    """`edit` takes the place of the earlier change, so a passage goes into the file and not the proposal."""
    actor.require_writer(soul)
    with scope.owner(soul.owner_id):
        proposal = proposals.get(actor, soul, proposal_id)
        if not proposal.is_text:
            raise Invalid("This proposal is the owner's act, and has no text to revise.")
        content, base_revision = resolve(actor, soul, proposal.path, edit, base_revision)
        if base_revision is None and edit.content is not None and proposal.base:
            base_revision = proposal.base.number
        return proposals.revise(actor, soul, proposal_id, content, base_revision, reason, observations)


def write(actor: Actor, soul: Soul, path: str, edit: Edit, base_revision: int | None) -> SelfFile:
    actor.require_writer(soul)
    with changing(soul):
        if not actor.is_person:
            revisions.require_writable(soul, revisions.file_at(soul, path))
        return files.write(actor, soul, path, *resolve(actor, soul, path, edit, base_revision))


def resolve(
    actor: Actor, soul: Soul, path: str, edit: Edit, base_revision: int | None
) -> tuple[str, int | None]:
    """The new text and the revision that it changes.

    A passage overwrites nothing that its sender has not seen, so it goes into the file as it is now.
    """
    if edit.content is not None:
        return edit.content, base_revision
    file = revisions.file_at(soul, path)
    if not actor.is_person:
        # First, or the refusal would tell what a hidden file holds.
        revisions.require_proposable(soul, file)
    if base_revision is not None and not 0 < base_revision <= (file.live_revision or 0):
        files.require_current(file, base_revision)
    try:
        return edit.applied_to(file.live_content), file.live_revision
    except Invalid as error:
        if base_revision in (None, file.live_revision):
            raise
        raise Stale(f"The file has changed since revision {base_revision}. {error.message}") from error
