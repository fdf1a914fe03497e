"""The Celery application."""

import os

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "soulkeep.settings")

TRANSPORT_ALIASES["folder"] = "soulkeep.jobs.folder_broker:Transport"

app = Celery("soulkeep")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Requests run in a pool of threads, where a task would otherwise find no current application.
app.set_default()
