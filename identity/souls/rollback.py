"""Returning a whole soul to an earlier moment, by new revisions. Memories and sessions stay as they are."""

from collections.abc import Iterator
from datetime import datetime

from django.db import transaction
from django.db.models import Min, OuterRef, Q, Subquery
from django.utils import timezone

from identity.actors import Actor
from identity.errors import Invalid, Stale
from identity.files import apply as acts
from identity.files import change_sets, goals_file, paths, revisions, roles
from identity.models import AuditEntry, Proposal, Revision, SelfFile, Soul, Step
from identity.souls import history
from identity.transactions import Verb, changing

ARCHIVED = Revision.Action.ARCHIVED


def preview(actor: Actor, soul: Soul, moment: datetime, *, shared: bool = False) -> change_sets.Plan:
    """What `apply` would do. The shared layer is left alone unless `shared` is true."""
    actor.require_owner(soul)
    moment = _checked(soul, moment)
    locks = _locks_at(soul, moment)
    changed = revisions.files_of(soul).filter(Q(head__created_at__gt=moment) | Q(pk__in=locks))
    then = {head.file_id: head for head in history.heads_at(soul, moment).filter(file__in=changed)}
    pairs = [(file, then.get(file.pk)) for file in changed.select_related("head").order_by("key")]
    if not shared:
        pairs = [(f, old) for f, old in pairs if f.soul_id and not (old and paths.is_shared(old.path))]
    in_use = {f.pk: old for f, old in pairs if old and old.action != ARCHIVED and _was_here(soul, f, old)}
    steps = list(_steps(soul, [file for file, _ in pairs], in_use, locks))
    return change_sets.Plan(Proposal.Act.ROLLBACK, steps, self_space=_switch_to(soul, moment), moment=moment)


def apply(actor: Actor, soul: Soul, moment: datetime, seal: str, *, shared: bool = False) -> None:
    """Do what the preview under `seal` showed, or raise `Proposed`. A rollback to just before undoes it."""
    actor.require_owner(soul)
    with changing(soul):
        plan = preview(actor, soul, moment, shared=shared)
        if plan.seal != seal:
            raise Stale(f"{soul.name} changed while you were reading. Nothing was applied; look once more.")
        if plan.is_empty:
            raise Invalid(f"{soul.name} is already as it was then.", code="no_change")
        acts.request(
            actor, soul, plan, f"The owner wants the soul as it was on {acts.in_words(soul, moment)}."
        )


def before_last(actor: Actor, soul: Soul) -> datetime | None:
    """The moment that undoes the soul's latest rollback."""
    actor.require_owner(soul)
    last = soul.audit_entries.filter(verb=Verb.ROLLED_BACK).order_by("pk").last()
    return last.created_at if last else None


def _checked(soul: Soul, moment: datetime) -> datetime:
    """`moment`, or the end of the soul's creation if it falls within that."""
    if moment > timezone.now():
        raise Invalid("That moment has not come yet. Choose an earlier one.")
    # A copy's history is older than the copy.
    first: datetime = Revision.objects.filter(file__soul=soul).aggregate(at=Min("created_at"))["at"]
    if moment < min(first, soul.created_at).replace(second=0, microsecond=0):
        raise Invalid(f"{soul.name} began on {acts.in_words(soul, first)}. Choose a later moment.")
    founded = soul.baselines.filter(affirmed_by="").aggregate(at=Min("created_at"))["at"]
    return max(moment, first, founded or first)


def _switch_to(soul: Soul, moment: datetime) -> bool | None:
    later = soul.audit_entries.filter(verb=Verb.SELF_SPACE, created_at__gt=moment).order_by("pk").first()
    was_on = later.subject == "off" if later else soul.self_space
    return None if was_on == soul.self_space else was_on


def _locks_at(soul: Soul, moment: datetime) -> dict[int, bool]:
    """By file, the protection of those whose protection has been changed since."""
    there = Revision.objects.filter(
        file__in=revisions.files_of(soul), path=OuterRef("subject"), created_at__lte=OuterRef("created_at")
    )
    entries = soul.audit_entries.filter(
        verb__in=[Verb.FILE_PROTECTED, Verb.FILE_UNPROTECTED], created_at__gt=moment
    ).annotate(file=Subquery(there.order_by("-pk").values("file")[:1]))
    # Newest first, so that each file is left with what its first change took away.
    rows = entries.exclude(file=None).order_by("-pk").values_list("file", "verb")
    return {file: verb == Verb.FILE_UNPROTECTED for file, verb in rows}


def _was_here(soul: Soul, file: SelfFile, old: Revision) -> bool:
    """False for a shared file that was then another soul's own."""
    if file.soul_id or paths.is_shared(old.path):
        return True
    move = file.revisions.filter(number__gt=old.number, path__istartswith="shared/").earliest("number")
    entries = AuditEntry.objects.filter(
        owner_id=soul.owner_id, verb__startswith="file.", subject=move.path, created_at__gte=move.created_at
    )
    return entries.order_by("pk").values_list("soul", flat=True).first() == soul.pk


def _steps(
    soul: Soul, changed: list[SelfFile], in_use: dict[int, Revision], locks: dict[int, bool]
) -> Iterator[Step]:
    wanted = {paths.key(old.path) for old in in_use.values()}
    for file in changed:
        if old := in_use.get(file.pk):
            content = _goals(soul, old.content) if file.role is roles.GOALS else old.content
            locked = None if locks.get(file.pk, file.locked) == file.locked else not file.locked
            if (old.path, content, locked) != (file.path, file.content, None) or file.archived_at:
                text = None if content == file.content else content
                yield change_sets.step(file, path=old.path, content=text, locked=locked)
        elif file.key in wanted:
            yield change_sets.step(file, path=_aside(soul, file), archived=True)
        elif not file.archived_at and file.role is not roles.GOALS:
            yield change_sets.step(file, archived=True)


def _goals(soul: Soul, view: str) -> str:
    """The view that these goals would really give: it lists only the latest of those that are done."""
    with transaction.atomic():
        view = goals_file.absorb(soul, view, may_remove=True)
        transaction.set_rollback(True)
    return view


def _aside(soul: Soul, file: SelfFile) -> str:
    """A free path in the same layer, for a later file that stands where an earlier one returns."""
    layer = next((top for top in ("owner/", "shared/") if file.key.startswith(top)), "")
    stem = f"{layer}set-aside/{paths.stem(file.path)[:12].strip('. ')}-{file.pk}"
    while revisions.file_at(soul, f"{stem}.md").pk:
        stem += "+"
    return f"{stem}.md"
