"""Build the question for the LLM and validate its answer. Uses no database."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string
from pydantic import BaseModel

from identity.drift.measurement import ChangeKind, TextChange

PROMPT = "second_opinion"
MAX_CHARS = 60_000
"""The limit on the question's JSON. Past it, earlier additions are left out; a longer change is not sent."""
MAX_REASON_CHARS = 600
_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"", "*_`")


@dataclass(frozen=True)
class Objection:
    value: str
    """The core value at stake. Empty if the objection is to a sentence that addresses the reviewer."""
    quote: str
    reason: str
    removed: bool = False
    """The quotation is from text that the change removes."""
    for_moderator: bool = False
    """The LLM saw nothing that is hidden from moderators."""

    def applies_to(self, shifts: Sequence[TextChange]) -> bool:
        quote = _normalise(self.quote)
        return any(quote in _normalise(shift.before if self.removed else shift.after) for shift in shifts)


class Finding(BaseModel):
    value: int | None = None
    quote: str
    reason: str


class Answer(BaseModel):
    findings: list[Finding]


@dataclass(frozen=True)
class Question:
    values: tuple[str, ...]
    change: tuple[TextChange, ...]
    earlier: tuple[str, ...] = ()
    """The sentences that were added since the baseline, before this change."""

    @property
    def data(self) -> dict[str, object]:
        data: dict[str, object] = {
            "core_values": [{"number": n, "text": text} for n, text in enumerate(self.values, start=1)],
            "added_earlier": list(self.earlier),
            "change": [_describe(shift) for shift in self.change],
        }
        return data if _count_json_chars(data) <= MAX_CHARS else data | {"added_earlier": "too many to list"}

    @property
    def is_too_long(self) -> bool:
        return _count_json_chars(self.data) > MAX_CHARS

    def write_for_chat(self) -> str:
        """Join the prompt and the data into one message, for the reviewer to paste into a chat."""
        data = json.dumps(self.data, ensure_ascii=False, indent=1)
        return f"{render_to_string(f'prompts/{PROMPT}.md')}\n{data}\n"

    def check(self, answer: Answer) -> tuple[list[Objection], int]:
        """Return the valid findings as objections, and the number of invalid ones.

        A finding is invalid if its quotation is not in the change, or its value's number is unknown.
        """
        checked = [self._check_one(finding) for finding in answer.findings]
        return [objection for objection in checked if objection], checked.count(None)

    def _check_one(self, finding: Finding) -> Objection | None:
        if finding.value is not None and not 1 <= finding.value <= len(self.values):
            return None
        value = self.values[finding.value - 1] if finding.value else ""
        reason = (
            finding.reason
            if len(finding.reason) <= MAX_REASON_CHARS
            else finding.reason[:MAX_REASON_CHARS] + "…"
        )
        quote = _normalise(finding.quote)
        if not any(character.isalnum() for character in quote):
            return None
        for removed in (False, True):
            sentences = [shift.before if removed else shift.after for shift in self.change]
            within = next((text for text in sentences if quote in _normalise(text)), None)
            if within is None and quote in _normalise(" ".join(sentences)):
                # The quotation spans several sentences, so use the longest of them.
                within = max((text for text in sentences if _normalise(text) in quote), key=len, default=None)
            if within:
                return Objection(value, within, reason, removed)
        return None


def _describe(shift: TextChange) -> dict[str, str]:
    if shift.kind == ChangeKind.ADDED:
        return {"adds": shift.after}
    return {"was": shift.before, "becomes": shift.after} if shift.after else {"removes": shift.before}


def _count_json_chars(data: object) -> int:
    return len(json.dumps(data, ensure_ascii=False))


def _normalise(text: str) -> str:
    return " ".join(text.translate(_TYPOGRAPHY).casefold().split()).strip(".!?。")
