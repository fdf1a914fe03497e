"""Change a file by replacing or appending one passage, so that the agent need not send the whole text."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from identity import scope
from identity.actors import Actor
from identity.errors import Invalid, Stale
from identity.files import files, revisions
from identity.models import Proposal, SelfFile, Soul
from identity.proposals import proposals
from identity.transactions import lock_soul
from textlib.markdown import LIST_ITEM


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
            return _replace_passage(text, self.replace, self.replacement or "")
        return _append_passage(text, self.append or "")


def _detect_line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _match_line_ends(text: str, passage: str) -> str:
    """Give `passage` the line endings of `text`, because an agent cannot see line endings."""
    return re.sub(r"\r?\n", _detect_line_end(text), passage)


def _replace_passage(text: str, old: str, new: str) -> str:
    old = old if old in text else _match_line_ends(text, old)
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
    return text[:start] + _match_line_ends(text, new) + text[start + len(old) :]


def _append_passage(text: str, passage: str) -> str:
    """Append `passage` as a new paragraph, unless it continues a list."""
    end = _detect_line_end(text)
    if text and not text.endswith("\n"):
        text += end
    last = text.removesuffix("\n").rpartition("\n")[2]
    continues_list = LIST_ITEM.match(last) and LIST_ITEM.match(passage)
    gap = end if last.strip() and not continues_list and not passage.startswith(("\n", "\r\n")) else ""
    return text + gap + _match_line_ends(text, passage) + ("" if passage.endswith("\n") else end)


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
    """Revise a proposal. `edit` replaces the earlier change, so it applies to the file's text."""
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
    with lock_soul(soul):
        if not actor.is_person:
            revisions.require_writable(soul, revisions.get_or_build_file(soul, path))
        return files.write(actor, soul, path, *resolve(actor, soul, path, edit, base_revision))


def resolve(
    actor: Actor, soul: Soul, path: str, edit: Edit, base_revision: int | None
) -> tuple[str, int | None]:
    """Return the new text and its base revision.

    A passage edit overwrites nothing that its sender has not seen, so it applies to the current revision.
    """
    if edit.content is not None:
        return edit.content, base_revision
    file = revisions.get_or_build_file(soul, path)
    if not actor.is_person:
        # Checked first, so that an error about the passage cannot reveal a hidden file's text.
        revisions.require_proposable(soul, file)
    if base_revision is not None and not 0 < base_revision <= (file.live_revision or 0):
        files.require_current(file, base_revision)
    try:
        return edit.applied_to(file.live_content), file.live_revision
    except Invalid as error:
        if base_revision in (None, file.live_revision):
            raise
        raise Stale(f"The file has changed since revision {base_revision}. {error.message}") from error
