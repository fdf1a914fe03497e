"""Show, restore and delete the text that was masked because it looked like a secret."""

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


class MaskedTable(NamedTuple):
    model: type[Model]
    label: str
    fields: tuple[str, ...]
    soul: str = "soul"


# Every field that stores the output of `masking.mask`. The goals file is rebuilt from the goals.
TABLES = (
    MaskedTable(Memory, "a memory", ("text", "source", "context", "quote", "project")),
    MaskedTable(Goal, "a goal", ("title", "next_step")),
    MaskedTable(SelfFile, "a file", ("head__content",)),
    MaskedTable(Message, "a message", ("text",), "session__soul"),
    MaskedTable(Session, "a conversation", ("summary", "precis", "handoff", "project", "title")),
    MaskedTable(HiddenText, "hidden words", ("text",), "hiding__soul"),
    MaskedTable(Reminder, "a reminder", ("text",)),
    MaskedTable(Observation, "an observation", ("text",)),
    MaskedTable(Proposal, "a proposal", ("reason", "content")),
    MaskedTable(Comment, "a comment", ("text",), "proposal__soul"),
    MaskedTable(Run, "background work", ("given", "text")),
    MaskedTable(Facet, "a request for a draft", ("request",)),
)


class Occurrence(NamedTuple):
    label: str
    before: str
    after: str


@dataclass(frozen=True)
class SecretDetails:
    secret: Secret
    value: str | None
    """None if it was encrypted under another secret key."""
    places: list[Occurrence]


def list_secrets(actor: Actor, soul: Soul) -> QuerySet[Secret]:
    actor.require_owner(soul)
    return soul.secrets.filter(restored=False).order_by("-pk")


def get_details(actor: Actor, soul: Soul, secrets: Collection[Secret]) -> list[SecretDetails]:
    actor.require_owner(soul)
    places = _find_occurrences(soul, {secret.tag for secret in secrets})
    return [
        SecretDetails(secret, encryption.decrypt(secret.sealed), places[secret.tag]) for secret in secrets
    ]


def restore(actor: Actor, soul: Soul, secret_id: int) -> None:
    """Replace each of a secret's marks with its original text."""
    with lock_soul(soul):
        secret = _get(actor, soul, secret_id)
        value = encryption.decrypt(secret.sealed)
        if value is None:
            raise Conflict("This was encrypted under another secret key. Put that key back to restore it.")
        secret.restored, secret.sealed = True, ""
        secret.save()
        for table in TABLES:
            for pk, texts in list(_find_marked_rows(soul, table, [secret.tag])):
                restored = {name: masking.unmask(text, secret.tag, value) for name, text in texts.items()}
                _save_unmasked(actor, soul, table, pk, restored)
        record(actor, soul, Verb.SECRET_RESTORED, soul.name)


def delete(actor: Actor, soul: Soul, secret_id: int) -> None:
    """Delete a secret's encrypted text. Its marks stay, and cannot be restored."""
    _get(actor, soul, secret_id).delete()


def delete_unused(soul: Soul, tags: set[str]) -> None:
    """Delete the secrets with these tags whose last mark has been erased."""
    soul.secrets.filter(tag__in=tags - _find_occurrences(soul, tags).keys()).delete()


def _get(actor: Actor, soul: Soul, secret_id: int) -> Secret:
    secret = list_secrets(actor, soul).filter(pk=secret_id).first()
    if secret is None:
        raise NotFound("This has been restored or deleted already.")
    return secret


def _find_marked_rows(
    soul: Soul, table: MaskedTable, tags: Collection[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield the id and the texts by field of each row that has a mark with one of these tags."""
    rows = table.model._base_manager.filter(**{table.soul: soul})
    if table.model is SelfFile:
        rows = rows.exclude(key=paths.GOALS).filter(archived_at=None)
    marked = reduce(or_, (Q(**{f"{name}__contains": "[redacted "}) for name in table.fields))
    for pk, *texts in rows.filter(marked).values_list("pk", *table.fields).iterator():
        if not masking.find_tags(texts).isdisjoint(tags):
            yield pk, dict(zip(table.fields, texts, strict=True))


def _find_occurrences(soul: Soul, tags: Collection[str]) -> dict[str, list[Occurrence]]:
    places: dict[str, list[Occurrence]] = defaultdict(list)
    for table in TABLES if tags else ():
        for _, texts in _find_marked_rows(soul, table, tags):
            for text in texts.values():
                for mark in secret_patterns.REDACTION_MARK.finditer(text):
                    before = text[max(mark.start() - CONTEXT_CHARS, 0) : mark.start()].rpartition("\n")[2]
                    after = text[mark.end() : mark.end() + CONTEXT_CHARS].partition("\n")[0]
                    # A passage repeats its message.
                    if all((before, after) != place[1:] for place in places[mark["tag"]]):
                        places[mark["tag"]].append(Occurrence(table.label, before, after))
    return places


def _save_unmasked(actor: Actor, soul: Soul, table: MaskedTable, pk: int, texts: dict[str, Any]) -> None:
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
