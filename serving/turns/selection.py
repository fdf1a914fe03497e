"""Select the few memories that a turn shows, from their relevance scores."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from memory.models import Memory
from memory.search import hits
from memory.search.keywords import Scores
from memory.search.match_signals import MatchSignals
from serving.turns import message_analysis, passages, relevance
from serving.turns.history import SessionPosition
from serving.turns.message_analysis import MessageAnalysis

MAX_MEMORIES = 5
# The best few keep their places. The rest go first to later memories on their subjects.
KEPT = 3
# A later memory that scores nearly as well as the earlier one goes ahead of it.
NEARLY_AS_GOOD = 0.85
ASSISTANT_WEIGHT = 0.7
_SHORT_ANSWER_CHARS = 40
_ENOUGH_READ, _MAX_READ = 10, 1500


@dataclass(frozen=True)
class Selection:
    memories: list[Memory]
    later_than: dict[int, int]
    """Maps a memory's id to the id of an earlier one in `memories` that it may update."""


class MemorySelector:
    def __init__(
        self,
        evidence: MatchSignals,
        message: MessageAnalysis,
        place: SessionPosition,
        subject_terms: set[str],
    ) -> None:
        self._evidence, self._message, self._subject_terms = evidence, message, subject_terms
        self._project = place.project
        context = evidence.scored.context
        self._rows_of_text: dict[str, dict[int, datetime]] = defaultdict(dict)
        in_view = context.passages & (context.sessions == place.session_id)
        self._allowed = context.visible & ~(in_view & (context.messages > place.closed_through))

    def screen(self, scores: Scores, at_least: float = 0, *, only_read: bool = False) -> Scores:
        """Zero the scores of passages that may not surface. Only the best passages are loaded and checked."""
        context = self._evidence.scored.context
        admitted = read = 0
        unread = (scores > at_least) & self._allowed & context.passages
        for page in hits.iter_pages(scores * unread, _ENOUGH_READ):
            memories = self._evidence.read(page.tolist())
            self._allowed[page] = [row in memories and self._admits(memories[row]) for row in page.tolist()]
            self._drop_repeats({row: memory for row, memory in memories.items() if self._allowed[row]})
            unread[page] = False
            admitted += (self._allowed & ~context.assistant)[page].sum()
            read += len(page)
            if admitted >= _ENOUGH_READ or read >= _MAX_READ:
                break
        return np.where(self._allowed & ~(unread & only_read), scores, np.float32(0))

    def _drop_repeats(self, memories: dict[int, Memory]) -> None:
        """Allow only the latest of several passages with the same text."""
        for row, memory in memories.items():
            self._rows_of_text[_get_comparable_text(memory)][row] = memory.date
        for dates in self._rows_of_text.values():
            self._allowed[sorted(dates, key=lambda row: (dates[row], row))[:-1]] = False

    def _demote_assistant(self, scores: Scores) -> Scores:
        """Keep only the assistant's best passage, at a lower score, since its replies repeat memories."""
        rows = np.flatnonzero(self._evidence.scored.context.assistant & (scores > 0))
        if not rows.size or passages.is_about_assistant(self._message):
            return scores
        best, held = rows[scores[rows].argmax()], scores.copy()
        held[rows] = 0
        held[best] = ASSISTANT_WEIGHT * scores[best]
        return held

    def choose(self, scores: Scores, *, with_updates: bool = True) -> Selection:
        scores = self._demote_assistant(self.screen(scores, only_read=True))
        best = self._evidence.find_best(scores, self._allowed, MAX_MEMORIES)
        ranked = [memory for memory, score in best if score >= relevance.MIN_SHARE_OF_BEST * best[0][1]]
        if not (ranked and with_updates):
            return Selection(ranked, {})
        score_of = {memory.pk: score for memory, score in best}
        shown, later_than = ranked[:KEPT], {}
        updates = self._evidence.find_updates(shown, self._allowed, self._admits)
        for earlier, found in zip(ranked, updates, strict=False):
            # Add the likeliest update. The top memory also gets its latest change, as there may be several.
            changes = [
                each
                for each in found
                if each[1].says_change and each[1].likeness >= NEARLY_AS_GOOD * found[0][1].likeness
            ]
            latest = sorted(changes, key=lambda each: (each[0].date, each[0].pk))[-1:]
            for later, update in found[:1] + (latest if earlier is ranked[0] else []):
                if later.pk in later_than or not (later in shown or _has_room(shown, later)):
                    continue
                later_than[later.pk] = earlier.pk
                is_rival = score_of.get(later.pk, 0) >= NEARLY_AS_GOOD * score_of[earlier.pk]
                _insert(
                    shown,
                    later,
                    earlier,
                    ahead=self._goes_first(later, earlier, is_rival or update.says_change),
                )
        for memory in ranked[KEPT:]:
            if memory not in shown and _has_room(shown, memory):
                shown.append(memory)
        return Selection(shown, later_than)

    def _goes_first(self, later: Memory, earlier: Memory, is_strong: bool) -> bool:
        """Return whether `later` goes first.

        It does for a question about the present, unless it is from another project.
        """
        if self._project and earlier.project == self._project and later.project not in {"", self._project}:
            return False
        is_newer = later.date - earlier.date >= timedelta(days=1)
        return is_strong or (is_newer and not message_analysis.is_about_the_past(self._message.gist))

    def _admits(self, memory: Memory) -> bool:
        return not memory.is_passage or passages.is_worth_showing(memory, self._message, self._subject_terms)


def _get_comparable_text(memory: Memory) -> str:
    """Return the text by which repeats are found. A short answer, such as "yes", includes its question."""
    return (memory.text_in_context if len(memory.text) < _SHORT_ANSWER_CHARS else memory.text).casefold()


def _has_room(shown: list[Memory], new: Memory) -> bool:
    """Return whether `new` fits. A passage is never shown beside a memory with the same message or text."""
    same = [each for each in shown if new.message_id and each.message_id == new.message_id]
    same += [each for each in shown if _get_comparable_text(each) == _get_comparable_text(new)]
    return len(shown) < MAX_MEMORIES and not any(each.is_passage or new.is_passage for each in same)


def _insert(shown: list[Memory], later: Memory, earlier: Memory, *, ahead: bool) -> None:
    if later not in shown:
        shown.append(later)
    if ahead and shown.index(later) > shown.index(earlier):
        shown.remove(later)
        shown.insert(shown.index(earlier), later)
