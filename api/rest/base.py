"""The base class of the REST API's views."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from api.rest import idempotency
from identity import masking, scope
from identity.actors import Actor
from identity.models import Soul, Token


class AgentView(GenericAPIView[Any]):
    """Runs as the token's agent, in its owner's scope. `serializer_class` is what the view answers with."""

    actor: Actor
    soul: Soul
    keeps_receipts = True
    """False for a POST that must run outside a transaction, and so honours `Idempotency-Key` itself."""
    prepares = False
    """True for a POST whose service works on text first, and then calls `transactions.begin_deferred`."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with ExitStack() as self._request_contexts:
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        token = cast(Token, request.auth)
        self.actor, self.soul = Actor.agent(token), token.soul
        self._request_contexts.enter_context(scope.owner(token.owner_id))
        self._request_contexts.enter_context(timezone.override(token.owner.zone))
        method = (request.method or "").lower()
        if method in ("post", "put", "patch") and hasattr(self, method):
            self.__dict__[method] = partial(_report_masked_secrets, getattr(self, method))
        keyed = request.method == "POST" and idempotency.HEADER in request.headers
        if keyed and self.keeps_receipts and hasattr(self, "post"):
            self.__dict__["post"] = partial(idempotency.handle_once, self.post, token, self.prepares)

    def body(self, serializer_class: type[Serializer[Any]]) -> dict[str, Any]:
        serializer = serializer_class(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def query(self, serializer_class: type[Serializer[Any]]) -> dict[str, Any]:
        return dict(_get_shared_serializer(serializer_class).run_validation(self.request.query_params))

    def answer(self, instance: object, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status)

    def answer_page(self, rows: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


def _report_masked_secrets(handler: Callable[..., Response], *args: Any, **kwargs: Any) -> Response:
    with masking.counting() as tally:
        response = handler(*args, **kwargs)
    tally.added_to(getattr(response, "data", None))
    return response


@cache
def _get_shared_serializer(serializer_class: type[Serializer[Any]]) -> Serializer[Any]:
    """Return one instance for all requests: building its fields takes longer than validating a query."""
    return serializer_class()
