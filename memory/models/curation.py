"""Models for curation: links between memories, entities, findings and merges."""

from django.db import models
from django.db.models import F, Q

from identity.models import Owned, Soul
from memory.models.memories import Memory, Store


class Link(Owned):
    """`source` supports, contradicts, supersedes, refines or relates to `target`."""

    class Kind(models.TextChoices):
        SUPPORTS = "supports", "supports"
        CONTRADICTS = "contradicts", "contradicts"
        SUPERSEDES = "supersedes", "replaces"
        REFINES = "refines", "adds detail to"
        RELATES = "relates", "relates to"

    source = models.ForeignKey(Memory, models.CASCADE, related_name="links_out")
    target = models.ForeignKey(Memory, models.CASCADE, related_name="links_in")
    kind = models.CharField(max_length=16, choices=Kind)
    author = models.CharField(max_length=200, blank=True)
    finding = models.ForeignKey(
        "Finding", models.SET_NULL, null=True, related_name="links", help_text="Whose verdict made it."
    )

    class Meta:
        indexes = [models.Index(fields=["kind", "owner"])]
        constraints = [
            models.UniqueConstraint(fields=["source", "target", "kind"], name="one_link_of_a_kind"),
            models.CheckConstraint(condition=~Q(source=F("target")), name="no_link_to_itself"),
        ]

    def __str__(self) -> str:
        return f"{self.source_id} {self.kind} {self.target_id}"


class Entity(Owned):
    """A person, project or other named thing that memories mention."""

    NAME_CHARS = 200

    class State(models.TextChoices):
        # Seen only where any word would be capitalized. Mentions are kept in case it proves to be a name.
        DOUBTFUL = "doubtful"
        FOUND = "found"
        NAMED = "named", "named by the owner or the agent"
        DISMISSED = "dismissed"

    IN_USE = (State.FOUND, State.NAMED)

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="entities")
    name = models.CharField(max_length=NAME_CHARS)
    state = models.CharField(max_length=16, choices=State, default=State.FOUND)

    class Meta:
        verbose_name_plural = "entities"
        indexes = [models.Index(fields=["soul", "state"])]

    def __str__(self) -> str:
        return self.name


class Alias(Owned):
    """One name of an entity. Its main name has a row too."""

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="aliases")
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=Entity.NAME_CHARS)
    key = models.CharField(max_length=Entity.NAME_CHARS, help_text="The name as it is compared.")
    first_word = models.CharField(max_length=Entity.NAME_CHARS, help_text="Of the key, to look it up by.")

    class Meta:
        verbose_name_plural = "aliases"
        constraints = [
            models.UniqueConstraint(fields=["soul", "first_word", "key"], name="one_entity_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class Mention(Owned):
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="mentions")
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="mentions", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "memory"], name="one_mention_a_memory")]

    def __str__(self) -> str:
        return f"{self.entity_id} in {self.memory_id}"


class Finding(Owned):
    """A memory, or a pair of them, that needs a verdict.

    It holds none of their text, and is kept after the verdict so that it is not raised again.
    """

    class Kind(models.TextChoices):
        DUPLICATE = "duplicate", "Likely duplicates"
        CONFLICT = "conflict", "Possible conflict"
        STALE = "stale", "Possibly out of date"

    class Verdict(models.TextChoices):
        KEEP = "keep", "kept as it was"
        ARCHIVE = "archive", "archived"
        MERGE = "merge", "merged"
        SUPERSEDES = "supersedes", "one replaces the other"
        CONTRADICTS = "contradicts", "linked as contradicting"
        SUPPORTS = "supports", "one supports the other"
        REFINES = "refines", "one adds detail to the other"
        RELATES = "relates", "linked as related"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="findings")
    kind = models.CharField(max_length=16, choices=Kind)
    reason = models.CharField(max_length=200)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="findings")
    other = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")

    verdict = models.CharField(max_length=16, choices=Verdict, blank=True)
    judge = models.CharField(max_length=200, blank=True)
    judged_at = models.DateTimeField(null=True)
    reserved = models.BooleanField(
        default=False, help_text="The owner has had a say, so only they have more."
    )
    asked_at = models.DateTimeField(null=True, help_text="When the route was last asked.")
    retry_at = models.DateTimeField(null=True, help_text="When a route that was unavailable is asked again.")
    failures = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="How often the route failed."
    )
    note = models.CharField(max_length=200, blank=True, help_text="Why the route left it.")

    class Meta:
        indexes = [models.Index(fields=["soul", "verdict"])]
        constraints = [
            models.CheckConstraint(condition=Q(other=None) | Q(memory__lt=F("other")), name="pair_in_order"),
            models.UniqueConstraint(fields=["memory", "other"], name="one_finding_a_pair"),
            models.UniqueConstraint(fields=["memory"], condition=Q(other=None), name="one_finding_of_one"),
        ]

    def __str__(self) -> str:
        return f"Finding {self.pk}"

    @property
    def memories(self) -> list[Memory]:
        """The finding's one or two memories, oldest first."""
        return sorted(filter(None, [self.memory, self.other]), key=lambda memory: (memory.date, memory.pk))

    @property
    def verdicts(self) -> list[str]:
        """The verdicts that this finding can be given."""
        if self.other_id is None:
            return [self.Verdict.KEEP.value, self.Verdict.ARCHIVE.value]
        return [verdict for verdict in self.Verdict.values if verdict != self.Verdict.ARCHIVE]


class Merge(Owned):
    """`folded` was folded into `kept`. Both keep their rows and their texts."""

    finding = models.ForeignKey(Finding, models.SET_NULL, null=True, related_name="merges")
    kept = models.ForeignKey(Memory, models.CASCADE, related_name="merges_in")
    folded = models.ForeignKey(Memory, models.CASCADE, related_name="merges_out")
    made_kept = models.BooleanField(help_text="`kept` is a new wording, written for this merge.")
    was_pinned = models.BooleanField(help_text="Of `folded`.")
    gave_pin = models.BooleanField(help_text="To `kept`.")
    gave_importance = models.FloatField(help_text="To `kept`.")
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.folded_id} into {self.kept_id}"


class Survey(Owned):
    """The position that the curation scan has reached in a store."""

    store = models.OneToOneField(Store, models.CASCADE, related_name="survey")
    version = models.PositiveBigIntegerField(default=0, help_text="The first that is not wholly read.")
    after = models.PositiveBigIntegerField(default=0, help_text="The last memory read of that version.")
    day = models.PositiveIntegerField(default=0, help_text="The activity day up to which memories have aged.")

    def __str__(self) -> str:
        return f"Survey {self.pk}"
