"""Check and store the facts that an agent sends when it closes a session."""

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


class OfferedFactBatch:
    """The facts sent with one close. Create it before locking, since that searches for the quotes."""

    def __init__(
        self, actor: Actor, soul: Soul, session_id: int, offered: Sequence[Offered | Refusal]
    ) -> None:
        self.actor, self.soul, self.offered = actor, soul, offered
        self.user_messages = Message.objects.filter(
            session=session_id, session__soul=soul, role=Message.Role.USER
        )
        given = [each.quote for each in offered[: facts.MAX_FACTS_PER_CLOSE] if isinstance(each, Offered)]
        self.quotes = _QuoteFinder(
            soul, list(self.user_messages.reverse()) if any(map(str.strip, given)) else []
        )
        for quote in given:
            self.quotes.find(quote)

    def store(self, session: Session) -> dict[int, Refusal]:
        """Store the facts under the session's lock. Return the refusals by their index in the list."""
        refused: dict[int, Refusal] = {}
        accepted = self._accept(session, refused)
        # A fact that supersedes a memory gets its own transaction, so that it can be refused alone.
        for _, group in groupby(accepted, key=lambda each: each[0] if each[2] else None):
            indexes, batch, superseded = zip(*group, strict=True)
            try:
                with transaction.atomic():
                    stored = memories.remember(
                        self.actor, self.soul, batch, origin=Memory.Origin.AGENT, session=session
                    )
                    self._supersede(stored[0], superseded[0])
            except Refusal as refusal:
                refused |= dict.fromkeys(indexes, refusal)
        if len(self.offered) > facts.MAX_FACTS_PER_CLOSE:
            refused[facts.MAX_FACTS_PER_CLOSE] = Invalid(
                f"A close takes {facts.MAX_FACTS_PER_CLOSE} facts. Send the rest in another."
            )
        return refused

    def _accept(self, session: Session, refused: dict[int, Refusal]) -> list[tuple[int, Fact, int | None]]:
        """Return `(index, fact, superseded id)` for each valid fact, and add the others to `refused`."""
        withheld = facts.WithheldText(session)
        accepted: dict[int, Offered] = {}
        quoted: dict[int, Extracted] = {}
        for index, each in enumerate(self.offered[: facts.MAX_FACTS_PER_CLOSE]):
            try:
                if isinstance(each, Refusal):
                    raise each
                message, quote = (
                    self._current_quotes.require(each.quote) if each.quote.strip() else (None, "")
                )
                withheld.require_absent(each.text, quote)
                limits.validate_text(each.text, "A memory", memories.MAX_TEXT_BYTES)
            except Refusal as refusal:
                refused[index] = refusal
                continue
            accepted[index] = each
            if message:
                quoted[index] = Extracted(each.text, message, quote)
        if not accepted:
            return []
        linked = dict(zip(quoted, batches.link_to_passages(session, list(quoted.values())), strict=True))
        # Do not use the current time, so that a repeated close gives the same date.
        spoken_at = self.user_messages.values_list("occurred_at", flat=True).last()
        date = spoken_at or max(session.active_at, session.closed_at or session.active_at)
        source = f"session {session.pk}"
        return [
            (index, linked.get(index) or Fact(each.text, date, source, session.project), each.supersedes)
            for index, each in accepted.items()
        ]

    @cached_property
    def _current_quotes(self) -> "_QuoteFinder":
        """The quotes, searched again if a message was added or words were hidden since the first search."""
        searched = [(message.pk, message.text) for message, _ in self.quotes.user_messages]
        if searched == list(self.user_messages.reverse().values_list("pk", "text")):
            return self.quotes
        return _QuoteFinder(self.soul, list(self.user_messages.reverse()))

    def _supersede(self, memory: Memory, earlier_id: int | None) -> None:
        if earlier_id and earlier_id != memory.pk:
            merges.require_unpinned(self.actor, memories.get(self.actor, self.soul, earlier_id))
            links.add(self.actor, self.soul, memory.pk, links.Kind.SUPERSEDES, earlier_id)


class _QuoteFinder:
    """Finds a quote in the first of `messages` that has it, and caches the result."""

    def __init__(self, soul: Soul, messages: list[Message]) -> None:
        self.soul = soul
        self.user_messages = [(message, quotes.Quotable(message.text)) for message in messages]
        self._found: dict[str, tuple[Message, str] | None] = {}

    def find(self, quote: str) -> tuple[Message, str] | None:
        if quote not in self._found:
            masked = masking.mask_copy(self.soul, quote)
            tried = ((message, said.find(masked)) for message, said in self.user_messages)
            self._found[quote] = next(((message, words) for message, words in tried if words), None)
        return self._found[quote]

    def require(self, quote: str) -> tuple[Message, str]:
        found = self.find(quote)
        if found:
            return found
        if not self.user_messages:
            advice = "Soulkeep was sent none of them. Give the fact again without a quote."
        else:
            advice = "Copy their words exactly, from one message, and nothing that was off the record."
        raise Invalid(
            f"The quote is not in the user's messages of this session. {advice}", code="no_such_quote"
        )
