"""What approving a proposal would add to the bootstrap, or take from it.

The files are laid out as sections twice, before and after. One that stays as it is cancels out, so its
text is never read.
"""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

from identity import privacy, scope
from identity.errors import Refusal
from identity.files import goals_file, paths, revisions, roles
from identity.files.change_sets import Effect
from identity.files.roles import Load
from identity.models import Revision, Soul
from identity.proposals.policies import Party
from identity.proposals.review_details import Review
from serving.bootstrap.layout import File, Shelf
from serving.bootstrap.sections import Section

CHARS_A_TOKEN = 4


@dataclass(frozen=True)
class Loading:
    """How one file stands in the bootstrap, before and after: whole, as a pointer, or not at all."""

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
class Footprint:
    change: int
    """In characters, of the full bootstrap, leaving working memory aside."""
    files: list[Loading]

    @property
    def chars(self) -> int:
        return abs(self.change)

    @property
    def tokens(self) -> int:
        return -(-self.chars // CHARS_A_TOKEN)


def of(review: Review) -> Footprint:
    proposal, soul = review.proposal, copy(review.proposal.soul)
    self_space = soul.self_space if proposal.self_space is None else proposal.self_space
    effects = [_written(review)] if proposal.is_text else review.effects
    with scope.owner(proposal.owner_id):
        held = _files(
            soul, effects, switches=self_space != soul.self_space, for_owner=review.turn.party == Party.OWNER
        )
        before = Shelf(soul, held.values()).sections()
        soul.self_space = self_space
        after = Shelf(soul, _changed(held, effects, accepts=proposal.is_text)).sections()
    old, new = ({paths.stored(section.path): section for section in side} for side in (before, after))
    return Footprint(
        sum(section.chars for section in after) - sum(section.chars for section in before),
        [Loading(paths.shown(e.path, self_space), old.get(e.source), new.get(e.target)) for e in effects],
    )


def _written(review: Review) -> Effect:
    path, before, after = review.changes[0]
    if roles.of(path) is roles.GOALS:
        with suppress(Refusal):
            after = goals_file.write(goals_file.parse(after))
    return Effect(path, path, before, after)


def _files(soul: Soul, effects: Iterable[Effect], *, switches: bool, for_owner: bool) -> dict[str, File]:
    texts = {effect.source: effect.before for effect in effects}
    rows = revisions.files_of(soul).filter(archived_at=None)
    if not for_owner:
        rows = rows.exclude(privacy.match_private_paths())
    if switches:
        heads = rows.filter(key__startswith="self/", load=Load.WHOLE).values("head")
        texts |= Revision.objects.filter(pk__in=heads).values_list("path", "content")
    return {row.path: File.stored(row, texts.get(row.path, "")) for row in rows}


def _changed(held: dict[str, File], effects: Iterable[Effect], *, accepts: bool) -> Iterable[File]:
    """Approving a text accepts the agent's unreviewed lines with it, which moving a file does not."""
    gone = {effect.source for effect in effects}
    files = {path: file for path, file in held.items() if path not in gone}
    for effect in effects:
        if effect.target:
            was = held.get(effect.source)
            unreviewed = bool(was and was.unreviewed and not accepts and effect.before == effect.after)
            files[effect.target] = File.supposed(effect.target, effect.after, unreviewed=unreviewed)
    return files.values()
