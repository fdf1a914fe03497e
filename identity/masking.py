"""Masking secrets before text is stored. Every write of an agent's or an import's passes `mask`.

What is a secret by its format is removed. What is only guessed is kept encrypted, and its mark has a tag by
which the owner can restore it. Equal texts get equal tags, so a repeated write is still a repeat.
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

Answer = TypeVar("Answer")


@dataclass
class Tally:
    masked: int = 0

    def added_to(self, answer: Answer) -> Answer:
        if self.masked and isinstance(answer, dict):
            answer["masked"] = self.masked
        return answer


_tally: ContextVar[Tally | None] = ContextVar("tally", default=None)


@contextmanager
def counting() -> Iterator[Tally]:
    """Count what the block masks, so that its caller can be told."""
    tally = Tally()
    previous = _tally.set(tally)
    try:
        yield tally
    finally:
        _tally.reset(previous)


def mask(soul: Soul, text: str, *, replacing: str = "") -> str:
    """Return `text` as it may be stored.

    A secret that also stands in `replacing`, the stored text, is left alone: a person put it there.
    """
    masked, count, guesses = _apply(soul, text, replacing)
    if guesses:
        with scope.owner(soul.owner_id):
            Secret.objects.bulk_create(
                (
                    Secret(owner_id=soul.owner_id, soul=soul, tag=tag, sealed=encryption.seal(value))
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


def require_none(name: str, what: str) -> None:
    """For a name, in which a mark could not stand."""
    if secret_patterns.find(name):
        raise Invalid(f"{what} seems to hold a key or a password. Choose another.", code="secret")


def mask_copy(soul: Soul, text: str) -> str:
    """Like `mask`, for a text whose original is stored elsewhere or not at all. It writes nothing."""
    return _apply(soul, text, "")[0]


def mask_excerpt(text: str) -> str:
    """For showing a text that belongs to no soul yet."""
    return replace_spans(
        text, [(each.start, each.end, f"[redacted {each.kind}]") for each in secret_patterns.find(text)]
    )


def find_tags(texts: Iterable[str]) -> set[str]:
    """Of the marks in `texts` that can be restored."""
    return {mark["tag"] for text in texts for mark in secret_patterns.MARK.finditer(text) if mark["tag"]}


def unmask(text: str, tag: str, value: str) -> str:
    return secret_patterns.MARK.sub(lambda mark: value if mark["tag"] == tag else mark[0], text)


def _apply(soul: Soul, text: str, replacing: str) -> tuple[str, int, dict[str, str]]:
    """The masked text, the number of new marks, and the guessed secrets by tag."""
    found = {each: text[each.start : each.end] for each in secret_patterns.find(text)}
    if not found:
        return text, 0, {}
    standing = {replacing[each.start : each.end] for each in secret_patterns.find(replacing)}
    tag_of = {value: _tag(soul, value) for each, value in found.items() if not each.certain}
    restored = _restored(soul, list(tag_of.values()))
    marks, guesses = [], {}
    for each, value in found.items():
        if value in standing:
            continue
        if each.certain:
            marks.append((each.start, each.end, f"[redacted {each.kind}]"))
        elif tag_of[value] not in restored:
            marks.append((each.start, each.end, f"[redacted {each.kind} #{tag_of[value]}]"))
            guesses[tag_of[value]] = value
    return replace_spans(text, marks), len(marks), guesses


def _tag(soul: Soul, value: str) -> str:
    """Keyed, so that a PIN cannot be worked out from it. By owner, so that it holds in a copy of the soul."""
    return salted_hmac("masking", f"{soul.owner_id} {value}", algorithm="sha256").hexdigest()[
        : Secret.TAG_CHARS
    ]


def _restored(soul: Soul, wanted: list[str]) -> set[str]:
    found: set[str] = set()
    with scope.owner(soul.owner_id):
        for start in range(0, len(wanted), _LOOKUP_BATCH):
            rows = soul.secrets.filter(restored=True, tag__in=wanted[start : start + _LOOKUP_BATCH])
            found.update(rows.values_list("tag", flat=True))
    return found
