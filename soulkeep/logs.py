"""Format log lines, as text or JSON, without secrets or users' text.

No pattern could find private text, so a line is built only from values that are known to be harmless.
"""

import json
import logging
import os
import platform
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from http import HTTPMethod
from typing import Any

from django.conf import settings

from soulkeep import PACKAGES, __version__

WITHHELD = "[withheld]"
# These loggers put only names from the code into their messages, and pass an exception as an argument.
_NAMES_ONLY = {*PACKAGES, "celery", "kombu"}
# These loggers have fixed messages, with arguments from the request. Others may format before they log.
_FIXED_MESSAGES = ("django.request", "uvicorn", "axes")
# The harmless named arguments of Celery's task messages. The others hold the result or the error.
_SAFE_TASK_KEYS = {"name", "id", "description", "runtime"}


class Formatter(logging.Formatter):
    """Redacts each record. Its `fields`, passed in `extra`, are written unredacted."""

    def __init__(self, as_json: bool = False, unredacted: bool = False) -> None:
        super().__init__()
        self.as_json, self.unredacted = as_json, unredacted

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage() if self.unredacted else _redact_message(record)
        trace = ""
        error = record.exc_info[1] if record.exc_info else None
        if error:
            lines = traceback.format_exception(error) if self.unredacted else _format_traceback(error, set())
            trace = "".join(lines) + _describe_installation()
        if not self.as_json:
            return f"{self.formatTime(record)} {record.levelname} {record.name}: {message}\n{trace}".rstrip()
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": message,
            **getattr(record, "fields", {}),
        }
        return json.dumps(entry | {"exception": trace} if trace else entry)


def get_route(request: Any) -> str:
    """Return the URL pattern that matched. The path itself may hold a one-time link or a private name."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "other"


def _describe_installation() -> str:
    """Name the versions and backends that a bug report needs beside its traceback."""
    parts = [f"Soulkeep {__version__}", f"Python {platform.python_version()}", platform.system()]
    if settings.configured:
        database = settings.DATABASES["default"]["ENGINE"].rpartition(".")[2]
        parts += [database, "Redis" if settings.SOULKEEP_ON_REDIS else "folder broker"]
    return f"In {', '.join(parts)}"


def _redact_message(record: logging.LogRecord) -> str:
    names_only = record.name.partition(".")[0] in _NAMES_ONLY
    withheld = f"{WITHHELD} from {record.filename}:{record.lineno}"
    if not isinstance(record.msg, str) or not (names_only or record.name.startswith(_FIXED_MESSAGES)):
        return withheld
    status = getattr(record, "status_code", None)
    if record.name == "django.request" and status:
        request = getattr(record, "request", None)
        method = getattr(request, "method", None)
        method = method if method in HTTPMethod.__members__ else "other"
        return f"{method} {get_route(request)} answered {status}"
    arguments: object
    if isinstance(record.args, Mapping):
        arguments = {
            key: _redact_argument(value, key in _SAFE_TASK_KEYS) for key, value in record.args.items()
        }
    else:
        arguments = tuple(_redact_argument(value, names_only) for value in record.args or ())
    try:
        return record.msg % arguments if arguments else record.msg
    except (TypeError, ValueError, KeyError):
        # Left to `logging`, this error would be reported with the arguments in full.
        return withheld


def _redact_argument(value: object, is_name: bool) -> object:
    if isinstance(value, BaseException):
        return describe(value)
    if value is None or isinstance(value, int | float) or (is_name and isinstance(value, str)):
        return value
    pk = getattr(value, "pk", None)
    return f"{type(value).__name__} {pk}" if pk else WITHHELD


def describe(error: BaseException) -> str:
    """Name an exception's type and codes, without its message, which may quote a user's value."""
    kind = type(error)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    source = error.__cause__ or error
    codes = [
        os.strerror(error.errno) if isinstance(error, OSError) and isinstance(error.errno, int) else None,
        getattr(source, "sqlite_errorname", None),
        getattr(source, "sqlstate", None),
        getattr(getattr(source, "diag", None), "constraint_name", None),
        getattr(source, "status_code", None),
        _find_name_in_code(error),
    ]
    known = ", ".join(str(code) for code in codes if code)
    return f"{name} ({known})" if known else name


def _find_name_in_code(error: BaseException) -> str | None:
    """Return the missing key or attribute, if it is a literal in the code and so not a user's text."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if not frames:
        return None
    code = frames[-1][0].f_code
    if isinstance(error, AttributeError) and error.name in code.co_names:
        return f"{type(error.obj).__name__} has no {error.name}"
    key = error.args[0] if isinstance(error, KeyError) and error.args else None
    return repr(key) if isinstance(key, str) and key in code.co_consts else None


def _format_traceback(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    before = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    for earlier in (*before, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if earlier is not None and id(earlier) not in seen:
            yield from _format_traceback(earlier, seen)
            yield "\nwhich led to:\n\n"
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    yield f"{describe(error)}\n"


def capture_uncaught() -> None:
    """Send warnings and uncaught exceptions to the log. Python would print them unredacted."""

    def report(error: BaseException | None) -> None:
        if not isinstance(error, SystemExit):
            logging.getLogger(__name__).error("An exception was not handled.", exc_info=error)

    def warn(
        message: object, category: type, filename: str, lineno: int, *more: object, **named: object
    ) -> None:
        warning = message if isinstance(message, Warning) else category(message)
        logging.getLogger(__name__).warning("%s, at %s:%d", warning, filename, lineno)

    warnings.showwarning = warn
    sys.excepthook = lambda kind, error, trace: report(error)
    sys.unraisablehook = lambda uncaught: report(uncaught.exc_value)
    threading.excepthook = lambda uncaught: report(uncaught.exc_value)
