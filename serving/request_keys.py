"""Validation and errors for `Idempotency-Key`, shared by REST, MCP and turns."""

from identity import limits
from identity.errors import Conflict
from serving.models import Receipt

NAME = "Idempotency-Key"


def validate(key: str) -> str:
    return limits.validate_line(key, f"An {NAME}", Receipt.KEY_CHARS)


def build_reuse_error() -> Conflict:
    return Conflict(
        f"This {NAME} was used for another request. Send a new key.", code="idempotency_key_reused"
    )
