"""What was masked on a guess: showing it to the owner, putting it back, and deleting it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Model, Q, QuerySet

from identity import masking
from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.files import paths, revisions
from identity.models import Comment, Goal, Observation, Proposal, Secret, SelfFile, Soul
from identity.souls import goals
from identity.transactions import Verb, lock_soul, record
from inference import encryption
from memory.memories import indexing
from memory.models import Facet, HiddenText, Memory, Message, Reminder, Session
from memory.store_lock import writing
from serving.models import Run
from textlib import secret_patterns

CONTEXT_CHARS = 80


class Table(NamedTuple):
    model: type[Model]
    label: str
    fields: tuple[str, ...]
    soul: str = "soul"


# Every place that `masking.mask` writes to. The goals file follows the goals.
TABLES = (
    Table(Memory, "a memory", ("text", "source", "context", "quote", "project")),
    Table(Goal, "a goal", ("title", "next_step")),
    Table(SelfFile, "a file", ("head__content",)),
    Table(Message, "a message", ("text",), "session__soul"),
    Table(Session, "a session", ("summary", "precis", "handoff", "project")),
    Table(HiddenText, "hidden words", ("text",), "hiding__soul"),
    Table(Reminder, "a reminder", ("text",)),
    Table(Observation, "an observation", ("text",)),
    Table(Proposal, "a proposal", ("reason", "content")),
    Table(Comment, "a comment", ("text",), "proposal__soul"),
    Table(Run, "background work", ("given", "text")),
    Table(Facet, "a request for a draft", ("request",)),
)


class Place(NamedTuple):
    label: str
    before: str
    after: str


@dataclass(frozen=True)
class Shown:
    secret: Secret
    value: str | None
    """None if it was encrypted under another secret key."""
    places: list[Place]


def listing(actor: Actor, soul: Soul) -> QuerySet[Secret]:
    actor.require_owner(soul)
    return soul.secrets.filter(restored=False).order_by("-pk")


def show(actor: Actor, soul: Soul, secrets: Collection[Secret]) -> list[Shown]:
    actor.require_owner(soul)
    places = _find_places(soul, {secret.tag for secret in secrets})
    return [Shown(secret, encryption.unseal(secret.sealed), places[secret.tag]) for secret in secrets]


def restore(actor: Actor, soul: Soul, secret_id: int) -> None:
    """Put the text back wherever its mark stands."""
    with lock_soul(soul):
        secret = _get(actor, soul, secret_id)
        value = encryption.unseal(secret.sealed)
        if value is None:
            raise Conflict("This was encrypted under another secret key. Put that key back to restore it.")
        secret.restored, secret.sealed = True, ""
        secret.save()
        for table in TABLES:
            for pk, texts in list(_holding(soul, table, [secret.tag])):
                restored = {name: masking.unmask(text, secret.tag, value) for name, text in texts.items()}
                _put_back(actor, soul, table, pk, restored)
        record(actor, soul, Verb.SECRET_RESTORED, soul.name)


def delete(actor: Actor, soul: Soul, secret_id: int) -> None:
    """Its marks stay, and can no longer be restored."""
    _get(actor, soul, secret_id).delete()


def delete_unused(soul: Soul, tags: set[str]) -> None:
    """After an erasure: a secret goes with the last text that had its mark."""
    soul.secrets.filter(tag__in=tags - _find_places(soul, tags).keys()).delete()


def _get(actor: Actor, soul: Soul, secret_id: int) -> Secret:
    if secret := listing(actor, soul).filter(pk=secret_id).first():
        return secret
    raise NotFound("This has been restored or deleted already.")


def _holding(soul: Soul, table: Table, tags: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows that have a mark with one of these tags, with their texts by field."""
    rows = table.model._base_manager.filter(**{table.soul: soul})
    if table.model is SelfFile:
        rows = rows.exclude(key=paths.GOALS).filter(archived_at=None)
    marked = reduce(or_, (Q(**{f"{name}__contains": "[redacted "}) for name in table.fields))
    for pk, *texts in rows.filter(marked).values_list("pk", *table.fields).iterator():
        if not masking.find_tags(texts).isdisjoint(tags):
            yield pk, dict(zip(table.fields, texts, strict=True))


def _find_places(soul: Soul, tags: Collection[str]) -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = defaultdict(list)
    for table in TABLES if tags else ():
        for _, texts in _holding(soul, table, tags):
            for text in texts.values():
                for mark in secret_patterns.MARK.finditer(text):
                    before = text[max(mark.start() - CONTEXT_CHARS, 0) : mark.start()].rpartition("\n")[2]
                    after = text[mark.end() : mark.end() + CONTEXT_CHARS].partition("\n")[0]
                    # A passage repeats its message.
                    if all((before, after) != place[1:] for place in places[mark["tag"]]):
                        places[mark["tag"]].append(Place(table.label, before, after))
    return places


def _put_back(actor: Actor, soul: Soul, table: Table, pk: int, texts: dict[str, Any]) -> None:
    if table.model is Memory:
        memory = Memory.with_hidden.get(pk=pk)
        vars(memory).update(texts)
        with writing(soul) as store:
            indexing.save_rewritten(store, soul, memory)
    elif table.model is Goal:
        goals.update(actor, soul, pk, **texts)
    elif table.model is SelfFile:
        file = SelfFile.objects.get(pk=pk)
        revisions.append(
            actor, soul, file, texts["head__content"], note="a masked text restored", reviews=False
        )
    else:
        table.model._default_manager.filter(pk=pk).update(**texts)
