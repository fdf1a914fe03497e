"""Models for drafting the portrait, the user model and the persona."""

from django.db import models
from django.db.models import Q

from identity.models import Observation, Owned, Proposal, Soul
from memory.models.memories import Memory
from memory.models.sessions import Message, Session

SOURCES = ("memory", "session", "message", "observation")


class Facet(Owned):
    """The drafting schedule of a soul's portrait, user model or persona."""

    class Kind(models.TextChoices):
        PORTRAIT = "portrait", "portrait"
        USER_MODEL = "user-model", "user model"
        PERSONA = "persona", "persona"

    soul = models.ForeignKey(Soul, models.CASCADE, related_name="facets")
    kind = models.CharField(max_length=16, choices=Kind)
    active_day = models.PositiveIntegerField(
        help_text="The owner's count of activity days when it last came due or was drafted."
    )
    seen_at = models.DateTimeField(help_text="Evidence from after this is new.")
    due = models.BooleanField(default=False)
    request = models.TextField(blank=True, help_text="What the owner asked to have revised.")
    asks_agent = models.BooleanField(default=False)
    try_at = models.DateTimeField(
        null=True, help_text="When the route is next tried; in the future too while it is being asked."
    )
    tries = models.PositiveSmallIntegerField(default=0)
    failures = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="How often the route was unavailable. Those are not among `tries`."
    )
    error = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["try_at"], condition=Q(try_at__isnull=False), name="facets_to_try")]
        constraints = [models.UniqueConstraint(fields=["soul", "kind"], name="one_facet_of_a_kind")]

    def __str__(self) -> str:
        return self.get_kind_display()


class Draft(Owned):
    """A set of claims for one facet, and the proposal that they became."""

    facet = models.ForeignKey(Facet, models.CASCADE, related_name="drafts")
    author = models.CharField(max_length=200)
    checking = models.BooleanField(default=False, help_text="It waits for the critic's second pass.")
    checked_by = models.CharField(max_length=200, blank=True, help_text="The model of the second pass.")
    check_error = models.TextField(blank=True, help_text="Why the second pass was given up.")
    proposal = models.OneToOneField(Proposal, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(
        max_length=64, blank=True, help_text="Of the text that was proposed, which a proposal may outlive."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["facet"], condition=Q(checking=True), name="one_draft_in_check")
        ]

    def __str__(self) -> str:
        return f"Draft {self.pk}"


class Claim(Owned):
    """One statement in a draft. `fault` is set if the critic dropped it."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="claims")
    text = models.TextField(blank=True, help_text="Empty if it drew on something withheld or since erased.")
    digest = models.CharField(max_length=64, help_text="Of its words, to know it again without its text.")
    section = models.TextField(blank=True)
    replaces = models.TextField(blank=True)
    fault = models.TextField(blank=True, help_text="Why the critic dropped it.")
    erased = models.BooleanField(default=False, help_text="The owner erased some of its evidence.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Citation(Owned):
    """A reference to a claim's evidence. It copies no text, so erased text cannot survive here."""

    class Grade(models.TextChoices):
        HELPED = "helped"
        HURT = "hurt"
        MIXED = "mixed"

    class Strength(models.TextChoices):
        WEAK = "weak"
        MODERATE = "moderate"
        STRONG = "strong"

    claim = models.ForeignKey(Claim, models.CASCADE, related_name="citations")
    memory = models.ForeignKey(Memory, models.CASCADE, null=True, related_name="+")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    observation = models.ForeignKey(Observation, models.CASCADE, null=True, related_name="+")
    grade = models.CharField(max_length=16, choices=Grade, blank=True)
    strength = models.CharField(max_length=16, choices=Strength, blank=True)
    quote_start = models.PositiveIntegerField(null=True, help_text="Where its quotation is in the source.")
    quote_end = models.PositiveIntegerField(null=True)
    quote_hash = models.CharField(
        max_length=64, blank=True, help_text="Keyed. It shows that the source changed."
    )

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="a_citation_has_one_source",
                condition=Q(
                    *(Q(**{f"{name}__isnull": name != one for name in SOURCES}) for one in SOURCES),
                    _connector=Q.OR,
                ),
            )
        ]

    def __str__(self) -> str:
        return f"{self.source}:{getattr(self, f'{self.source}_id')}"

    @property
    def source(self) -> str:
        return next(name for name in SOURCES if getattr(self, f"{name}_id"))
