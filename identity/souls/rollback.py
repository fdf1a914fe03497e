"""Roll a soul's files back to an earlier time, by adding revisions. Memories and sessions do not change."""

from collections.abc import Iterator
from datetime import datetime

from django.db import transaction
from django.db.models import Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from identity.actors import Actor
from identity.errors import Invalid, Stale
from identity.files import change_sets, goals_file, paths, revisions, roles
from identity.files.apply import apply_or_propose, format_time
from identity.models import AuditEntry, Proposal, Revision, SelfFile, Soul, Step
from identity.transactions import Verb, lock_soul

ARCHIVED = Revision.Action.ARCHIVED


def preview(actor: Actor, soul: Soul, moment: datetime, *, shared: bool = False) -> change_sets.ChangeSet:
    """Return the change set that `apply` would apply. Shared files are left alone unless `shared` is true."""
    actor.require_owner(soul)
    moment = _validate_moment(soul, moment)
    locks = _find_locks_at(soul, moment)
    changed = revisions.list_all_files(soul).filter(Q(head__created_at__gt=moment) | Q(pk__in=locks))
    old_heads = {head.file_id: head for head in _list_heads_at(soul, moment).filter(file__in=changed)}
    pairs = [(file, old_heads.get(file.pk)) for file in changed.select_related("head").order_by("key")]
    if not shared:
        pairs = [
            (file, old) for file, old in pairs if file.soul_id and not (old and paths.is_shared(old.path))
        ]
    in_use = {
        file.pk: old
        for file, old in pairs
        if old and old.action != ARCHIVED and _belonged_to_soul(soul, file, old)
    }
    steps = list(_build_steps(soul, [file for file, _ in pairs], in_use, locks))
    return change_sets.ChangeSet(
        Proposal.Act.ROLLBACK, steps, self_space=_find_self_space_at(soul, moment), moment=moment
    )


def apply(actor: Actor, soul: Soul, moment: datetime, seal: str, *, shared: bool = False) -> None:
    """Apply the previewed rollback, or raise `Proposed`.

    `seal` is the preview's fingerprint. To undo a rollback, roll back to just before it.
    """
    actor.require_owner(soul)
    with lock_soul(soul):
        change_set = preview(actor, soul, moment, shared=shared)
        if change_set.seal != seal:
            raise Stale(f"{soul.name} changed while you were reading. Nothing was applied; look once more.")
        if change_set.is_empty:
            raise Invalid(f"{soul.name} is already as it was then.", code="no_change")
        apply_or_propose(
            actor, soul, change_set, f"The owner wants the soul as it was on {format_time(soul, moment)}."
        )


def find_undo_time(actor: Actor, soul: Soul) -> datetime | None:
    """Return the time to roll back to in order to undo the soul's latest rollback."""
    actor.require_owner(soul)
    last = soul.audit_entries.filter(verb=Verb.ROLLED_BACK).order_by("pk").last()
    return last.created_at if last else None


def _validate_moment(soul: Soul, moment: datetime) -> datetime:
    """Validate `moment`. A time during the soul's creation becomes the time when creation finished."""
    if moment > timezone.now():
        raise Invalid("That moment has not come yet. Choose an earlier one.")
    # A copy's history is older than the copy.
    first: datetime = Revision.objects.filter(file__soul=soul).aggregate(at=Min("created_at"))["at"]
    if moment < min(first, soul.created_at).replace(second=0, microsecond=0):
        raise Invalid(f"{soul.name} began on {format_time(soul, first)}. Choose a later moment.")
    first_baseline_at = soul.baselines.filter(affirmed_by="").aggregate(at=Min("created_at"))["at"]
    return max(moment, first, first_baseline_at or first)


def _find_self_space_at(soul: Soul, moment: datetime) -> bool | None:
    """Return the self-space setting at `moment`, or None if it is the same now."""
    later = soul.audit_entries.filter(verb=Verb.SELF_SPACE, created_at__gt=moment).order_by("pk").first()
    was_on = later.subject == "off" if later else soul.self_space
    return None if was_on == soul.self_space else was_on


def _find_locks_at(soul: Soul, moment: datetime) -> dict[int, bool]:
    """Return, by file id, whether the file was locked at `moment`. Only for locks that changed since."""
    at_path = Revision.objects.filter(
        file__in=revisions.list_all_files(soul),
        path=OuterRef("subject"),
        created_at__lte=OuterRef("created_at"),
    )
    entries = soul.audit_entries.filter(
        verb__in=[Verb.FILE_PROTECTED, Verb.FILE_UNPROTECTED], created_at__gt=moment
    ).annotate(file=Subquery(at_path.order_by("-pk").values("file")[:1]))
    # Newest first, so that each file's earliest change wins: the state before that change is the one wanted.
    rows = entries.exclude(file=None).order_by("-pk").values_list("file", "verb")
    return {file: verb == Verb.FILE_UNPROTECTED for file, verb in rows}


def _belonged_to_soul(soul: Soul, file: SelfFile, old: Revision) -> bool:
    """Return False for a shared file that, at revision `old`, belonged to another soul."""
    if file.soul_id or paths.is_shared(old.path):
        return True
    move = file.revisions.filter(number__gt=old.number, path__istartswith="shared/").earliest("number")
    entries = AuditEntry.objects.filter(
        owner_id=soul.owner_id, verb__startswith="file.", subject=move.path, created_at__gte=move.created_at
    )
    return entries.order_by("pk").values_list("soul", flat=True).first() == soul.pk


def _build_steps(
    soul: Soul, changed: list[SelfFile], in_use: dict[int, Revision], locks: dict[int, bool]
) -> Iterator[Step]:
    wanted = {paths.make_key(old.path) for old in in_use.values()}
    for file in changed:
        if old := in_use.get(file.pk):
            content = _preview_goals(soul, old.content) if file.role is roles.GOALS else old.content
            was_locked = locks.get(file.pk, file.locked)
            locked = None if was_locked == file.locked else was_locked
            if (old.path, content, locked) != (file.path, file.content, None) or file.archived_at:
                text = None if content == file.content else content
                yield change_sets.build_step(file, path=old.path, content=text, locked=locked)
        elif file.key in wanted:
            yield change_sets.build_step(file, path=_find_free_path(soul, file), archived=True)
        elif not file.archived_at and file.role is not roles.GOALS:
            yield change_sets.build_step(file, archived=True)


def _preview_goals(soul: Soul, view: str) -> str:
    """Return the goals file as it would be after saving `view`. It lists only the latest finished goals."""
    with transaction.atomic():
        view = goals_file.update_goals(soul, view, may_remove=True)
        transaction.set_rollback(True)
    return view


def _find_free_path(soul: Soul, file: SelfFile) -> str:
    """Find a free path in the same layer, for a newer file that occupies a restored file's path."""
    layer = next((top for top in ("owner/", "shared/") if file.key.startswith(top)), "")
    stem = f"{layer}set-aside/{paths.get_stem(file.path)[:12].strip('. ')}-{file.pk}"
    while revisions.get_or_build_file(soul, f"{stem}.md").pk:
        stem += "+"
    return f"{stem}.md"


def _list_heads_at(soul: Soul, moment: datetime) -> QuerySet[Revision]:
    """List the latest revision of each file at `moment`, including shared and archived files.

    Revisions are never rewritten, so no snapshot is needed.
    """
    last = Revision.objects.filter(file=OuterRef("pk"), created_at__lte=moment).order_by("-number")
    heads = revisions.list_all_files(soul).annotate(then=Subquery(last.values("pk")[:1]))
    return Revision.objects.filter(pk__in=heads.values("then"))
