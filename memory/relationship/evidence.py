"""Load a draft's evidence: a soul's memories, summaries, messages and observations, without hidden text."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet, Window
from django.db.models.functions import RowNumber

from identity import masking
from identity.models import Soul
from memory.forgetting import marks
from memory.forgetting.similar_sentences import Similarity, Statements
from memory.memories import repeats
from memory.models import HiddenText, Hiding, Memory, Message, Session
from memory.relationship.kinds import PERSONA, DraftKind
from memory.sessions import passage_splitting
from textlib import sentences

TEXT_CHARS = 6000
NEWEST_MEMORIES = 30
IMPORTANT_MEMORIES = 15
SESSIONS = 6
MESSAGES_PER_SESSION = 8
OBSERVATIONS = 15

_ID = re.compile(r"([a-z]+):([0-9]{1,18})")


@dataclass(frozen=True)
class EvidenceItem:
    source: str
    pk: int
    text: str
    date: datetime
    original: str
    """The source's stored text. `text` is the part that a drafter may see."""
    speaker: str = ""
    superseded_by: int | None = None

    @property
    def id(self) -> str:
        return f"{self.source}:{self.pk}"


def find_successors(source: str, pks: Collection[int]) -> dict[int, int]:
    """Map the id of a memory, or of its source message, to the id of the memory that superseded it."""
    field = {"memory": "target", "message": "target__message"}.get(source)
    if not (field and pks):
        return {}
    links = repeats.list_supersessions().filter(**{f"{field}__in": pks}, source__hidden=False)
    return dict(links.order_by("pk").values_list(field, "source"))


class EvidenceReader:
    """Loads the evidence that one kind of draft may cite, for one soul."""

    def __init__(self, soul: Soul, kind: DraftKind) -> None:
        self.soul, self.kind = soul, kind

    def _list_rows(self, source: str) -> QuerySet[Any]:
        if source == "memory":
            return self.soul.memories.filter(kind=Memory.Kind.FACT, archived_at=None)
        if source == "session":
            return self.soul.sessions.exclude(summary="")
        if source == "message":
            # What the agent said is evidence of how it behaved, and not of who its owner is.
            roles = Message.SPEAKERS if self.kind is PERSONA else [Message.Role.USER]
            return Message.objects.filter(
                session__soul=self.soul, session__needs_passages=False, role__in=roles
            )
        return self.soul.observations.all()

    def has_new(self, since: datetime) -> bool:
        field = {"session": "summary_at__gt"}
        return any(
            self._list_rows(source).filter(**{field.get(source, "created_at__gt"): since}).exists()
            for source in self.kind.sources
        )

    def select(self) -> list[EvidenceItem]:
        """Select the newest evidence of each source, and the most important memories."""
        return [
            piece
            for source in self.kind.sources
            for piece in self._build_items(source, self._select_rows(source))
        ]

    def _select_rows(self, source: str) -> Iterable[Any]:
        rows = self._list_rows(source).order_by("-pk")
        if source == "memory":
            most_important = rows.order_by("-pinned", "-importance", "-pk")[:IMPORTANT_MEMORIES]
            return dict.fromkeys([*rows[:NEWEST_MEMORIES], *most_important])
        if source == "session":
            return [session for session in self._recent_sessions if session.summary]
        if source == "message":
            places = {session.pk: place for place, session in enumerate(self._recent_sessions)}
            from_the_end = Window(RowNumber(), partition_by="session", order_by="-pk")
            numbered = rows.filter(session__in=places).annotate(number=from_the_end)
            lasts = numbered.filter(number__lte=MESSAGES_PER_SESSION)
            return sorted(lasts, key=lambda message: (places[message.session_id], message.pk))
        return rows[:OBSERVATIONS]

    def find(self, ids: Iterable[str]) -> dict[str, EvidenceItem]:
        """Load the evidence with these ids, skipping any that this kind of draft may not cite."""
        named = [match for match in map(_ID.fullmatch, ids) if match]
        found: dict[str, EvidenceItem] = {}
        for source in self.kind.sources:
            if pks := [int(match[2]) for match in named if match[1] == source]:
                rows = self._list_rows(source).filter(pk__in=pks)
                found |= {piece.id: piece for piece in self._build_items(source, rows)}
        return found

    def is_withheld(self, text: str) -> bool:
        """Return whether `text` resembles hidden text, or repeats a statement that was corrected."""
        return bool(self._hidden.find(text, Similarity.LOOSE) or self._corrected.find(text, Similarity.SAME))

    @cached_property
    def _hidden(self) -> Statements:
        return self._read_hidden(~Q(hiding__reason=Hiding.Reason.CORRECTED))

    @cached_property
    def _corrected(self) -> Statements:
        """The corrected statements. They need a closer match, since a correction shares most words."""
        return self._read_hidden(Q(hiding__reason=Hiding.Reason.CORRECTED))

    def _read_hidden(self, which: Q) -> Statements:
        texts = HiddenText.objects.filter(which, hiding__soul=self.soul, is_subject=True)
        return Statements(texts.values_list("text", flat=True), self.soul.owner.username)

    @cached_property
    def _recent_sessions(self) -> list[Session]:
        return list(self.soul.sessions.filter(imported=False).order_by("-active_at", "-pk")[:SESSIONS])

    def _build_items(self, source: str, rows: Iterable[Any]) -> Iterator[EvidenceItem]:
        rows = list(rows)
        successors = find_successors(source, [row.pk for row in rows])
        for row in rows:
            original = row.summary if source == "session" else row.text
            text, date, speaker = "", row.created_at, ""
            if source == "message":
                left = marks.ANY.sub("\n", passage_splitting.remove_injected(row.text)[:TEXT_CHARS])
                text, date = "\n".join(sentences.list_typed(left)), row.occurred_at
                speaker = "the owner" if row.role == Message.Role.USER else "the agent"
            elif source == "session":
                # An agent's own summary was never checked for hidden text.
                text = " ".join(
                    line for line in sentences.split_lines(row.summary) if not self.is_withheld(line)
                )
            else:
                text, date = row.text, row.date if source == "memory" else date
            if marks.strip(text):
                shown = masking.mask_copy(self.soul, marks.strip(text)[:TEXT_CHARS])
                yield EvidenceItem(source, row.pk, shown, date, original, speaker, successors.get(row.pk))
