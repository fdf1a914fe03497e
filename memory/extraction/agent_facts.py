"""The facts that an agent gives when it closes a session."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from django.db import transaction

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Invalid, Refusal
from identity.models import Soul
from memory.curation import merges
from memory.extraction import batches, facts, quotes
from memory.extraction.facts import Extracted, Offered
from memory.memories import links, memories
from memory.memories.memories import Fact
from memory.models import Memory, Message, Session


class Offer:
    """Make it before the lock is taken, since it looks for the quotes. Call `store` under the lock."""

    def __init__(
        self, actor: Actor, soul: Soul, session_id: int, offered: Sequence[Offered | Refusal]
    ) -> None:
        self.actor, self.soul, self.offered = actor, soul, offered
        self.heard = Message.objects.filter(session=session_id, session__soul=soul, role=Message.Role.USER)
        given = [each.quote for each in offered[: facts.FACTS_A_CLOSE] if isinstance(each, Offered)]
        self.quotes = _Quotes(soul, list(self.heard.reverse()) if any(map(str.strip, given)) else [])
        for quote in given:
            self.quotes.find(quote)

    def store(self, session: Session) -> dict[int, Refusal]:
        """Return those that are refused, by their place in the list."""
        refused: dict[int, Refusal] = {}
        accepted = self._accept(session, refused)
        for _, group in groupby(accepted, key=lambda each: each[0] if each[2] else None):
            places, batch, superseded = zip(*group, strict=True)
            try:
                with transaction.atomic():
                    stored = memories.remember(
                        self.actor, self.soul, batch, origin=Memory.Origin.AGENT, session=session
                    )
                    self._supersede(stored[0], superseded[0])
            except Refusal as refusal:
                refused |= dict.fromkeys(places, refusal)
        if len(self.offered) > facts.FACTS_A_CLOSE:
            refused[facts.FACTS_A_CLOSE] = Invalid(
                f"A close takes {facts.FACTS_A_CLOSE} facts. Send the rest in another."
            )
        return refused

    def _accept(self, session: Session, refused: dict[int, Refusal]) -> list[tuple[int, Fact, int | None]]:
        """Each fact that may be stored, between its place and the memory that it supersedes."""
        withheld = facts.Withheld(session)
        accepted: dict[int, Offered] = {}
        quoted: dict[int, Extracted] = {}
        for place, each in enumerate(self.offered[: facts.FACTS_A_CLOSE]):
            try:
                if isinstance(each, Refusal):
                    raise each
                message, quote = (
                    self._current_quotes.require(each.quote) if each.quote.strip() else (None, "")
                )
                withheld.require_absent(each.text, quote)
                limits.validate_text(each.text, "A memory", memories.TEXT_BYTES)
            except Refusal as refusal:
                refused[place] = refusal
                continue
            accepted[place] = each
            if message:
                quoted[place] = Extracted(each.text, message, quote)
        if not accepted:
            return []
        tied = dict(zip(quoted, batches.tie_to_passages(session, list(quoted.values())), strict=True))
        # Not the present, so that a repeated close gives the same date.
        spoken_at = self.heard.values_list("occurred_at", flat=True).last()
        date = spoken_at or max(session.active_at, session.closed_at or session.active_at)
        source = f"session {session.pk}"
        return [
            (place, tied.get(place) or Fact(each.text, date, source, session.project), each.supersedes)
            for place, each in accepted.items()
        ]

    @cached_property
    def _current_quotes(self) -> "_Quotes":
        """A message may have come, or words may have been hidden, since the quotes were looked for."""
        searched = [(message.pk, message.text) for message, _ in self.quotes.heard]
        if searched == list(self.heard.reverse().values_list("pk", "text")):
            return self.quotes
        return _Quotes(self.soul, list(self.heard.reverse()))

    def _supersede(self, memory: Memory, earlier_id: int | None) -> None:
        if earlier_id and earlier_id != memory.pk:
            merges.require_unpinned(self.actor, memories.get(self.actor, self.soul, earlier_id))
            links.add(self.actor, self.soul, memory.pk, links.Kind.SUPERSEDES, earlier_id)


class _Quotes:
    """Finds each quote once, in the first of `messages` that has it."""

    def __init__(self, soul: Soul, messages: list[Message]) -> None:
        self.soul = soul
        self.heard = [(message, quotes.Quotable(message.text)) for message in messages]
        self._found: dict[str, tuple[Message, str] | None] = {}

    def find(self, quote: str) -> tuple[Message, str] | None:
        if quote not in self._found:
            masked = masking.mask_copy(self.soul, quote)
            tried = ((message, said.find(masked)) for message, said in self.heard)
            self._found[quote] = next(((message, words) for message, words in tried if words), None)
        return self._found[quote]

    def require(self, quote: str) -> tuple[Message, str]:
        found = self.find(quote)
        if found:
            return found
        if not self.heard:
            advice = "Soulkeep was sent none of them. Give the fact again without a quote."
        else:
            advice = "Copy their words exactly, from one message, and nothing that was off the record."
        raise Invalid(
            f"The quote is not in the user's messages of this session. {advice}", code="no_such_quote"
        )
