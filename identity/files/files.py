"""Reading and changing self-files.

Where the soul's policy needs a moderator, the owner's change is stored as a proposal and raises `Proposed`.
"""

from datetime import datetime

from django.db.models import Q, QuerySet

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Conflict, Invalid, NotFound, Stale
from identity.files import change_sets, goals_file, paths, revisions, roles, wiki_links
from identity.files.revisions import Action
from identity.models import Proposal, Revision, SelfFile, Soul, Step
from identity.models.souls import STATED_EVOLUTION
from identity.proposals import owner_proposals, policies
from identity.transactions import Verb, lock_soul, record
from textlib import frontmatter

Act = Proposal.Act
OWNERS_REASON = "The owner wrote this."
SERVED_WITHOUT_SELF_SPACE = ~Q(key__startswith="self/") | Q(key__in=paths.ALTERNATE_PATHS)


def list_in_use(actor: Actor, soul: Soul) -> QuerySet[SelfFile]:
    """List the files in use: not archived, and not hidden because self space is off."""
    actor.require_reader(soul)
    files = revisions.list_all_files(soul).filter(archived_at=None)
    return files if soul.self_space else files.filter(SERVED_WITHOUT_SELF_SPACE)


def list_out_of_use(actor: Actor, soul: Soul) -> QuerySet[SelfFile]:
    """List the files that are stored but not served."""
    actor.require_owner(soul)
    return revisions.list_all_files(soul).exclude(pk__in=list_in_use(actor, soul).values("pk"))


def read(actor: Actor, soul: Soul, path: str) -> SelfFile:
    """Return the file that is served at `path`."""
    actor.require_reader(soul)
    file = revisions.get_or_build_file(soul, path)
    served = paths.get_served_path(file.path, soul.self_space)
    if served is None:
        raise NotFound("Self space is off, so files under self/ are out of use.", code="self_space_off")
    if paths.make_key(served) != paths.make_key(path):
        raise NotFound(f"With self space {'on' if soul.self_space else 'off'}, this file is at {served}.")
    if not file.live_revision:
        raise NotFound(f"There is no file at {served}. List the files to see their paths.")
    return file


def get_for_owner(actor: Actor, soul: Soul, path: str) -> SelfFile:
    """Return the file at `path` for its owner, who also sees archived and hidden files."""
    actor.require_owner(soul)
    file = revisions.get_or_build_file(soul, path)
    if file.pk is None:
        raise NotFound(f"There is no file at {path}.")
    return file


def build_link_resolver(actor: Actor, soul: Soul) -> wiki_links.Resolver:
    return wiki_links.Resolver(list_in_use(actor, soul).values_list("path", flat=True))


def list_backlinks(actor: Actor, soul: Soul, file: SelfFile) -> list[SelfFile]:
    """List the files in use that link to `file`."""
    targets = build_link_resolver(actor, soul)
    linking = (
        list_in_use(actor, soul)
        .filter(head__content__contains="[[")
        .exclude(pk=file.pk)
        .select_related("head")
    )
    return [other for other in linking.order_by("key") if targets.points_at(other.content, file.path)]


def get_revision(file: SelfFile, number: int) -> Revision:
    if found := file.revisions.filter(number=number).first():
        return found
    raise NotFound(f"{file.path} has no revision {number}.")


def write(
    actor: Actor, soul: Soul, path: str, content: str, base_revision: int | None, reason: str = ""
) -> SelfFile:
    """Save `content` over `base_revision`, which is None for a new file. `reason` is for a moderator."""
    actor.require_writer(soul)
    with lock_soul(soul):
        file = revisions.get_or_build_file(soul, path)
        if not actor.is_person:
            revisions.require_writable(soul, file)
            content = mask_secrets(soul, file, limits.validate_file(content))
        require_current(file, base_revision)
        if content != file.content or not file.live_revision:
            owner_proposals.propose_text_if_needed(
                actor, soul, file, content, reason.strip() or OWNERS_REASON
            )
            store(actor, soul, file, content)
    return file


def mask_secrets(soul: Soul, file: SelfFile, content: str) -> str:
    """Mask the secrets in an agent's text. Not for a protected file, whose text a person reviews first."""
    if file.pk is None:
        masking.require_no_secret(file.path.rpartition("/")[2].removesuffix(".md"), "This file's name")
    return content if file.protected else masking.mask(soul, content, replacing=file.content)


def store(
    actor: Actor,
    soul: Soul,
    file: SelfFile,
    content: str,
    action: Revision.Action | None = None,
    note: str = "",
    *,
    reviews: bool = True,
    approved: Proposal | None = None,
    at: datetime | None = None,
) -> Revision:
    """Append a revision, and update the goals or the evolution setting from their files.

    Call inside `lock_soul`.
    """
    if file.role is roles.GOALS:
        content = goals_file.update_goals(soul, content, may_remove=actor.is_person)
    elif file.role is roles.DERIVATION:
        stated = STATED_EVOLUTION.search(frontmatter.parse(content).head)
        if stated:
            soul.evolution = stated[2]
            soul.save(update_fields=["evolution"])
    return revisions.append(
        actor, soul, file, content, action, note=note, reviews=reviews, approved=approved, at=at
    )


