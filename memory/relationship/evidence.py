"""What a draft may draw on: one soul's memories, summaries, messages and observations, less the withheld."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber

from identity import masking
from identity.models import Soul
from memory import marks, sentences
from memory.forgetting.statements import Statements
from memory.models import HiddenText, Link, Memory, Message, Session
from memory.relationship import wording
from memory.relationship.kinds import PERSONA, Kind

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
    speaker: str = ""

    @property
    def id(self) -> str:
        return f"{self.source}:{self.pk}"


class Shelf:
    """The evidence for one kind of one soul."""

    def __init__(self, soul: Soul, kind: Kind) -> None:
        self.soul, self.kind = soul, kind

    def rows(self, source: str) -> QuerySet[Any]:
        if source == "memory":
            superseded = Link.objects.filter(kind=Link.Kind.SUPERSEDES).values("target")
            return self.soul.memories.filter(kind=Memory.Kind.FACT, archived_at=None).exclude(
                pk__in=superseded
            )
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
        """Whether `text` says what is hidden."""
        return bool(self._hidden.find(text))

    @cached_property
    def _hidden(self) -> Statements:
        texts = HiddenText.objects.filter(hiding__soul=self.soul, is_subject=True)
        return Statements(texts.values_list("text", flat=True), self.soul.owner.username)

    @cached_property
    def _recent(self) -> list[Session]:
        return list(self.soul.sessions.order_by("-active_at", "-pk")[:SESSIONS])

    def _pieces(self, source: str, rows: Iterable[Any]) -> Iterator[Piece]:
        for row in rows:
            text, date, speaker = "", row.created_at, ""
            if source == "message":
                left = marks.ANY.sub("\n", row.text[:TEXT_CHARS])
                text, date = "\n".join(sentences.typed(left)), row.occurred_at
                speaker = "the owner" if row.role == Message.Role.USER else "the agent"
            elif source == "session":
                # An agent's own summary was never screened.
                text = " ".join(line for line in wording.split(row.summary) if not self.withholds(line))
            else:
                text, date = row.text, row.date if source == "memory" else date
            if text.strip():
                yield Piece(source, row.pk, masking.mask_copy(self.soul, text[:TEXT_CHARS]), date, speaker)
