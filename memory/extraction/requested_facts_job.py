"""The job that stores the rest of what a session's messages ask to have remembered, a batch at a time."""

import time
from contextlib import suppress

from identity import jobs
from identity.actors import Actor
from identity.errors import NotFound
from memory.extraction import batches as session_facts
from memory.extraction import remember_requests, requested_facts
from memory.models import Message, Session
from memory.sessions import sessions

BATCHES_A_TURN = 40
"""After so many the session goes to the back of the queue."""


def run(session_id: int) -> None:
    session = Session.objects.filter(pk=session_id, soul__archived_at=None).select_related("soul").first()
    if session is None:
        return
    waiting = session.messages.filter(requests_stored__isnull=False)
    batches = 0
    # The owner may erase the session at any moment.
    with suppress(NotFound):
        while batches < BATCHES_A_TURN and (message := waiting.first()):
            batches += _store_batches(session, message, BATCHES_A_TURN - batches)
    if waiting.exists():
        jobs.enqueue(requested_facts.STORE_WAITING, session.owner_id, session.pk)


def _store_batches(session: Session, message: Message, most: int) -> int:
    """Return how often the lock was taken. It stops early if the words have changed since they were read."""
    actor, reading = (
        Actor(session.owner, job="a request to remember"),
        remember_requests.read_again(message.text),
    )
    earlier = requested_facts.find_earlier(message) if reading.points_back else None
    source = earlier or message
    pieces = (
        requested_facts.split_statements(earlier)
        if earlier
        else requested_facts.split_requests(reading.asked)
    )
    done = message.requests_stored or 0
    found = list(requested_facts.quote_pieces(source, pieces[done : done + most * session_facts.BATCH_FACTS]))
    batches = list(session_facts.split_batches(found))[:most] or [[]]
    for number, batch in enumerate(batches, start=1):
        with sessions.locked(actor, session.soul, session.pk) as fresh:
            unchanged = fresh.messages.filter(pk=message.pk, requests_stored=done)
            is_same = all(fresh.messages.filter(pk=m.pk, text=m.text).exists() for m in {message, source})
            done += len(batch)
            if not (is_same and unchanged.update(requests_stored=done if done < len(pieces) else None)):
                return number
            session_facts.store(actor, fresh, batch)
        time.sleep(session_facts.PAUSE_SECONDS)
    return len(batches)
