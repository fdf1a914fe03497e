from celery import shared_task

from chat import replies


@shared_task(name="serving.tasks.chat.sweep")
def sweep() -> None:
    replies.sweep()
