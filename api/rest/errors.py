"""DRF's exception handler, which formats every error as `{"error": {"code", "message"}}`."""

from collections.abc import Iterator
from typing import Any

from django.http import JsonResponse
from rest_framework import exceptions

from identity import db_errors
from identity.errors import Refusal, TooFast, Unavailable
from serving.turns import Busy

_ADVICE = {
    "method_not_allowed": "/api/docs lists what each route accepts.",
    "not_acceptable": "Accept application/json.",
    "unsupported_media_type": 'Send JSON, with "Content-Type: application/json".',
}


def build_response(status: int, code: str, message: str) -> JsonResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JsonResponse({"error": {"code": code, "message": message}}, status=status, headers=headers)


def handle(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    if not isinstance(error, Refusal):
        error = db_errors.log_outage(error) or error
    if isinstance(error, Refusal):
        answer = build_response(error.status, error.code, error.message)
        if isinstance(error, TooFast | Busy | Unavailable):
            answer["Retry-After"] = error.retry_after
        return answer
    if isinstance(error, exceptions.ValidationError):
        return build_response(400, "invalid", " ".join(_flatten_errors(error.detail)))
    if isinstance(error, exceptions.APIException):
        message = f"{error.detail} {_ADVICE.get(error.default_code, '')}".strip()
        return build_response(error.status_code, error.default_code, message)
    return None


def _flatten_errors(detail: Any, where: tuple[str, ...] = ()) -> Iterator[str]:
    """Flatten DRF's nested validation errors into sentences that each name their field."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            place = f"item {name + 1}" if isinstance(name, int) else name
            yield from _flatten_errors(inner, where if name == "non_field_errors" else (*where, place))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten_errors({index: inner} if isinstance(inner, dict) else inner, where)
    else:
        yield f"{', '.join(where)}: {detail}" if where else str(detail)
