"""Each memory's place in its conversation, as arrays: who said it, when, and between which other memories."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from memory.search.columns import Columns
from memory.search.keywords import Rows, Scores

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Context:
    """Read-only arrays with an entry for each memory, in the order of their ids.

    A thread is the passages of one session, or the facts of one source. A turn is the passages of one
    message, or one fact. A fact without a source is a thread of its own.
    """

    ids: Numbers
    versions: Numbers
    messages: Numbers
    """The message's id, or 0. `sessions` has the same form."""
    sessions: Numbers
    sources: Numbers
    """Hashes from `columns.hash_label`, as are `projects` and `subjects`."""
    projects: Numbers
    subjects: Numbers
    visible: Flags
    """False once a memory is hidden or erased."""
    passages: Flags
    assistant: Flags
    asks: Flags
    recounts: Flags
    """Whether the text has a phrase such as "yesterday" or "next week", and so tells of an event."""
    times: NDArray[np.float64]
    chars: NDArray[np.intc]
    days: NDArray[np.intc]
    """The ordinals of the first and last day of each period that a memory is about, then zeros."""

    threads: Rows
    turns: Rows
    previous: Rows
    """The previous turn in the memory's thread, or -1. `earlier` is the turn before the previous one."""
    earlier: Rows
    following: Rows
    follows_question: Flags
    """Whether the previous turn ends with a question."""
    turn_chars: Scores
    has_days: Flags
    expects_vector: Flags

    @classmethod
    def from_columns(cls, columns: Columns) -> Self:
        passages, count = columns["passages"], len(columns["ids"])
        labels = np.where(passages, columns["sessions"], columns["sources"])
        order = np.argsort(labels, kind="stable")
        labels, messages = labels[order], (columns["messages"] * passages)[order]
        opens_thread = (labels != np.roll(labels, 1)) | (labels == 0)
        opens_thread[:1] = True
        opens_turn = opens_thread | (messages != np.roll(messages, 1)) | (messages == 0)
        place = np.empty(count, np.intp)
        place[order] = np.arange(count)
        turns = (opens_turn.cumsum() - 1)[place]

        numbers, first_in_thread = np.arange(opens_turn.sum()), opens_thread[opens_turn]
        before = np.where(first_in_thread, -1, numbers - 1)
        after = np.where(np.roll(first_in_thread, -1), -1, numbers + 1)
        previous = before[turns]
        ends_with_question = columns["asks"][order[np.roll(opens_turn, -1)]]
        return cls(
            **columns,
            threads=(opens_thread.cumsum() - 1)[place],
            turns=turns,
            previous=previous,
            earlier=np.append(before, -1)[previous],
            following=after[turns],
            follows_question=np.append(ends_with_question, False)[previous],
            turn_chars=np.bincount(turns, columns["chars"]).astype(np.float32)[turns],
            has_days=columns["days"][:, 0, 0] > 0,
            expects_vector=columns["visible"] & (opens_turn[place] | ~columns["assistant"]),
        )

    @cached_property
    def must_have_vector(self) -> Flags:
        """The memories whose missing vector means that embedding is pending.

        The assistant's passages are left out: once the start of an answer is erased, the rest never gets a
        vector.
        """
        return self.visible & ~self.assistant

    @cached_property
    def subject_counts(self) -> dict[int, int]:
        """How many memories have each subject."""
        subjects, counts = np.unique(self.subjects, return_counts=True)
        return dict(zip(subjects.tolist(), counts.tolist(), strict=True))

    @cached_property
    def fact_turns(self) -> tuple[Rows, Rows]:
        """The rows of the facts that came from a message, and the turn of each fact's message."""
        facts, passages = np.flatnonzero((self.messages != 0) & ~self.passages), np.flatnonzero(self.passages)
        if not facts.size or not passages.size:
            return facts[:0], facts[:0]
        passages = passages[np.argsort(self.messages[passages], kind="stable")]
        found = passages.take(self.messages[passages].searchsorted(self.messages[facts]), mode="clip")
        is_found = self.messages[found] == self.messages[facts]
        return facts[is_found], self.turns[found[is_found]]

    def row(self, memory_id: int) -> int | None:
        row = int(self.ids.searchsorted(memory_id))
        return row if row < len(self.ids) and self.ids[row] == memory_id else None
