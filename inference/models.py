from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models


class Route(models.Model):
    """The endpoint and LLM for one kind of work. Without a row, that work is done without an LLM."""

    class Name(models.TextChoices):
        CONVERSATION = "conversation", "conversation"
        FAST = "fast", "fast"
        BATCH = "batch", "batch"

    class Effort(models.TextChoices):
        NONE = "none", "none"
        MINIMAL = "minimal", "minimal"
        LOW = "low", "low"
        MEDIUM = "medium", "medium"
        HIGH = "high", "high"

    name = models.CharField(
        max_length=16,
        choices=Name,
        unique=True,
        help_text="conversation writes for people to read, fast makes quick judgements, batch works unseen.",
    )
    base_url = models.CharField(
        "address",
        max_length=300,
        # URLValidator refuses a bare host name, such as a container's.
        validators=[
            RegexValidator(r"\Ahttps?://[^\s/?#@]+(/[^\s?#]*)?\Z", "Give an http:// or https:// address.")
        ],
        help_text="An OpenAI-compatible endpoint, such as http://127.0.0.1:11434/v1 for Ollama.",
    )
    model = models.CharField(max_length=200, help_text="The model’s name at that endpoint.")
    sealed_key = models.TextField(blank=True, editable=False)
    timeout = models.PositiveSmallIntegerField(
        default=120, validators=[MinValueValidator(1), MaxValueValidator(600)], help_text="In seconds."
    )
    reasoning_effort = models.CharField(
        max_length=16,
        choices=Effort,
        blank=True,
        help_text="For a model that reasons: less is faster and cheaper. Leave it empty for the model’s own.",
    )

    def __str__(self) -> str:
        return self.name
