from celery import shared_task

from identity.jobs import owner_task
from memory import reading, sessions


@owner_task
def read(session_id: int) -> None:
    reading.run(session_id)


@shared_task
def sweep() -> None:
    sessions.sweep()
