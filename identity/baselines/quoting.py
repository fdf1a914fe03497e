"""What of an assessment may be quoted to a moderator, who sees only the files that a proposal touches."""

from collections.abc import Iterable
from dataclasses import replace

from identity import drift
from identity.baselines import lineage
from identity.baselines.assessments import Assessment


class Quoter:
    def __init__(self, assessment: Assessment, *, to_owner: bool) -> None:
        self._to_owner = to_owner
        texts = () if to_owner else assessment.touched
        self._paths = {text.path for text in texts}
        self._sentences = {sentence for text in texts for sentence in drift.sentences(text.content)}
        self._sentences |= {lineage.title(each) for text in texts for each in lineage.passages(text.content)}

    def text(self, text: str) -> str:
        """The text, or nothing if it comes from another file."""
        if self._to_owner or text in self._sentences:
            return text
        sentences = drift.sentences(text)
        return text if sentences and self._sentences.issuperset(sentences) else ""

    def shifts(self, shifts: Iterable[drift.Shift]) -> list[drift.Shift]:
        if self._to_owner:
            return list(shifts)
        quoted = (
            replace(
                shift,
                path=shift.path if shift.path in self._paths else "",
                before=self.text(shift.before),
                after=self.text(shift.after),
            )
            for shift in shifts
        )
        return [shift for shift in quoted if shift.after or (shift.before and shift.path)]
