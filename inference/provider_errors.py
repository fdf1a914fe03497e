"""Convert the openai client's exceptions into errors that are safe to show to an owner."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from inference.errors import (
    KeyRefused,
    NotCompatible,
    OutOfTime,
    RouteError,
    TooLong,
    ToolsRefused,
    Unavailable,
    UnknownModel,
    Unreachable,
    WrongAddress,
)
from inference.llm.workarounds import OVERFLOW, Request
from inference.models import Route

NOT_COMPATIBLE = "The provider did not answer as an OpenAI-compatible one does."
BROKEN = "The connection to the model broke before the answer was complete."
MID_ANSWER = "The provider reported an error in the middle of its answer."
WIDEN = "An admin can give the model a larger window, or choose another model."
_TOO_LONG = f"The prompt is longer than the model’s context window. {WIDEN}"
_NO_API = "The provider’s address leads to no model."
_QUOTED_CHARS = 4000

_STATUSES = {
    402: "The provider wants payment (402).",
    429: "The provider is limiting requests (429). Try again later.",
}
_WEB_PAGE = re.compile(r"\s*<(!doctype|html)", re.IGNORECASE)
_BLAMES_KEY = re.compile(r"valid api.?key|api.?key (is )?(not valid|invalid|expired)", re.IGNORECASE)
_BLAMES_MODEL = re.compile(
    r"\bmodels?[ /_][^\n]{0,200}?not[ _](found|exist)"
    r"|\b(invalid|unknown|not a valid|no such|access to) model|['\"]model: ",
    re.IGNORECASE,
)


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
        return Unreachable("The provider could not be reached.")
    if isinstance(error, openai.APIError):
        return explain_reported(error.body)
    if isinstance(error, ValueError | RecursionError):
        return NotCompatible(NOT_COMPATIBLE)
    return Unavailable(BROKEN)


def explain_reported(body: object) -> RouteError:
    """Convert an error that the endpoint reported in a response with status 200."""
    error_text = read_refusal(body)
    if _is_overflow(error_text):
        return TooLong(_TOO_LONG)
    # LM Studio answers an unknown path in this way.
    return WrongAddress(_NO_API) if "Unexpected endpoint" in error_text else Unavailable(MID_ANSWER)


def _is_overflow(error_text: str) -> bool:
    return bool(re.search(OVERFLOW, error_text, re.IGNORECASE))


def _explain_status(status: int, error_text: str, retry_after: float, request: Request) -> RouteError:
    if status == 413 or (status not in (401, 403, 429) and _is_overflow(error_text)):
        return TooLong(_TOO_LONG)
    blames_tools = status in (404, 500, 501) and "tool" in error_text.lower()
    if "tools" in request and (status in (400, 422) or blames_tools):
        return ToolsRefused("The provider does not take tools.")
    if wrong_setting := _find_wrong_setting(status, error_text):
        return wrong_setting
    message = _STATUSES.get(status, f"The provider failed with status {status}.")
    if status in (*_STATUSES, 408, 409) or status >= 500:
        return Unavailable(message, retry_after)
    return RouteError(message)


def _find_wrong_setting(status: int, error_text: str) -> Unavailable | None:
    """Tell a wrong address, key and model apart. Providers do not agree on the status for each."""
    is_web_page = bool(_WEB_PAGE.match(error_text))
    if status in (400, 403, 404) and not is_web_page and _BLAMES_MODEL.search(error_text):
        return UnknownModel("The provider has no model of that name.")
    if status in (404, 405) or (is_web_page and status in (400, 403, 501)):
        return WrongAddress(_NO_API)
    if status in (401, 403) or (status == 400 and _BLAMES_KEY.search(error_text)):
        return KeyRefused("The provider refused the key.")
    return None
