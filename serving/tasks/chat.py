from celery import shared_task

from serving.chat import replies


@shared_task
def sweep() -> None:
    replies.sweep()
