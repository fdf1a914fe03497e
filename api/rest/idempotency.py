"""`Idempotency-Key`: a repeated POST gets the stored response of the first, and has no further effect."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from identity import scope, transactions
from identity.models import Token
from serving import request_keys
from serving.models import Receipt
from textlib import digests

HEADER = request_keys.NAME
REPLAYED_HEADERS = {"Idempotent-Replayed": "true"}
RECEIPT_LIFETIME = timedelta(days=7)


class StoredResponse(NamedTuple):
    status: int
    body: Any
    replayed: bool = False


class _Repeated(Exception):
    """A request with the same key committed while this one was preparing."""

    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


def handle_once(
    handler: Callable[..., Response],
    token: Token,
    prepares: bool,
    request: Request,
    *args: Any,
    **kwargs: Any,
) -> Response:
    """Run a view's `handler`, or replay its stored response if the request is a repeat."""

    def act() -> StoredResponse:
        response = handler(request, *args, **kwargs)
        return StoredResponse(response.status_code, response.data)

    request_data = [request.path, request.data]
    status, body, replayed = run_once(token, request.headers[HEADER], request_data, act, prepares=prepares)
    return Response(body, status, headers=REPLAYED_HEADERS if replayed else None)


def run_once(
    token: Token, key: str, request_data: object, act: Callable[[], StoredResponse], *, prepares: bool = False
) -> StoredResponse:
    """Call `act`, or return the stored response if the token has sent this request with this key before.

    With `prepares`, `act` runs outside the receipt's transaction until it calls
    `transactions.begin_deferred`.
    """
    key = request_keys.validate(key)
    fingerprint = digests.hash_text(json.dumps(request_data, sort_keys=True))
    receipt = Receipt.objects.filter(token=token, key=key).first()
    if receipt is None:
        try:
            return _act_with_receipt(token, key, fingerprint, act, prepares)
        except _Repeated as repeated:
            receipt = repeated.receipt
    if receipt.fingerprint != fingerprint:
        raise request_keys.build_reuse_error()
    return StoredResponse(receipt.status, json.loads(receipt.body), replayed=True)


def _act_with_receipt(
    token: Token, key: str, fingerprint: str, act: Callable[[], StoredResponse], prepares: bool
) -> StoredResponse:
    """Commit the receipt with the work, so that a concurrent repeat waits, and an error frees the key."""
    with ExitStack() as stack:

        def begin() -> None:
            stack.enter_context(transaction.atomic())
            receipt, created = Receipt.objects.get_or_create(
                owner_id=token.owner_id, token=token, key=key, defaults={"fingerprint": fingerprint}
            )
            if not created:
                raise _Repeated(receipt)

        with transactions.deferring(begin):
            if not prepares:
                transactions.begin_deferred()
            answer = act()
            transactions.begin_deferred()
        Receipt.objects.filter(token=token, key=key).update(
            status=answer.status, body=json.dumps(answer.body)
        )
    return answer


def clear_expired() -> None:
    with scope.all_owners():
        Receipt.objects.filter(created_at__lt=timezone.now() - RECEIPT_LIFETIME).delete()
