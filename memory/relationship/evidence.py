"""What a draft may draw on: one soul's memories, summaries, messages and observations, less the withheld."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber

from identity import masking
from identity.models import Soul
from memory import record, sentences
from memory.models import Link, Message, Session
from memory.relationship import wording
from memory.relationship.kinds import PERSONA, Kind

TEXT_CHARS = 6000
NEWEST_MEMORIES = 30
WEIGHTIEST_MEMORIES = 15
SESSIONS = 6
MESSAGES_A_SESSION = 8
OBSERVATIONS = 15

_ID = re.compile(r"([a-z]+):([0-9]{1,18})")
_ASKING = wording.telling("remember memorise save store record keep forget note between kidding joking")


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
    """The evidence for one kind of one soul. Withholding looks at whole sessions, so each is read once."""

    def __init__(self, soul: Soul, kind: Kind) -> None:
        self.soul, self.kind = soul, kind
        self._screened: set[int] = set()
        self._left: dict[int, str] = {}
        self._withheld: list[set[str]] = []

    def rows(self, source: str) -> QuerySet[Any]:
        if source == "memory":
            superseded = Link.objects.filter(kind=Link.Kind.SUPERSEDES).values("target")
            return self.soul.memories.filter(archived_at=None).exclude(pk__in=superseded)
        if source == "session":
            return self.soul.sessions.exclude(summary="")
        if source == "message":
            # What the agent said is evidence of how it behaved, and not of who its owner is.
            roles = Message.SPEAKERS if self.kind is PERSONA else [Message.Role.USER]
            return Message.objects.filter(session__soul=self.soul, role__in=roles)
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
        """Whether `text` draws on what was kept off the record in a recent session, or in a cited one."""
        self._screen([])
        said = wording.telling(text)
        return any(len(said & matter) >= (1 if len(matter) <= 3 else 2) for matter in self._withheld)

    @cached_property
    def _recent(self) -> list[Session]:
        return list(self.soul.sessions.order_by("-active_at", "-pk")[:SESSIONS])

    def _pieces(self, source: str, rows: Iterable[Any]) -> Iterator[Piece]:
        rows = list(rows)
        if source in ("session", "message"):
            self._screen(row.pk if source == "session" else row.session_id for row in rows)
        for row in rows:
            text, date, speaker = "", row.created_at, ""
            if source == "message":
                left = self._left.get(row.pk, row.text)[:TEXT_CHARS]
                text, date = "\n".join(sentences.typed(left)), row.occurred_at
                speaker = "the owner" if row.role == Message.Role.USER else "the agent"
            elif source == "session":
                # An agent's own summary was never screened.
                text = " ".join(line for line in wording.split(row.summary) if not self.withholds(line))
            else:
                text, date = row.text, row.date if source == "memory" else date
            if text.strip():
                yield Piece(source, row.pk, masking.mask_copy(self.soul, text[:TEXT_CHARS]), date, speaker)

    def _screen(self, cited: Iterable[int]) -> None:
        """Learn what was withheld in the recent sessions and the `cited` ones."""
        new = {*cited, *(session.pk for session in self._recent)} - self._screened
        self._screened |= new
        if new and (by_session := record.left_in(new)):
            self._left |= {pk: text for left in by_session.values() for pk, text in left.items()}
            self._withheld += _matters(by_session, self._left)


def _matters(session_ids: Collection[int], left: dict[int, str]) -> Iterator[set[str]]:
    """For each sentence that the owner withheld, its terms that they did not also say in that session."""
    heard = Message.objects.filter(session__in=session_ids, role=Message.Role.USER).order_by("session", "pk")
    for _, own in groupby(heard.values_list("session", "pk", "text").iterator(100), itemgetter(0)):
        kept, withheld = set(_ASKING), list[set[str]]()
        for _, pk, text in own:
            kept |= wording.telling(left.get(pk, text)[:TEXT_CHARS])
            if pk in left:
                withheld += map(wording.telling, sentences.typed(text[:TEXT_CHARS]))
        yield from filter(None, (matter - kept for matter in withheld))
