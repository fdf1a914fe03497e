"""`Idempotency-Key`: a repeated POST gets the first one's answer, and does nothing again."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from identity import limits, scope
from identity.errors import Conflict
from identity.models import Token
from serving.models import Receipt

HEADER = "Idempotency-Key"
KEPT = timedelta(days=7)


def once(
    handler: Callable[..., Response], token: Token, request: Request, *args: Any, **kwargs: Any
) -> Response:
    key = limits.checked_line(request.headers[HEADER], f"An {HEADER}", Receipt.KEY_CHARS)
    fingerprint = hashlib.sha256(
        json.dumps([request.path, request.data], sort_keys=True).encode()
    ).hexdigest()
    # The receipt commits with the work, so a twin request waits on its key and then finds the answer,
    # and a refusal rolls both back and leaves the key free.
    with transaction.atomic():
        receipt, created = Receipt.objects.get_or_create(
            owner_id=token.owner_id, token=token, key=key, defaults={"fingerprint": fingerprint}
        )
        if created:
            response = handler(request, *args, **kwargs)
            receipt.status, receipt.body = response.status_code, json.dumps(response.data)
            receipt.save(update_fields=["status", "body"])
            return response
    if receipt.fingerprint != fingerprint:
        raise Conflict(
            f"This {HEADER} was used for another request. Send a new key.", code="idempotency_key_reused"
        )
    return Response(json.loads(receipt.body), receipt.status, headers={"Idempotent-Replayed": "true"})


def clear_expired() -> None:
    with scope.all_owners():
        Receipt.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