def require_current(file: SelfFile, base_revision: int | None) -> None:
    if base_revision == file.live_revision:
        return
    if file.live_revision is None:
        raise Stale("There is no file at this path now. To create one, give no base revision.")
    raise Stale(f"This file is at revision {file.revision}. Read it again, and make your change to that.")


def restore(actor: Actor, soul: Soul, path: str, number: int) -> SelfFile:
    """Restore an earlier text as a new revision. An archived file returns to use."""
    actor.require_owner(soul)
    with lock_soul(soul):
        file = get_for_owner(actor, soul, path)
        content = get_revision(file, number).content
        owner_proposals.propose_text_if_needed(
            actor, soul, file, content, f"The owner wants revision {number} back."
        )
        store(actor, soul, file, content, Action.RESTORED, f"from revision {number}")
    return file


def rename(actor: Actor, soul: Soul, path: str, new_path: str) -> SelfFile:
    actor.require_owner(soul)
    with lock_soul(soul):
        file = _get_movable(actor, soul, path)
        target = revisions.get_or_build_file(soul, new_path)
        if target.pk not in (None, file.pk):
            state = "An archived file" if target.archived_at else "A file"
            raise Conflict(f"{state} is already at {target.path}. Choose another path.")
        old_path, new_path = file.path, roles.canonicalize(new_path)
        _require_may_move(soul, file, new_path)
        if new_path != old_path:
            _propose_if_needed(actor, soul, file, Act.RENAME, change_sets.build_step(file, path=new_path))
            file.path, file.key, file.soul = new_path, target.key, target.soul
            note = f"from {old_path}"
            revisions.append(actor, soul, file, file.content, Action.RENAMED, note=note, reviews=False)
    return file


def _require_may_move(soul: Soul, file: SelfFile, new_path: str) -> None:
    if paths.is_shared(file.path) and not paths.is_shared(new_path):
        raise Invalid("Your other souls would lose this file. Copy its text, then archive it.")
    if paths.is_shared(new_path) and file.unreviewed:
        raise Conflict("Review the agent's changes before you share this file with your other souls.")
    if paths.is_private(file.path) and owner_proposals.needs_proposal(soul, file, new_path):
        raise Invalid(
            "A moderator must approve this, and may not read your private files. "
            "Copy what they may read into a new file instead."
        )


def archive(actor: Actor, soul: Soul, path: str) -> SelfFile:
    actor.require_owner(soul)
    with lock_soul(soul):
        file = _get_movable(actor, soul, path)
        _propose_if_needed(actor, soul, file, Act.ARCHIVE, change_sets.build_step(file, archived=True))
        revisions.append(actor, soul, file, file.content, Action.ARCHIVED, reviews=False)
    return file


def _propose_if_needed(actor: Actor, soul: Soul, file: SelfFile, act: Proposal.Act, step: Step) -> None:
    if policies.list_guarded_paths(file, step.path):
        change_set = change_sets.ChangeSet(act, [step], file.path)
        owner_proposals.propose_change_set_if_needed(
            actor, soul, change_set, f"The owner wants to {act} this file."
        )


def _get_movable(actor: Actor, soul: Soul, path: str) -> SelfFile:
    file = get_for_owner(actor, soul, path)
    if file.role is roles.GOALS:
        raise Invalid("This file shows the goals, so it stays where it is.")
    if file.archived_at:
        raise Conflict(f"{file.path} is archived. Restore it first.")
    return file


def protect(actor: Actor, soul: Soul, path: str, *, locked: bool) -> SelfFile:
    """Remove or restore the agent's right to write a file."""
    actor.require_owner(soul)
    with lock_soul(soul):
        file = get_for_owner(actor, soul, path)
        if not locked and file.role.protects:
            raise Invalid(f"{file.path} is always protected, because of its path.")
        if not locked:
            unlocked = change_sets.build_step(file, archived=bool(file.archived_at), locked=False)
            _propose_if_needed(actor, soul, file, Act.UNPROTECT, unlocked)
        set_lock(actor, soul, file, locked)
    return file


def set_lock(
    actor: Actor, soul: Soul, file: SelfFile, locked: bool, approved: Proposal | None = None
) -> None:
    """Lock or unlock a file, inside `lock_soul`. Unlocking needs the same approval as changing the text."""
    if file.locked == locked:
        return
    if not locked:
        policies.require_approved(actor, soul, [file.path], approved)
    file.locked = locked
    file.save(update_fields=["locked"])
    record(
        actor, soul, Verb.FILE_PROTECTED if locked else Verb.FILE_UNPROTECTED, file.path, proposal=approved
    )
