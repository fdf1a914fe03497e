"""Append revisions and enforce write permissions. Every change to a self-file goes through this module.

Callers are inside `lock_soul`, and have checked that the actor may act on the soul.
"""

import re
import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from identity import limits
from identity.actors import Actor
from identity.errors import Forbidden
from identity.files import paths, roles
from identity.files.roles import Load, Right
from identity.models import AuditEntry, Proposal, Revision, SelfFile, Soul
from identity.proposals import lifecycle, policies, reversals
from identity.transactions import Verb, build_audit_entry, record
from textlib import frontmatter
from textlib.control_characters import UNSTORABLE
from textlib.syntax import LINE_END

Action = Revision.Action
MAX_DESCRIPTION_CHARS = 200
_REVISED_FIELDS = ["head", "reviewed", "revision", "load", "description", "chars", "unreviewed_chars"]


class NewRevision(NamedTuple):
    """A file's new content. `note` and `unreviewed` are as for `append`."""

    file: SelfFile
    content: str
    note: str = ""
    unreviewed: bool = False


def list_all_files(soul: Soul) -> QuerySet[SelfFile]:
    """List the soul's own and shared files, including archived and hidden ones."""
    return SelfFile.objects.filter(Q(soul=soul) | Q(soul=None, owner_id=soul.owner_id))


def get_or_build_file(soul: Soul, path: str) -> SelfFile:
    """Return the file at `path` in any state, or else an unsaved file with no revision."""
    new = build_file(soul, path)
    stored = SelfFile.objects.filter(owner_id=soul.owner_id, soul=new.soul, key=new.key)
    return stored.select_related("head").first() or new


def build_file(soul: Soul, path: str) -> SelfFile:
    path = roles.canonicalize(path)
    layer = None if paths.is_shared(path) else soul
    return SelfFile(owner_id=soul.owner_id, soul=layer, path=path, key=paths.make_key(path))


def append(
    actor: Actor,
    soul: Soul,
    file: SelfFile,
    content: str,
    action: Revision.Action | None = None,
    *,
    note: str = "",
    reviews: bool = True,
    unreviewed: bool = False,
    approved: Proposal | None = None,
    at: datetime | None = None,
) -> Revision:
    """Give `file` a new revision.

    `reviews` is false if a person acts without reading the whole file. `unreviewed` is true for an agent's
    text that a person only passes on, as in an import. `approved` is the proposal to which the actor is
    giving the final approval.
    """
    text = NewRevision(file, content, note, unreviewed)
    revision = _build_revision(actor, soul, text, action, reviews=reviews, approved=approved)
    revision.created_at = at or revision.created_at
    revision.save()
    file.save()

    record(actor, soul, Verb(f"file.{revision.action}"), file.path, proposal=approved)
    lifecycle.mark_conflicts(actor, file)
    if actor.is_person and file.revision > 1:
        reversals.update(file)
    if file.soul_id is None:
        Soul.objects.update(stamp=uuid.uuid4())
    return revision


def append_initial(actor: Actor, soul: Soul, texts: Sequence[NewRevision]) -> None:
    """Append in bulk to the files of a soul that is being created. No proposal can conflict with them yet."""
    files = SelfFile.objects.bulk_create({text.file.key: text.file for text in texts}.values())
    added = Revision.objects.bulk_create([_build_revision(actor, soul, text) for text in texts])
    # An upsert, since `bulk_update` builds an expression for every value.
    SelfFile.objects.bulk_create(
        files, update_conflicts=True, unique_fields=["id"], update_fields=_REVISED_FIELDS
    )
    AuditEntry.objects.bulk_create(
        build_audit_entry(actor, soul, Verb(f"file.{row.action}"), row.path) for row in added
    )


