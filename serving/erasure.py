"""Erasing a memory together with its copies in the answers that are kept for `Idempotency-Key`."""

import json
from typing import Any

from identity.actors import Actor
from identity.models import Soul
from memory import erasure
from serving.models import Receipt

# A short text also turns up inside others by chance, so only a longer one is looked for as a quotation.
_QUOTABLE_CHARS = 12
# SQLite limits the length of a LIKE pattern.
_LOOKUP_CHARS = 200


def erase(actor: Actor, soul: Soul, memory_id: int) -> None:
    """The receipts stay, so that a late repeat of a request cannot store the memory again."""
    with erasure.erasing(actor, soul, memory_id) as erased:
        receipts = Receipt.objects.filter(token__soul=soul)
        for text in erased.texts | erased.names:
            for receipt in receipts.filter(body__contains=json.dumps(text[:_LOOKUP_CHARS])[1:-1]):
                receipt.body = json.dumps(_without(erased, json.loads(receipt.body)))
                receipt.save(update_fields=["body"])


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
        if len(text) >= _QUOTABLE_CHARS:
            value = value.replace(text, "")
    return value
