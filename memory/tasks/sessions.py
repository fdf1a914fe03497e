from celery import shared_task

from identity.jobs import llm_task, owner_task
from memory.extraction import closed_sessions, requested_facts_job
from memory.models import Session
from memory.sessions import sessions


@llm_task
def read(session_id: int) -> None:
    closed_sessions.run(session_id)


@owner_task
def add_passages(session_id: int) -> None:
    for session in Session.objects.filter(pk=session_id):
        sessions.add_passages(session)


@owner_task
def store_requests(session_id: int) -> None:
    requested_facts_job.run(session_id)


@shared_task
def sweep() -> None:
    sessions.sweep()
