"""Mask secrets before text is stored. Every write by an agent or an import goes through `mask`.

A secret with a known format is removed. A guessed secret is stored encrypted, and its mark has a tag by which
the owner can restore it. Equal texts get equal tags, so a repeated write is still seen as a duplicate.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from django.utils.crypto import salted_hmac

from identity import limits, scope
from identity.errors import Invalid
from identity.models import Secret, Soul
from inference import encryption
from textlib import secret_patterns
from textlib.spans import replace_spans

_LOOKUP_BATCH = 500

Body = TypeVar("Body")


@dataclass
class MaskCount:
    masked: int = 0

    def added_to(self, body: Body) -> Body:
        """Add the number of masked secrets to a response body, if there were any."""
        if self.masked and isinstance(body, dict):
            body["masked"] = self.masked
        return body


_tally: ContextVar[MaskCount | None] = ContextVar("tally", default=None)


@contextmanager
def counting() -> Iterator[MaskCount]:
    """Count the secrets masked inside the block, so that the response can report them."""
    tally = MaskCount()
    previous = _tally.set(tally)
    try:
        yield tally
    finally:
        _tally.reset(previous)


def mask(soul: Soul, text: str, *, replacing: str = "") -> str:
    """Return `text` with its secrets replaced by marks, and store the guessed ones encrypted.

    A secret that is also in `replacing`, the stored text, is left alone: a person put it there.
    """
    masked, count, guesses = _replace_secrets(soul, text, replacing)
    if guesses:
        with scope.owner(soul.owner_id):
            Secret.objects.bulk_create(
                (
                    Secret(owner_id=soul.owner_id, soul=soul, tag=tag, sealed=encryption.encrypt(value))
                    for tag, value in guesses.items()
                ),
                ignore_conflicts=True,
            )
    if tally := _tally.get():
        tally.masked += count
    return masked


def mask_line(
    soul: Soul, text: str, what: str, max_chars: int, *, required: bool = True, replacing: str = ""
) -> str:
    """Check and mask one line. A mark can be longer than its secret, so the length is checked twice."""
    line = mask(soul, limits.validate_line(text, what, max_chars, required=required), replacing=replacing)
    return limits.validate_line(line, f"{what}, with its secrets masked,", max_chars, required=required)


def require_no_secret(name: str, what: str) -> None:
    """Refuse a name that contains a secret, since a name cannot hold a mark."""
    if secret_patterns.find(name):
        raise Invalid(f"{what} seems to hold a key or a password. Choose another.", code="secret")


def mask_copy(soul: Soul, text: str) -> str:
    """Mask a text without storing its secrets, when its original is stored elsewhere or not at all."""
    return _replace_secrets(soul, text, "")[0]


def mask_excerpt(text: str) -> str:
    """Mask a text for display, when it belongs to no soul yet."""
    return replace_spans(
        text, [(each.start, each.end, f"[redacted {each.kind}]") for each in secret_patterns.find(text)]
    )


def find_tags(texts: Iterable[str]) -> set[str]:
    """Return the tags of the restorable marks in `texts`."""
    return {
        mark["tag"] for text in texts for mark in secret_patterns.REDACTION_MARK.finditer(text) if mark["tag"]
    }


def unmask(text: str, tag: str, value: str) -> str:
    return secret_patterns.REDACTION_MARK.sub(lambda mark: value if mark["tag"] == tag else mark[0], text)


def _replace_secrets(soul: Soul, text: str, replacing: str) -> tuple[str, int, dict[str, str]]:
    """Return the masked text, the number of new marks, and the guessed secrets by tag."""
    found = {each: text[each.start : each.end] for each in secret_patterns.find(text)}
    if not found:
        return text, 0, {}
    already_stored = {replacing[each.start : each.end] for each in secret_patterns.find(replacing)}
    tag_of = {value: _make_tag(soul, value) for each, value in found.items() if not each.certain}
    restored = _find_restored_tags(soul, list(tag_of.values()))
    marks, guesses = [], {}
    for each, value in found.items():
        if value in already_stored:
            continue
        if each.certain:
            marks.append((each.start, each.end, f"[redacted {each.kind}]"))
        elif tag_of[value] not in restored:
            marks.append((each.start, each.end, f"[redacted {each.kind} #{tag_of[value]}]"))
            guesses[tag_of[value]] = value
    return replace_spans(text, marks), len(marks), guesses


def _make_tag(soul: Soul, value: str) -> str:
    """Hash a secret with a key, so that a PIN cannot be brute-forced from its tag.

    The hash depends on the owner and not the soul, so that tags stay valid in a copy of the soul.
    """
    digest = salted_hmac("masking", f"{soul.owner_id} {value}", algorithm="sha256").hexdigest()
    return digest[: Secret.TAG_CHARS]


def _find_restored_tags(soul: Soul, wanted: list[str]) -> set[str]:
    found: set[str] = set()
    with scope.owner(soul.owner_id):
        for start in range(0, len(wanted), _LOOKUP_BATCH):
            rows = soul.secrets.filter(restored=True, tag__in=wanted[start : start + _LOOKUP_BATCH])
            found.update(rows.values_list("tag", flat=True))
    return found
