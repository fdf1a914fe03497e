"""Models for text that is hidden from the agent until the owner erases or restores it."""

from django.db import models

from identity.models import Owned, Soul


class Hiding(Owned):
    """One request to hide text, with its reason. It lasts until the owner erases or restores the text."""

    class Reason(models.TextChoices):
        OFF_THE_RECORD = "off_the_record", "You said that this was off the record"
        TAKEN_BACK = "taken_back", "You took this back"
        REQUESTED = "requested", "You asked for this to be forgotten"
        FORGOTTEN = "forgotten", "The agent was asked to forget this"
        BY_OWNER = "by_owner", "You hid this"
        CORRECTED = "corrected", "A memory that came from these words was corrected"
        MAY_BE_ERASED = "may_be_erased", "A memory that you erased may have come from these words"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="hidings")
    session = models.ForeignKey(
        "Session", models.SET_NULL, null=True, related_name="hidings", help_text="Where it was asked for."
    )
    reason = models.CharField(max_length=16, choices=Reason)

    def __str__(self) -> str:
        return self.get_reason_display()


class HiddenText(Owned):
    """Text that was moved out of a row and replaced there by a placeholder with its tag.

    Code that reads the row therefore cannot leak the text.
    """

    hiding = models.ForeignKey(Hiding, models.CASCADE, related_name="texts")
    table = models.CharField(max_length=50, help_text="A model's label.")
    row = models.PositiveBigIntegerField()
    field = models.CharField(max_length=50)
    tag = models.CharField(max_length=8)
    text = models.TextField()
    is_subject = models.BooleanField(help_text="It is what was to be hidden, and no echo of that.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["table", "row"])]

    def __str__(self) -> str:
        return self.text

    @property
    def place(self) -> str:
        kinds = {"memory.Message": "a message", "memory.Session": "a conversation’s summary or note"}
        if self.field == "title":
            return "a conversation’s title"
        return kinds.get(self.table, "a memory")
