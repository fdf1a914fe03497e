"""Convert the openai client's exceptions into errors that are safe to show to an owner."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from inference.errors import OutOfTime, RouteError, TooLong, ToolsRefused, Unavailable
from inference.llm.workarounds import OVERFLOW, Request
from inference.models import Route

NOT_COMPATIBLE = "The endpoint did not answer as an OpenAI-compatible one does."
BROKEN = "The connection to the model broke before the answer was complete."
MID_ANSWER = "The endpoint reported an error in the middle of its answer."
WIDEN = "An admin can give the model a larger window, or choose another model."
_TOO_LONG = f"The prompt is longer than the model’s context window. {WIDEN}"
_QUOTED_CHARS = 4000

_STATUSES = {
    401: "The endpoint refused the key.",
    402: "The endpoint wants payment (402).",
    403: "The endpoint refused the key.",
    404: "The endpoint does not know that model or address.",
    429: "The endpoint is limiting requests (429). Try again later.",
}


def read_refusal(body: object) -> str:
    """Return an endpoint's error text, to match patterns against. Never show or log it."""
    return str(body)[:_QUOTED_CHARS]


def read_retry_after(headers: Mapping[str, str]) -> float:
    """Return Retry-After in seconds, or 0. The client reads it too, but only for its own short waits."""
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(float(value), 0) if math.isfinite(float(value)) else 0
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    return 0


def explain(error: BaseException, route: Route, request: Request) -> RouteError:
    import openai

    if isinstance(error, RouteError):
        return type(error)(*error.args)
    if isinstance(error, openai.APIStatusError):
        retry_after = read_retry_after(error.response.headers)
        return _explain_status(error.status_code, read_refusal(error.body), retry_after, request)
    # While a body is read, the client passes on the errors of whichever HTTP library it was built with.
    if "Timeout" in type(error).__name__:
        return OutOfTime(f"The model did not answer within {route.timeout} s.")
    if isinstance(error, openai.APIConnectionError):
        return Unavailable("The endpoint could not be reached.")
    if isinstance(error, openai.APIError):
        return explain_reported(error.body)
    if isinstance(error, ValueError | RecursionError):
        return RouteError(NOT_COMPATIBLE)
    return Unavailable(BROKEN)


def explain_reported(body: object) -> RouteError:
    """Convert an error that the endpoint reported in a response with status 200."""
    return TooLong(_TOO_LONG) if _is_overflow(read_refusal(body)) else Unavailable(MID_ANSWER)


def _is_overflow(error_text: str) -> bool:
    return bool(re.search(OVERFLOW, error_text, re.IGNORECASE))


def _explain_status(status: int, error_text: str, retry_after: float, request: Request) -> RouteError:
    if status == 413 or (status not in (401, 403, 429) and _is_overflow(error_text)):
        return TooLong(_TOO_LONG)
    blames_tools = status in (404, 500, 501) and "tool" in error_text.lower()
    if "tools" in request and (status in (400, 422) or blames_tools):
        return ToolsRefused("The endpoint does not take tools.")
    message = _STATUSES.get(status, f"The endpoint failed with status {status}.")
    if status in (*_STATUSES, 408, 409) or status >= 500:
        return Unavailable(message, retry_after)
    return RouteError(message)
