"""Creating, renaming, copying and archiving souls."""

import secrets
from collections.abc import Mapping
from itertools import count
from typing import TypeVar

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify

from identity import drift, limits, scope
from identity.actors import Actor
from identity.errors import NotFound
from identity.files import files, paths, revisions
from identity.models import Goal, Owned, Revision, Soul
from identity.transactions import Verb, lock_soul, record

Row = TypeVar("Row", bound=Owned)


def list_souls(actor: Actor) -> QuerySet[Soul]:
    actor.require_person()
    return Soul.objects.filter(owner=actor.user, importing=False).order_by("name", "pk")


def get(actor: Actor, slug: str) -> Soul:
    if soul := list_souls(actor).filter(slug=slug).first():
        soul.owner = actor.user
        return soul
    raise NotFound("There is no such soul.")


def get_by_slug(slug: str) -> Soul:
    """Get any owner's soul without an access check, for the command line."""
    with scope.all_owners():
        souls = Soul.objects.select_related("owner").filter(importing=False)
        soul = souls.filter(slug=slug).first() if slug.isprintable() else None
    if soul:
        return soul
    raise NotFound(
        f"There is no soul {slug!r}. Use its short name, which is in its page's address, after /souls/."
    )


def validate_name(name: str) -> str:
    return limits.validate_line(name, "A soul's name", limits.MAX_NAME_CHARS)


@transaction.atomic
def create(
    actor: Actor, name: str, contents: Mapping[str, str], *, self_space: bool = True, importing: bool = False
) -> Soul:
    """Create a soul for the actor, with `contents` as its files by path.

    A soul that is `importing` is not listed or served until `finish_import`.
    """
    soul = _insert(actor, name, self_space=self_space, evolution=Soul.Evolution.ADAPTIVE, importing=importing)
    with lock_soul(soul):
        record(actor, soul, Verb.SOUL_CREATED)
        for path, content in {paths.GOALS: "", **contents}.items():
            files.store(actor, soul, revisions.get_or_build_file(soul, path), content)
        drift.create_first_baseline(soul)
    return soul


def _insert(actor: Actor, name: str, **settings: object) -> Soul:
    actor.require_person()
    soul = Soul(owner=actor.user, name=validate_name(name), **settings)
    if soul.importing:
        # Use a temporary slug, so that an interrupted import does not block the real one.
        soul.slug = f"importing-{secrets.token_hex(16)}"
        soul.save()
    else:
        _save_with_free_slug(soul)
    return soul


def finish_import(actor: Actor, soul: Soul) -> None:
    actor.require_owner(soul)
    with lock_soul(soul):
        soul.importing = False
        _save_with_free_slug(soul)


def _save_with_free_slug(soul: Soul) -> None:
    stem = slugify(soul.name)[:40].strip("-_") or "soul"
    with scope.all_owners():
        taken = set(Soul.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
        while True:
            candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            soul.slug = next(slug for slug in candidates if slug not in taken)
            try:
                with transaction.atomic():
                    return soul.save()
            except IntegrityError:
                if not Soul.objects.filter(slug=soul.slug).exists():
                    raise
                taken.add(soul.slug)


def rename(actor: Actor, soul: Soul, name: str) -> None:
    """Change the name. The slug stays, and so does the text of the files."""
    actor.require_owner_or_admin(soul)
    with lock_soul(soul, even_if_archived=True):
        soul.name = validate_name(name)
        soul.save(update_fields=["name"])
        record(actor, soul, Verb.SOUL_RENAMED, soul.name)


def set_archived(actor: Actor, soul: Soul, archived: bool) -> None:
    """Archive or restore a soul. An archived soul keeps its data, and its tokens are refused."""
    actor.require_owner_or_admin(soul)
    with lock_soul(soul, even_if_archived=True):
        if archived != bool(soul.archived_at):
            soul.archived_at = timezone.now() if archived else None
            soul.save(update_fields=["archived_at"])
            record(actor, soul, Verb.SOUL_ARCHIVED if archived else Verb.SOUL_RESTORED)


def copy(actor: Actor, soul: Soul, name: str) -> Soul:
    """Copy a soul's files, history, baselines, goals and policy, without its tokens or proposals."""
    actor.require_owner(soul)
    with lock_soul(soul, even_if_archived=True):
        settings = ("self_space", "evolution", "policy", "first_meeting")
        copied_soul = _insert(actor, name, **{setting: getattr(soul, setting) for setting in settings})
        Goal.objects.bulk_create(_clone(goal, soul=copied_soul) for goal in soul.goals.all())
        clones: dict[int, Revision] = {}
        for file in soul.files.all():
            history = list(file.revisions.order_by("number"))
            head, reviewed = file.head_id, file.reviewed_id
            _clone(file, soul=copied_soul, head=None, reviewed=None).save()
            clones |= {revision.pk: _clone(revision, file=file) for revision in history}
            file.revisions.bulk_create(history)
            file.head, file.reviewed = clones.get(head or 0), clones.get(reviewed or 0)
            file.save()
        drift.copy_baselines(soul, copied_soul, clones)
        record(actor, copied_soul, Verb.SOUL_COPIED, soul.name)
    return copied_soul


def _clone(row: Row, **changes: object) -> Row:
    row.pk, row._state.adding = None, True
    for name, value in changes.items():
        setattr(row, name, value)
    return row
