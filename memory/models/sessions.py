from django.db import models

from identity.models import Owned, Soul

__all__ = ["Session"]


class Session(Owned):
    soul = models.ForeignKey(Soul, models.CASCADE, related_name="sessions")

    def __str__(self) -> str:
        return f"Session {self.pk}"
