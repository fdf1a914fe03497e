from celery import shared_task

from identity.jobs import model_task, owner_task
from memory import reading, sessions
from memory.models import Session


@model_task
def read(session_id: int) -> None:
    reading.run(session_id)


@owner_task
def add_passages(session_id: int) -> None:
    for session in Session.objects.filter(pk=session_id):
        sessions.add_passages(session)


@shared_task
def sweep() -> None:
    sessions.sweep()
