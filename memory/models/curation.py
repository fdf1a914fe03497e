from django.db import models

from identity.models import Owned, Soul
from memory.models.memories import Memory

__all__ = ["Alias", "Entity", "Link", "Mention"]


class Link(Owned):
    """`source` supports, contradicts, supersedes, refines or relates to `target`."""

    class Kind(models.TextChoices):
        SUPPORTS = "supports"
        CONTRADICTS = "contradicts"
        SUPERSEDES = "supersedes"
        REFINES = "refines"
        RELATES = "relates"

    source = models.ForeignKey(Memory, models.CASCADE, related_name="links_out")
    target = models.ForeignKey(Memory, models.CASCADE, related_name="links_in")
    kind = models.CharField(max_length=16, choices=Kind)

    def __str__(self) -> str:
        return f"{self.source_id} {self.kind} {self.target_id}"


class Entity(Owned):
    soul = models.ForeignKey(Soul, models.CASCADE, related_name="entities")
    name = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.name


class Alias(Owned):
    """One name of an entity. Its main name has a row too."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="aliases")
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=200)
    key = models.CharField(max_length=200, help_text="The name as it is compared.")

    def __str__(self) -> str:
        return self.name


class Mention(Owned):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="mentions")
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="mentions")

    def __str__(self) -> str:
        return f"{self.entity_id} in {self.memory_id}"
