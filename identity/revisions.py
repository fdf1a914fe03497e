"""The one door through which a self-file changes, and the guard at that door.

Callers hold `changing(soul)` and have checked that the actor may act on the soul.
"""

import uuid
from collections import Counter
from datetime import datetime

from django.conf import settings
from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from identity import decisions, frontmatter, limits, paths, policies, roles
from identity.actors import Actor
from identity.changes import Verb, record
from identity.errors import Forbidden
from identity.models import Proposal, Revision, SelfFile, Soul
from identity.roles import Load, Right

Action = Revision.Action
DESCRIPTION_CHARS = 200


def files_of(soul: Soul) -> QuerySet[SelfFile]:
    """The soul's own files and the shared layer, archived and hidden ones included."""
    return SelfFile.objects.filter(Q(soul=soul) | Q(soul=None, owner_id=soul.owner_id))


def file_at(soul: Soul, path: str) -> SelfFile:
    """The file at `path` in any state, or an unsaved one with no revision."""
    path = roles.canonical(path)
    key = paths.key(path)
    layer = None if paths.is_shared(path) else soul
    file = SelfFile.objects.filter(owner_id=soul.owner_id, soul=layer, key=key).select_related("head").first()
    return file or SelfFile(owner_id=soul.owner_id, soul=layer, path=path, key=key)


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
    """Give `file` a new revision. `reviews` is false where a person acts without reading the whole file.

    `unreviewed` is for an agent's words that a person only carries in, as an import does. `approved` is the
    proposal that the actor is giving its last approval.
    """
    limits.checked_text(content, "A self-file", limits.FILE_BYTES, required=False)
    document = frontmatter.parse(content)
    action = action or (Action.EDITED if file.live_revision else Action.CREATED)
    reviewed = actor.is_person and not unreviewed and (reviews or not file.unreviewed)
    if action == Action.CREATED:
        file.reviewed = None
    unreviewed_chars = 0 if reviewed else _new_chars(file.reviewed_content, content)
    if not actor.is_person:
        require_writable(soul, file)
        _require_harmless(soul, file, document, unreviewed_chars)
    elif touched := policies.guarded(file):
        policies.require_approved(actor, soul, touched, approved)

    file.revision += 1
    file.archived_at = timezone.now() if action == Action.ARCHIVED else None
    file.load = file.role.load_with(document.load)
    file.description = description_of(document)
    file.chars, file.unreviewed_chars = len(content), unreviewed_chars
    if file.pk is None:
        file.save()
    file.head = revision = Revision.objects.create(
        owner_id=file.owner_id,
        file=file,
        number=file.revision,
        path=file.path,
        content=content,
        action=action,
        note=note,
        author=str(actor),
        by_agent=not actor.is_person,
        created_at=at or timezone.now(),
    )
    if reviewed:
        file.reviewed = revision
    file.save()

    record(actor, soul, Verb(f"file.{action}"), file.path, proposal=approved)
    decisions.close_overtaken(actor, file)
    if file.soul_id is None:
        Soul.objects.update(stamp=uuid.uuid4())
    return revision


def require_writable(soul: Soul, file: SelfFile) -> None:
    """Refuse a file that the agent may not write by itself."""
    require_proposable(soul, file)
    path = paths.shown(file.path, soul.self_space)
    if file.protected:
        raise Forbidden(f"{path} is protected. Send a proposal, and a person will decide.", code="protected")
    if file.role.right == Right.EDIT and not file.live_revision:
        raise Forbidden(f"A new map needs approval. Send a proposal for {path}.", code="protected")


def require_proposable(soul: Soul, file: SelfFile) -> None:
    if file.role.right == Right.READ:
        raise Forbidden(f"{file.path} is a record that only the owner can change.", code="protected")
    if paths.served(file.path, soul.self_space) is None:
        message = f"Self space is off, so {file.path} is out of use. Only the owner can switch it on."
        raise Forbidden(message, code="self_space_off")


def _require_harmless(
    soul: Soul, file: SelfFile, document: frontmatter.Document, unreviewed_chars: int
) -> None:
    if document.load != frontmatter.parse(file.content if file.live_revision else "").load:
        raise Forbidden(
            "Changing `load` changes the bootstrap. Send a proposal instead.", code="needs_proposal"
        )
    already = file.unreviewed_chars if file.live_revision else 0
    if file.role.load_with(document.load) != Load.WHOLE or unreviewed_chars <= already:
        return
    loaded = SelfFile.objects.filter(soul=soul, load=Load.WHOLE, archived_at=None)
    total = loaded.aggregate(chars=Sum("unreviewed_chars", default=0))["chars"] - already + unreviewed_chars
    if total > (limit := settings.SOULKEEP_UNREVIEWED_LIMIT):
        raise Forbidden(
            f"This would put {total:,} unreviewed characters in the bootstrap, and the limit is {limit:,}. "
            f"Send a proposal for {paths.shown(file.path, soul.self_space)}, or ask the owner to review.",
            code="needs_proposal",
        )


def _new_chars(reviewed: str, content: str) -> int:
    """The length of the lines that `content` has and `reviewed` lacks."""
    extra = Counter(content.splitlines(keepends=True)) - Counter(reviewed.splitlines(keepends=True))
    return sum(len(line) * count for line, count in extra.items())


def description_of(document: frontmatter.Document) -> str:
    """One line for a pointer: the frontmatter's description, else the file's first line."""
    text = document.fields.get("description") or document.body.strip().partition("\n")[0].lstrip("# ")
    # YAML escapes can spell characters that the file itself may not hold.
    line = " ".join(limits.UNSTORABLE.sub(" ", text).split())
    return line if len(line) <= DESCRIPTION_CHARS else line[: DESCRIPTION_CHARS - 1] + "…"