def _build_revision(
    actor: Actor,
    soul: Soul,
    text: NewRevision,
    action: Revision.Action | None = None,
    *,
    reviews: bool = True,
    approved: Proposal | None = None,
) -> Revision:
    """Check permissions and build the file's new head. The caller saves the revision, and then the file."""
    file, content, note, unreviewed = text
    limits.validate_file(content)
    document = frontmatter.parse(content)
    action = action or (Action.EDITED if file.live_revision else Action.CREATED)
    reviewed = actor.is_person and not unreviewed and (reviews or not file.unreviewed)
    if action == Action.CREATED:
        file.reviewed = None
    unreviewed_chars = 0 if reviewed else _count_new_chars(file.reviewed_content, content)
    if not actor.is_person:
        require_writable(soul, file)
        _require_safe_for_bootstrap(soul, file, document, unreviewed_chars)
    elif touched := policies.list_guarded_paths(file):
        policies.require_approved(actor, soul, touched, approved)

    file.revision += 1
    file.archived_at = timezone.now() if action == Action.ARCHIVED else None
    file.load = file.role.load_with(document.load)
    file.description = extract_description(document)
    file.chars, file.unreviewed_chars = len(content), unreviewed_chars
    if file.pk is None:
        file.save()
    file.head = revision = Revision(
        owner_id=file.owner_id,
        file=file,
        number=file.revision,
        path=file.path,
        content=content,
        action=action,
        note=note,
        author=str(actor),
        by_agent=not actor.is_person,
    )
    if reviewed:
        file.reviewed = revision
    return revision


def require_writable(soul: Soul, file: SelfFile) -> None:
    """Raise unless the agent may write the file without a proposal."""
    require_proposable(soul, file)
    path = paths.get_display_path(file.path, soul.self_space)
    if file.protected:
        raise Forbidden(f"{path} is protected. Send a proposal, and a person will decide.", code="protected")
    if file.role.right == Right.EDIT and not file.live_revision:
        raise Forbidden(f"A new map needs approval. Send a proposal for {path}.", code="protected")


def require_proposable(soul: Soul, file: SelfFile) -> None:
    if file.role.right == Right.READ:
        raise Forbidden(f"{file.path} is a record that only the owner can change.", code="protected")
    if paths.get_served_path(file.path, soul.self_space) is None:
        message = f"Self space is off, so {file.path} is out of use. Only the owner can switch it on."
        raise Forbidden(message, code="self_space_off")


def _require_safe_for_bootstrap(
    soul: Soul, file: SelfFile, document: frontmatter.Document, unreviewed_chars: int
) -> None:
    """Raise if the agent changes `load`, or exceeds the limit on unreviewed text in the bootstrap."""
    if document.load != frontmatter.parse(file.live_content).load:
        raise Forbidden(
            "Changing `load` changes the bootstrap. Send a proposal instead.", code="needs_proposal"
        )
    already = file.unreviewed_chars if file.live_revision else 0
    if file.role.load_with(document.load) != Load.WHOLE or unreviewed_chars <= already:
        return
    loaded = SelfFile.objects.filter(soul=soul, load=Load.WHOLE, archived_at=None)
    total = loaded.aggregate(chars=Sum("unreviewed_chars", default=0))["chars"] - already + unreviewed_chars
    limit = settings.SOULKEEP_UNREVIEWED_LIMIT
    if total > limit:
        path = paths.get_display_path(file.path, soul.self_space)
        raise Forbidden(
            f"This would put {total:,} unreviewed characters in the bootstrap, and the limit is {limit:,}. "
            f"Send a proposal for {path}, or ask the owner to review.",
            code="needs_proposal",
        )


def _count_new_chars(reviewed: str, content: str) -> int:
    """Count the characters of the lines that `content` has and `reviewed` lacks."""
    extra = Counter(content.splitlines(keepends=True)) - Counter(reviewed.splitlines(keepends=True))
    return sum(len(line) * count for line, count in extra.items())


def extract_description(document: frontmatter.Document) -> str:
    """Return a one-line description: the frontmatter's, or else the file's first line."""
    first_line = re.split(LINE_END, document.body.strip(), maxsplit=1)[0]
    text = document.fields.get("description") or first_line.lstrip("# ")
    # YAML escapes can spell characters that the file itself may not hold.
    line = " ".join(UNSTORABLE.sub(" ", text).split())
    return line if len(line) <= MAX_DESCRIPTION_CHARS else line[: MAX_DESCRIPTION_CHARS - 1] + "…"
