"""`Idempotency-Key`: a repeated POST gets the first one's answer, and does nothing again."""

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
REPLAYED = {"Idempotent-Replayed": "true"}
KEPT = timedelta(days=7)


class Answer(NamedTuple):
    status: int
    body: Any
    replayed: bool = False


class _Repeated(Exception):
    """A twin of this request has committed while it was preparing."""

    def __init__(self, receipt: Receipt) -> None:
        self.receipt = receipt


def once(
    handler: Callable[..., Response],
    token: Token,
    prepares: bool,
    request: Request,
    *args: Any,
    **kwargs: Any,
) -> Response:
    def act() -> Answer:
        response = handler(request, *args, **kwargs)
        return Answer(response.status_code, response.data)

    asked = [request.path, request.data]
    status, body, replayed = first_answer(token, request.headers[HEADER], asked, act, prepares=prepares)
    return Response(body, status, headers=REPLAYED if replayed else None)


def first_answer(
    token: Token, key: str, asked: object, act: Callable[[], Answer], *, prepares: bool = False
) -> Answer:
    """Call `act`, unless the token has asked the same under this key before.

    One that `prepares` runs outside the receipt's transaction until it calls `changes.begin_deferred`.
    """
    key = request_keys.checked(key)
    fingerprint = digests.of_text(json.dumps(asked, sort_keys=True))
    receipt = Receipt.objects.filter(token=token, key=key).first()
    if receipt is None:
        try:
            return _act_with_receipt(token, key, fingerprint, act, prepares)
        except _Repeated as repeated:
            receipt = repeated.receipt
    if receipt.fingerprint != fingerprint:
        raise request_keys.reused()
    return Answer(receipt.status, json.loads(receipt.body), replayed=True)


def _act_with_receipt(
    token: Token, key: str, fingerprint: str, act: Callable[[], Answer], prepares: bool
) -> Answer:
    """The receipt commits with the work, so a twin waits on its key, and a refusal leaves the key free."""
    with ExitStack() as until_answered:

        def begin() -> None:
            until_answered.enter_context(transaction.atomic())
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
        Receipt.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
