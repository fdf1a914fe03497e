"""Erasing a memory or a session with its copies in unprompted work, the chat's steps and receipts."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from identity import masking
from identity.actors import Actor
from identity.models import Soul
from memory import erasure, sessions
from memory.relationship.forgetting import QUOTABLE_CHARS
from serving import secrets
from serving.chat import erasure as chat
from serving.models import Receipt, Turn
from serving.unprompted import erasure as unprompted
from serving.working_memory import inbox


def erase(actor: Actor, soul: Soul, memory_id: int) -> erasure.Erased:
    """The receipts stay, so that a late repeat of a request cannot store the memory again."""
    with erasure.erasing(actor, soul, memory_id) as erased:
        _clear_quotations(soul, erased, unprompted.forget(soul, erased.texts, short_too=True))
        secrets.delete_unused(soul, masking.tags(erased.texts))
    return erased


def erase_session(actor: Actor, soul: Soul, session_id: int) -> erasure.Erased:
    session = sessions.get(actor, soul, session_id)
    said = set(session.messages.values_list("text", flat=True))
    turns = Turn.objects.filter(session=session)
    turn_ids = set(map(str, turns.values_list("pk", flat=True)))
    with erasure.erasing_session(actor, soul, session_id) as erased:
        # By id, since an answer may hold a summary that a later one replaced.
        _rewrite(soul, '"precis": ', partial(_blanked, {str(session_id)}, ("summary", "precis", "handoff")))
        _rewrite(soul, '"query": ', partial(_blanked, turn_ids, ("query", "context")))
        _clear_quotations(soul, erased, unprompted.forget(soul, erased.texts | said))
        secrets.delete_unused(soul, masking.tags(erased.texts | said))
    return erased


def _clear_quotations(soul: Soul, erased: erasure.Erased, derived: set[str]) -> None:
    """`derived` are texts that were made from what is erased, and that have been copied in their turn."""
    erased = replace(erased, texts=erased.texts | derived)
    chat.forget(soul, erased.texts)
    if derived:
        # A bootstrap has them quoted and cut, where no search for the whole text would find them.
        _rewrite(soul, '"prompt": ', _without_inbox)
    for text in erased.texts | erased.names:
        _rewrite(soul, json.dumps(text[: chat.LOOKUP_CHARS])[1:-1], partial(_without, erased))


def _rewrite(soul: Soul, holding: str, change: Callable[[Any], Any]) -> None:
    for receipt in Receipt.objects.filter(token__soul=soul, body__contains=holding):
        if (body := json.dumps(change(json.loads(receipt.body)))) != receipt.body:
            receipt.body = body
            receipt.save(update_fields=["body"])


def _without_inbox(answer: Any) -> Any:
    if isinstance(answer, dict) and "prompt" in answer:
        return answer | {"prompt": inbox.taken_out_of(answer["prompt"])}
    return answer


def _blanked(ids: set[str], fields: tuple[str, ...], answer: Any) -> Any:
    if isinstance(answer, dict) and answer.get("id") in ids:
        return answer | {name: "" for name in fields if name in answer}
    return answer


def _without(erased: erasure.Erased, value: Any, field: str = "") -> Any:
    if isinstance(value, list):
        return [_without(erased, item, field) for item in value]
    if isinstance(value, dict):
        if "source" in value and value.get("text") in erased.texts:
            value = value | {"source": ""}
        return {name: _without(erased, item, name) for name, item in value.items()}
    if not isinstance(value, str):
        return value
    if (field == "text" and value in erased.texts) or (field == "name" and value in erased.names):
        return ""
    for text in sorted(erased.texts, key=len, reverse=True):
        if len(text) >= QUOTABLE_CHARS:
            value = value.replace(text, "")
    return value
