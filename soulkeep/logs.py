"""Log lines, as text or JSON, that hold no secret and none of anyone's words.

No pattern could find private text, so a line is built only of what is known to be harmless.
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

from soulkeep import __version__

WITHHELD = "[withheld]"
# These put only names from the code into their messages, and pass an exception as an argument.
_NAMES_ONLY = {"soulkeep", "serving", "presets", "memory", "identity", "inference", "celery", "kombu"}
# These have fixed messages, with arguments from the request. Any other library may format before it logs.
_FIXED_MESSAGES = ("django.request", "uvicorn", "axes")
# Celery names its arguments where it reports on a task. The others hold the result or the error.
_OF_A_TASK = {"name", "id", "description", "runtime"}


class Formatter(logging.Formatter):
    """A record's `fields`, given as `extra`, are written as they are."""

    def __init__(self, as_json: bool = False, unredacted: bool = False) -> None:
        super().__init__()
        self.as_json, self.unredacted = as_json, unredacted

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage() if self.unredacted else _message(record)
        trace = ""
        if record.exc_info and (error := record.exc_info[1]):
            lines = traceback.format_exception(error) if self.unredacted else _trace(error, set())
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


def route_of(request: Any) -> str:
    """The pattern that matched, since an address may hold a one-time link, a soul's name or a file's."""
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "other"


def _describe_installation() -> str:
    """What a report of a fault needs beside its traceback."""
    parts = [f"Soulkeep {__version__}", f"Python {platform.python_version()}", platform.system()]
    if settings.configured:
        database = settings.DATABASES["default"]["ENGINE"].rpartition(".")[2]
        parts += [database, "Redis" if settings.SOULKEEP_ON_REDIS else "folder broker"]
    return f"In {', '.join(parts)}"


def _message(record: logging.LogRecord) -> str:
    names_only = record.name.partition(".")[0] in _NAMES_ONLY
    withheld = f"{WITHHELD} from {record.filename}:{record.lineno}"
    if not isinstance(record.msg, str) or not (names_only or record.name.startswith(_FIXED_MESSAGES)):
        return withheld
    if record.name == "django.request" and (status := getattr(record, "status_code", None)):
        request = getattr(record, "request", None)
        method = getattr(request, "method", None)
        return (
            f"{method if method in HTTPMethod.__members__ else 'other'} {route_of(request)} answered {status}"
        )
    arguments: object
    if isinstance(record.args, Mapping):
        arguments = {key: _harmless(value, key in _OF_A_TASK) for key, value in record.args.items()}
    else:
        arguments = tuple(_harmless(value, names_only) for value in record.args or ())
    try:
        return record.msg % arguments if arguments else record.msg
    except (TypeError, ValueError, KeyError):
        # Left to `logging`, this error would be reported with the arguments in full.
        return withheld


def _harmless(value: object, is_name: bool) -> object:
    if isinstance(value, BaseException):
        return describe(value)
    if value is None or isinstance(value, int | float) or (is_name and isinstance(value, str)):
        return value
    return f"{type(value).__name__} {pk}" if (pk := getattr(value, "pk", None)) else WITHHELD


def describe(error: BaseException) -> str:
    """An exception's type and codes. Its message may quote a value, as a database's errors do."""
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
    """The key or attribute that was missing, if the code spells it out and so it is nobody's text."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if not frames:
        return None
    code = frames[-1][0].f_code
    if isinstance(error, AttributeError) and error.name in code.co_names:
        return f"{type(error.obj).__name__} has no {error.name}"
    key = error.args[0] if isinstance(error, KeyError) and error.args else None
    return repr(key) if isinstance(key, str) and key in code.co_consts else None


def _trace(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    before = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    for earlier in (*before, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if earlier is not None and id(earlier) not in seen:
            yield from _trace(earlier, seen)
            yield "\nwhich led to:\n\n"
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    yield f"{describe(error)}\n"


def capture_the_rest() -> None:
    """Python itself prints warnings and uncaught exceptions, with their messages, past any formatter."""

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
