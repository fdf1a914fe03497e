"""Store the facts that a user asks to have remembered.

The first batch is stored during the HTTP request. A message that asks for more is flagged, and
`requested_facts_job` stores the rest.
"""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import islice

from identity import jobs
from identity.actors import Actor
from memory.extraction import batches, facts, quotes, remember_requests
from memory.extraction.facts import Extracted
from memory.forgetting import marks
from memory.models import Memory, Message, Session
from textlib import pacing, sentences

STORE_REQUESTS_TASK = "memory.tasks.sessions.store_requests"


def split_requests(asked: Sequence[str]) -> list[str]:
    """Split the requested texts into pieces that each fit in one fact."""
    pieces = []
    for words in asked:
        pacing.pause()
        pieces += textwrap.wrap(words, facts.MAX_QUOTE_CHARS, expand_tabs=False, replace_whitespace=False)
    return pieces


def find_earlier(message: Message) -> Message | None:
    """Find the user's previous message, which a bare "remember that" refers to."""
    return Message.objects.filter(
        session=message.session_id, role=Message.Role.USER, pk__lt=message.pk
    ).last()


def split_statements(message: Message) -> list[str]:
    rest = remember_requests.parse(marks.strip(message.text)).rest
    return split_requests([" ".join(remember_requests.drop_questions(rest))])


def quote_pieces(message: Message, pieces: Sequence[str]) -> Iterator[Extracted]:
    said, end = quotes.Quotable(message.text), 0
    for piece in pieces:
        # The pieces are mostly in order, so searching on from the last one reads a long message once.
        start = message.text.find(piece, end)
        end = max(start, end)
        if start >= 0 or piece in message.text:
            quote = piece
        else:
            # Sentences with a question left out between them are not in the message as one piece.
            quote = said.find(piece) or said.find(sentences.split(piece)[0])
        yield Extracted(facts.format_owner_quote(piece), message, quote)


class FirstBatch:
    """Stores the facts that new messages ask for, until one batch is full.

    Use it under the session's lock.
    """

    def __init__(self, actor: Actor, session: Session) -> None:
        self.actor, self.session = actor, session
        self.facts_left, self.chars_left = batches.BATCH_FACTS, batches.BATCH_CHARS

    def store(self, asking: Sequence[tuple[Message, Sequence[str] | None]]) -> list[list[Memory]]:
        """Store facts, and return each message's memories.

        Each message comes with its pieces, or with None if it refers to the previous message.
        """
        taken = [self._take(message, pieces) for message, pieces in asking]
        batch = [fact for own, _ in taken for fact in own]
        stored = iter(batches.store(self.actor, self.session, batch))
        waiting = [message.pk for (message, _), (_, is_all) in zip(asking, taken, strict=True) if not is_all]
        if waiting:
            Message.objects.filter(pk__in=waiting).update(requests_stored=0)
            jobs.enqueue(STORE_REQUESTS_TASK, self.session.owner_id, self.session.pk)
        return [list(islice(stored, len(own))) for own, _ in taken]

    def _take(self, message: Message, pieces: Sequence[str] | None) -> tuple[list[Extracted], bool]:
        """Return the message's facts that fit in the batch, and whether all of them did."""
        if pieces is None:
            if self.facts_left <= 0:
                return [], False
            earlier = find_earlier(message)
            if not earlier or len(earlier.text) > self.chars_left:
                self.facts_left -= 1
                return [], not earlier
            message, pieces = earlier, split_statements(earlier)
        if not pieces:
            return [], True
        fitting = []
        for piece in pieces[: max(self.facts_left, 0)]:
            # A piece that is not verbatim in the message needs all of it normalised, which is slow.
            is_slow = len(message.text) > batches.BATCH_CHARS and piece not in message.text
            if is_slow or len(piece) > self.chars_left:
                break
            fitting.append(piece)
            self.chars_left -= len(piece)
        self.facts_left -= len(fitting)
        return list(quote_pieces(message, fitting)), len(fitting) == len(pieces)
