"""The Celery worker, its scheduler and its broker."""
