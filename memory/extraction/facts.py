"""Types and checks shared by every source of a session's facts: the user, the agent, an LLM and the owner."""

from dataclasses import dataclass
from functools import cached_property

from identity.actors import Actor
from identity.errors import Conflict, Invalid
from identity.models import Soul
from identity.transactions import lock_soul
from memory.forgetting import hiding, marks, tombstones
from memory.forgetting.similar_sentences import Statements
from memory.memories import memories
from memory.memories.memories import Fact
from memory.models import HiddenText, Hiding, Memory, Message, Session
from textlib import sentences

MAX_FACTS_PER_CLOSE = 100
# At four bytes a character, this is still within a memory's limit.
MAX_QUOTE_CHARS = 3500


@dataclass(frozen=True)
class Offered:
    """A fact that the agent sends when it closes a session."""

    text: str
    quote: str = ""
    supersedes: int | None = None


@dataclass(frozen=True)
class Extracted:
    """A fact found in a message. `quote` is part of the message, or empty if the LLM gave none."""

    text: str
    message: Message
    quote: str


def format_owner_quote(words: str) -> str:
    """Quote the owner without rewording, so that "I" stays clear and no meaning is lost in any language."""
    return f"The owner said: “{words.rstrip('.!。 ')}”"


def keep_passage(actor: Actor, soul: Soul, passage_id: int) -> Memory:
    """Store a passage as a fact, at the owner's request."""
    actor.require_owner(soul)
    with lock_soul(soul):
        passage = memories.get(actor, soul, passage_id)
        if not (passage.is_passage and passage.session and passage.message):
            raise Invalid("This is a fact already. Only a passage can be kept as one.")
        needs_context = passage.context_speaker == passage.speaker or sentences.is_question(passage.context)
        if passage.context and needs_context:
            text = marks.strip(passage.text_in_context)
        elif passage.speaker == Message.Role.USER:
            text = format_owner_quote(marks.strip(passage.text))
        else:
            text = f"The assistant said: “{marks.strip(passage.text)}”"
        fact = Fact(
            text, passage.date, passage.source, passage.project, passage.message, passage, passage.text
        )
        [kept] = memories.remember(
            actor, passage.session.soul, [fact], origin=Memory.Origin.OWNER, session=passage.session
        )
        return memories.set_archived(actor, soul, kept.pk, False)


class WithheldText:
    """The hidden and erased text that a session's new facts must not repeat."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def require_absent(self, text: str, quote: str) -> None:
        """Refuse a fact that repeats such text, unless `quote` shows that the user also said it openly."""
        says_hidden = any(hidden.find(text) and not hidden.find(quote) for hidden in self._hidden)
        if says_hidden or self.session.hides == Session.Hides.ALL:
            raise Conflict(
                "This is off the record, or was asked to be forgotten. Leave it out.", code="hidden"
            )
        if not quote and self._erased.cut(text) != text:
            raise Conflict("This was erased or corrected. Leave it out.", code="erased")

    @cached_property
    def _hidden(self) -> list[Statements]:
        """The text hidden at the user's request in this session, and by anyone since it began."""
        soul = self.session.soul
        since = HiddenText.objects.filter(
            hiding__soul=soul, is_subject=True, created_at__gte=self.session.created_at
        ).exclude(hiding__reason=Hiding.Reason.CORRECTED)
        later = Statements(since.values_list("text", flat=True), soul.owner.username)
        return [hiding.read_statements(self.session), later]

    @cached_property
    def _erased(self) -> tombstones.ErasedWords:
        return tombstones.ErasedWords(self.session.soul.owner, as_facts=True)
