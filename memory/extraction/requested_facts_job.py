"""The background job that stores the remaining "remember this" facts of a session, a batch at a time."""

import time
from contextlib import suppress

from identity import jobs
from identity.actors import Actor
from identity.errors import NotFound
from memory.extraction import batches, remember_requests, requested_facts
from memory.models import Message, Session
from memory.sessions import sessions

MAX_BATCHES_PER_RUN = 40
"""After this many batches, the session goes to the back of the queue."""


def run(session_id: int) -> None:
    session = Session.objects.filter(pk=session_id, soul__archived_at=None).select_related("soul").first()
    if session is None:
        return
    waiting = session.messages.filter(requests_stored__isnull=False)
    batches_done = 0
    # The owner may erase the session at any moment.
    with suppress(NotFound):
        while batches_done < MAX_BATCHES_PER_RUN and (message := waiting.first()):
            batches_done += _store_batches(session, message, MAX_BATCHES_PER_RUN - batches_done)
    if waiting.exists():
        jobs.enqueue(requested_facts.STORE_REQUESTS_TASK, session.owner_id, session.pk)


def _store_batches(session: Session, message: Message, max_batches: int) -> int:
    """Store up to `max_batches`, and return how many were tried. Stop if the message has changed."""
    actor = Actor(session.owner, job="a request to remember")
    reading = remember_requests.parse_again(message.text)
    earlier = requested_facts.find_earlier(message) if reading.points_back else None
    source = earlier or message
    pieces = (
        requested_facts.split_statements(earlier)
        if earlier
        else requested_facts.split_requests(reading.asked)
    )
    done = message.requests_stored or 0
    found = list(
        requested_facts.quote_pieces(source, pieces[done : done + max_batches * batches.BATCH_FACTS])
    )
    to_store = list(batches.split_batches(found))[:max_batches] or [[]]
    for number, batch in enumerate(to_store, start=1):
        with sessions.locked(actor, session.soul, session.pk) as fresh:
            unchanged = fresh.messages.filter(pk=message.pk, requests_stored=done)
            is_same = all(fresh.messages.filter(pk=m.pk, text=m.text).exists() for m in {message, source})
            done += len(batch)
            if not (is_same and unchanged.update(requests_stored=done if done < len(pieces) else None)):
                return number
            batches.store(actor, fresh, batch)
        time.sleep(batches.PAUSE_SECONDS)
    return len(to_store)
