"""Handle a person's edit of a file or a proposal that has changed since they opened it."""

from identity import scope
from identity.actors import Actor
from identity.errors import Stale
from identity.files import files, merging, revisions
from identity.models import Proposal, SelfFile, Soul
from identity.proposals import conflicts, owner_proposals
from identity.transactions import lock_soul
from textlib import diffs, digests

MERGED_NOTE = "merged with a change made meanwhile"
"""The note of a revision that contains text which its author has not read."""


class EditConflict(Stale):
    def __init__(self, text: str) -> None:
        super().__init__("This file was changed in the same place while you were editing it.")
        self.text = text
        """The edit, with each other change that does not conflict with it."""


def save(
    actor: Actor, soul: Soul, path: str, content: str, base_revision: int | None, reason: str = ""
) -> SelfFile:
    """Save from the owner's editor. Unlike `files.write`, merge an edit of an earlier revision."""
    actor.require_owner(soul)
    with lock_soul(soul):
        file = revisions.get_or_build_file(soul, path)
        if base_revision == file.live_revision:
            return files.write(actor, soul, path, content, base_revision, reason)
        text, clean = rebase(file, content, base_revision)
        if not clean:
            raise EditConflict(text)
        if text != file.content:
            owner_proposals.propose_text_if_needed(
                actor, soul, file, text, reason.strip() or files.OWNERS_REASON
            )
            files.store(actor, soul, file, text, note=MERGED_NOTE, reviews=False)
    return file


def rebase(file: SelfFile, content: str, base_revision: int | None) -> diffs.Merge:
    """Merge `content`, which is an edit of `base_revision`, into the file's current text."""
    base = (
        file.revisions.filter(number=base_revision).first() if file.live_revision and base_revision else None
    )
    if base is None:
        return diffs.Merge(content, clean=base_revision == file.live_revision)
    if base.content == file.content:
        return diffs.Merge(content, clean=True)
    return merging.merge_file(file.path, base.content, content, file.content)


def find_reviewed_text(proposal: Proposal, seal: str) -> str | None:
    """Rebuild the text that a review page showed, from the page's fingerprint `seal`.

    Return None if `seal` is not one of this proposal's. `lifecycle.make_seal` gives the format.
    """
    revision, _, rest = seal.partition("-")
    version, _, digest = rest.partition("-")
    if not (proposal.is_text and all(part.isdecimal() and len(part) < 10 for part in (revision, version))):
        return None
    with scope.on_behalf_of(proposal.owner_id):
        shown = proposal.earlier_texts.order_by("pk")[int(version) :].first() or proposal
        file = revisions.get_or_build_file(proposal.soul, proposal.path)
        file_revision = file.revisions.filter(number=revision).first() if file.pk else None
        text = conflicts.suggest(shown.base, shown.content, file_revision)
    return text if digests.hash_text(text) == digest else None
