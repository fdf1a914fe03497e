"""What a draft may draw on: one soul's memories, summaries, messages and observations, less the withheld."""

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
from memory.forgetting.similar_sentences import Likeness, Statements
from memory.memories import repeats
from memory.models import HiddenText, Hiding, Memory, Message, Session
from memory.relationship import claim_terms
from memory.relationship.kinds import PERSONA, Kind
from memory.sessions import passage_splitting
from textlib import sentences

TEXT_CHARS = 6000
NEWEST_MEMORIES = 30
WEIGHTIEST_MEMORIES = 15
SESSIONS = 6
MESSAGES_A_SESSION = 8
OBSERVATIONS = 15

_ID = re.compile(r"([a-z]+):([0-9]{1,18})")


@dataclass(frozen=True)
class Piece:
    source: str
    pk: int
    text: str
    date: datetime
    original: str
    """The source's text as it is stored, where `text` is what a drafter may see of it."""
    speaker: str = ""
    superseded_by: int | None = None

    @property
    def id(self) -> str:
        return f"{self.source}:{self.pk}"


def find_successors(source: str, pks: Collection[int]) -> dict[int, int]:
    """By the id of a memory, or of the message that one came from: the memory that superseded it."""
    field = {"memory": "target", "message": "target__message"}.get(source)
    if not (field and pks):
        return {}
    links = repeats.list_supersessions().filter(**{f"{field}__in": pks}, source__hidden=False)
    return dict(links.order_by("pk").values_list(field, "source"))


class Shelf:
    """The evidence for one kind of one soul."""

    def __init__(self, soul: Soul, kind: Kind) -> None:
        self.soul, self.kind = soul, kind

    def rows(self, source: str) -> QuerySet[Any]:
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
            self.rows(source).filter(**{field.get(source, "created_at__gt"): since}).exists()
            for source in self.kind.sources
        )

    def selection(self) -> list[Piece]:
        """The newest of each source, and the memories that matter most."""
        return [piece for source in self.kind.sources for piece in self._pieces(source, self._chosen(source))]

    def _chosen(self, source: str) -> Iterable[Any]:
        rows = self.rows(source).order_by("-pk")
        if source == "memory":
            weightiest = rows.order_by("-pinned", "-importance", "-pk")[:WEIGHTIEST_MEMORIES]
            return dict.fromkeys([*rows[:NEWEST_MEMORIES], *weightiest])
        if source == "session":
            return [session for session in self._recent if session.summary]
        if source == "message":
            places = {session.pk: place for place, session in enumerate(self._recent)}
            from_the_end = Window(RowNumber(), partition_by="session", order_by="-pk")
            numbered = rows.filter(session__in=places).annotate(number=from_the_end)
            lasts = numbered.filter(number__lte=MESSAGES_A_SESSION)
            return sorted(lasts, key=lambda message: (places[message.session_id], message.pk))
        return rows[:OBSERVATIONS]

    def find(self, ids: Iterable[str]) -> dict[str, Piece]:
        """Those of `ids` that name something which this kind may cite."""
        named = [match for match in map(_ID.fullmatch, ids) if match]
        return {
            piece.id: piece
            for source in self.kind.sources
            if (pks := [int(match[2]) for match in named if match[1] == source])
            for piece in self._pieces(source, self.rows(source).filter(pk__in=pks))
        }

    def withholds(self, text: str) -> bool:
        """Whether `text` touches on what is hidden, or says what was corrected."""
        return bool(self._hidden.find(text, Likeness.LOOSE) or self._corrected.find(text, Likeness.SAME))

    @cached_property
    def _hidden(self) -> Statements:
        return self._read_hidden(~Q(hiding__reason=Hiding.Reason.CORRECTED))

    @cached_property
    def _corrected(self) -> Statements:
        """What replaced these has most of their words."""
        return self._read_hidden(Q(hiding__reason=Hiding.Reason.CORRECTED))

    def _read_hidden(self, which: Q) -> Statements:
        texts = HiddenText.objects.filter(which, hiding__soul=self.soul, is_subject=True)
        return Statements(texts.values_list("text", flat=True), self.soul.owner.username)

    @cached_property
    def _recent(self) -> list[Session]:
        return list(self.soul.sessions.order_by("-active_at", "-pk")[:SESSIONS])

    def _pieces(self, source: str, rows: Iterable[Any]) -> Iterator[Piece]:
        rows = list(rows)
        successors = find_successors(source, [row.pk for row in rows])
        for row in rows:
            original = row.summary if source == "session" else row.text
            text, date, speaker = "", row.created_at, ""
            if source == "message":
                left = marks.ANY.sub("\n", passage_splitting.without_injected(row.text)[:TEXT_CHARS])
                text, date = "\n".join(sentences.typed(left)), row.occurred_at
                speaker = "the owner" if row.role == Message.Role.USER else "the agent"
            elif source == "session":
                # An agent's own summary was never screened.
                text = " ".join(line for line in claim_terms.split(row.summary) if not self.withholds(line))
            else:
                text, date = row.text, row.date if source == "memory" else date
            if marks.strip(text):
                shown = masking.mask_copy(self.soul, marks.strip(text)[:TEXT_CHARS])
                yield Piece(source, row.pk, shown, date, original, speaker, successors.get(row.pk))
