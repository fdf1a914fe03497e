"""Group the matches of an erasure into choices, which the owner ticks on the confirmation page."""

from collections import defaultdict
from dataclasses import dataclass, field

from identity.files import paths, titles
from identity.models import Soul
from identity.proposals import owner_proposals
from memory.forgetting import text_fields
from memory.forgetting.similar_sentences import Similarity
from memory.forgetting.text_fields import CORRECTIONS, GOALS, PROPOSALS, REVISIONS, Place
from memory.models import Message

MAX_LOOSE_CHOICES = 30


@dataclass
class Choice:
    key: str
    label: str
    places: list[Place] = field(default_factory=list)
    suggested: bool = True
    needs_moderator: bool = False
    """The words are in a file's current text, and removing them needs a moderator's approval."""

    @property
    def sentences(self) -> list[str]:
        shown = [place for place in self.places if place.field != "quote"] or self.places
        return list(dict.fromkeys(words for place in shown for words in place.words))

    @property
    def changes_history(self) -> bool:
        return any(place.table is REVISIONS for place in self.places)


def group_choices(soul: Soul, found: list[Place]) -> list[Choice]:
    """Group places into choices: close matches first and suggested, then a limited number of loose ones."""
    groups: dict[tuple[bool, str, str], list[Place]] = defaultdict(list)
    for place in found:
        groups[(place.likeness == Similarity.LOOSE, *_get_key_and_label(soul, place))].append(place)
    choices = {False: list[Choice](), True: list[Choice]()}
    for (is_loose, key, label), places in groups.items():
        choice = Choice(f"{key}:loose" if is_loose else key, label, places, suggested=not is_loose)
        if places[0].table is REVISIONS:
            _apply_file_rules(soul, choice)
        choices[is_loose].append(choice)
    return [*choices[False], *choices[True][-MAX_LOOSE_CHOICES:]]


def _apply_file_rules(soul: Soul, choice: Choice) -> None:
    file = choice.places[0].row.file
    # Words in a protected identity file are erased only if the owner ticks them.
    choice.suggested &= paths.is_private(file.path) or not file.protected
    # Erasing from a file's current text must not bypass the soul's approval policy.
    choice.needs_moderator = owner_proposals.needs_proposal(soul, file) and any(
        place.row.pk == file.head_id for place in choice.places
    )


def _get_key_and_label(soul: Soul, place: Place) -> tuple[str, str]:
    """Return the key and the label of the choice that a place belongs to."""
    row, model = place.row, place.table.model
    if place.table is GOALS or (place.table is REVISIONS and row.file.key == paths.GOALS):
        return "goals", "Goals, and their history"
    if place.table is REVISIONS:
        path = paths.get_display_path(row.file.path, soul.self_space)
        return (
            f"file:{row.file_id}",
            f"The file “{titles.get_title(row.file.path)}” ({path}), and its history",
        )
    if place.table is text_fields.FACTS or place.table is CORRECTIONS:
        pk = row.memory_id if place.table is CORRECTIONS else row.pk
        return f"memory:{pk}", "A memory"
    if model is Message:
        speaker = {"user": "Your message", "assistant": f"{soul.name}’s reply"}.get(
            row.role, "A tool’s output"
        )
        return f"message:{row.pk}", f"{speaker} in a conversation"
    if place.table is text_fields.SESSIONS:
        return f"session:{row.pk}", "A conversation’s title, summary or note"
    if place.table is PROPOSALS or hasattr(row, "proposal_id"):
        pk = row.pk if place.table is PROPOSALS else row.proposal_id
        return f"proposal:{pk}", f"Proposal {pk}"
    label = (
        "Hidden words" if place.table is text_fields.HIDDEN_TEXTS else f"{model._meta.verbose_name} {row.pk}"
    )
    return f"{model._meta.model_name}:{row.pk}", label.capitalize()
