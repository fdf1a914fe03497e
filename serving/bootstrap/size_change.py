"""Measure how approving a proposal would change the size of the bootstrap.

The files are laid out twice, before and after. An unchanged file cancels out, so its text is never read.
"""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

from identity import privacy, scope
from identity.errors import Refusal
from identity.files import goals_file, paths, revisions, roles
from identity.files.change_sets import StepEffect
from identity.files.roles import Load
from identity.models import Revision, Soul
from identity.proposals.policies import Party
from identity.proposals.review_details import Review
from serving.bootstrap.layout import BootstrapFile, BootstrapLayout
from serving.bootstrap.sections import Section

CHARS_PER_TOKEN = 4


@dataclass(frozen=True)
class SectionChange:
    """One file's section before and after the change: whole, a pointer, or None if it is not loaded."""

    path: str
    before: Section | None
    after: Section | None

    @property
    def pointer(self) -> str:
        """The pointer's line, if it is new."""
        old, new = (part.text.partition("\n")[0] if part else "" for part in (self.before, self.after))
        return new if self.after and self.after.load == "pointer" and new != old else ""

    @property
    def switches(self) -> bool:
        return (self.before and self.before.load) != (self.after and self.after.load)


@dataclass(frozen=True)
class SizeChange:
    change: int
    """The change in characters of the full bootstrap, without working memory."""
    files: list[SectionChange]

    @property
    def chars(self) -> int:
        return abs(self.change)

    @property
    def tokens(self) -> int:
        return -(-self.chars // CHARS_PER_TOKEN)


def measure(review: Review) -> SizeChange:
    proposal, soul = review.proposal, copy(review.proposal.soul)
    self_space = soul.self_space if proposal.self_space is None else proposal.self_space
    effects = [_build_text_effect(review)] if proposal.is_text else review.effects
    with scope.owner(proposal.owner_id):
        current = _load_files(
            soul, effects, switches=self_space != soul.self_space, for_owner=review.turn.party == Party.OWNER
        )
        before = BootstrapLayout(soul, current.values()).build_sections()
        soul.self_space = self_space
        after = BootstrapLayout(
            soul, _apply_effects(current, effects, accepts=proposal.is_text)
        ).build_sections()
    old = {paths.get_stored_path(section.path): section for section in before}
    new = {paths.get_stored_path(section.path): section for section in after}
    return SizeChange(
        sum(section.chars for section in after) - sum(section.chars for section in before),
        [
            SectionChange(paths.get_display_path(e.path, self_space), old.get(e.source), new.get(e.target))
            for e in effects
        ],
    )


def _build_text_effect(review: Review) -> StepEffect:
    path, before, after = review.changes[0]
    if roles.get_role(path) is roles.GOALS:
        with suppress(Refusal):
            after = goals_file.format_entries(goals_file.parse(after))
    return StepEffect(path, path, before, after)


def _load_files(
    soul: Soul, effects: Iterable[StepEffect], *, switches: bool, for_owner: bool
) -> dict[str, BootstrapFile]:
    texts = {effect.source: effect.before for effect in effects}
    rows = revisions.list_all_files(soul).filter(archived_at=None)
    if not for_owner:
        rows = rows.exclude(privacy.match_private_paths())
    if switches:
        heads = rows.filter(key__startswith="self/", load=Load.WHOLE).values("head")
        texts |= Revision.objects.filter(pk__in=heads).values_list("path", "content")
    return {row.path: BootstrapFile.from_row(row, texts.get(row.path, "")) for row in rows}


def _apply_effects(
    current: dict[str, BootstrapFile], effects: Iterable[StepEffect], *, accepts: bool
) -> Iterable[BootstrapFile]:
    """Return the files after the effects.

    Approving a text also accepts the agent's unreviewed lines in it (`accepts`). Moving a file does not.
    """
    gone = {effect.source for effect in effects}
    files = {path: file for path, file in current.items() if path not in gone}
    for effect in effects:
        if effect.target:
            was = current.get(effect.source)
            unreviewed = bool(was and was.unreviewed and not accepts and effect.before == effect.after)
            files[effect.target] = BootstrapFile.from_text(effect.target, effect.after, unreviewed=unreviewed)
    return files.values()
