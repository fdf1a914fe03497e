"""Build what a reviewer sees of a proposal. `reviews` checks permissions and enters the owner's scope."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from identity import drift, privacy
from identity.actors import Actor
from identity.drift import core_values
from identity.files import change_sets, paths, revisions
from identity.models import EarlierText, Evidence, Observation, Proposal, Revision, SelfFile, Soul
from identity.proposals import conflicts, flags, lifecycle, policies
from identity.proposals.policies import Parties, Party
from textlib import diffs

REWRITE_SHARE = 0.5


class FileChange(NamedTuple):
    """A file's text before and after. A text is empty if no file is in use at the path."""

    path: str
    before: str
    after: str


@dataclass(frozen=True)
class ApprovalPreview:
    """What approval would do now: give `file` the text `after`, or apply `change_set`."""

    seal: str
    texts: flags.Texts
    file: SelfFile | None = None
    after: str = ""
    change_set: change_sets.ChangeSet | None = None


@dataclass(frozen=True)
class ApprovalState:
    """The approvals that a proposal needs and has, and what one person, of `party`, may do about it."""

    party: Party | None
    needed: Parties
    given: Party | None

    @property
    def missing(self) -> Parties:
        # A first approval counts only while two are needed: a policy may have changed since.
        return self.needed - {self.given} if self.takes_two else self.needed

    @property
    def takes_two(self) -> bool:
        return len(self.needed) > 1

    @property
    def waits_for(self) -> str:
        return policies.format_parties(self.missing, reader=self.party)

    @property
    def may_approve(self) -> bool:
        return not self.needed or self.party in self.missing

    @property
    def may_edit(self) -> bool:
        return not self.needed or self.party in self.needed

    @property
    def may_reject(self) -> bool:
        return self.may_edit or self.party == Party.OWNER

    @property
    def is_last(self) -> bool:
        return self.missing <= {self.party}


@dataclass(frozen=True)
class Review:
    proposal: Proposal
    observations: list[Observation]
    earlier: list[EarlierText]
    turn: ApprovalState
    changes: tuple[FileChange, ...] = ()
    """Every file that approval changes. Private files are listed only for the owner."""
    effects: tuple[change_sets.StepEffect, ...] = ()
    """For a proposal with no text, its steps, including moves and changes of protection."""
    seal: str = ""
    """A fingerprint of the revisions and texts shown. Approval needs it, so nothing else can be applied."""
    assessment: drift.Assessment | None = None
    confirmation: str = ""
    """The extra value that approving a flagged change needs."""
    merged: bool = False
    unreviewed: diffs.Diff | None = None
    """The agent's own earlier changes to the file, which approval accepts too."""
    reaches: tuple[str, ...] = ()
    """For the shared layer, the names of the souls that inherit it."""
    withheld: bool = False
    """The proposal also changes private files, which this reader may not see."""
    lacks_moderator: bool = False
    unshared: int = 0
    """How many cited observations this reader may not see."""
    asked: diffs.Diff | None = None
    """For a conflict, the change as it was sent."""
    abridged: bool = False
    """This reader sees one line of the file, and so cannot edit it."""

    @property
    def before(self) -> str:
        return self.changes[0].before if self.proposal.is_text else ""

    @property
    def after(self) -> str:
        return self.changes[0].after if self.proposal.is_text else ""

    @cached_property
    def diff(self) -> diffs.Diff:
        return diffs.diff(self.before, self.after)

    @property
    def is_rewrite(self) -> bool:
        """Whether so little of the old text stays that the new text is easier to read than a diff."""
        return bool(self.after) and self.diff.removed >= REWRITE_SHARE * len(self.before)

    @property
    def reason(self) -> str:
        return self.proposal.own_reason if self.turn.party == Party.OWNER else self.proposal.reason

    @property
    def is_approvable(self) -> bool:
        """Whether this reader can approve the proposal without editing it."""
        return bool(self.seal) and self.proposal.is_pending and self.turn.may_approve

    @property
    def is_rejectable(self) -> bool:
        return self.proposal.is_open and self.turn.may_reject

    @property
    def releases(self) -> bool:
        """Whether approval shows the text to moderators, who have not seen it."""
        return self.proposal.owner_only and bool(self.seal) and not self.turn.is_last


def preview_approval(proposal: Proposal) -> ApprovalPreview | None:
    """Return what approval would do, or None if the proposal is decided or cannot apply.

    For a proposal in conflict, the text is a suggested resolution.
    """
    if proposal.in_conflict and proposal.is_text:
        file = revisions.get_or_build_file(proposal.soul, proposal.path)
        text = conflicts.suggest(proposal.base, proposal.content, file.head)
        return ApprovalPreview(lifecycle.make_seal(proposal, file, text), {file.path: text}, file, text)
    if not proposal.is_pending:
        return None
    if proposal.act == Proposal.Act.UNMARK and not _is_still_marked(proposal):
        return None
    if not proposal.is_text:
        change_set = change_sets.load_current(proposal)
        return (
            ApprovalPreview(change_set.seal, change_set.texts(), change_set=change_set)
            if change_set
            else None
        )
    file = revisions.get_or_build_file(proposal.soul, proposal.path)
    after = lifecycle.merge_with_file(proposal, file)
    if after is None:
        return None
    return ApprovalPreview(lifecycle.make_seal(proposal, file, after), {file.path: after}, file, after)


def _is_still_marked(proposal: Proposal) -> bool:
    return proposal.content in core_values.get_file_marks(proposal.soul, proposal.path).marked


def get_approval_state(actor: Actor, proposal: Proposal) -> ApprovalState:
    party = policies.get_party(actor.user, proposal.soul)
    given = policies.get_party(proposal.first_approver, proposal.soul)
    return ApprovalState(party, policies.get_proposal_approvers(proposal), given)


def is_abridged(actor: Actor, proposal: Proposal) -> bool:
    return proposal.key == paths.DERIVATION and proposal.owner_id != actor.user.pk


def read_base(actor: Actor, proposal: Proposal) -> str:
    """Return the text that the proposal changes. Only the owner gets it if the file was private then."""
    base = proposal.base
    if base is None or (proposal.owner_id != actor.user.pk and paths.is_private(base.path)):
        return ""
    return base.content


def build_review(actor: Actor, proposal: Proposal, edit: str | None = None) -> Review:
    cited, unshared = proposal.observations.all(), 0
    if proposal.owner_id == actor.user.pk:
        observations = {*cited, *(privacy.find_quoted(proposal) if proposal.quotes_private else ())}
    else:
        observations = set(cited.filter(shared=True))
        unshared = Evidence.objects.filter(proposal=proposal).count() - len(observations)
    evidence = sorted(observations, key=lambda each: each.pk)
    earlier = proposal.earlier_texts.order_by("-pk")
    if proposal.owner_id != actor.user.pk:
        earlier = earlier.filter(private=False)
    review = Review(proposal, evidence, list(earlier), get_approval_state(actor, proposal), unshared=unshared)
    preview = preview_approval(proposal)
    if preview and preview.file:
        file = preview.file
        after = preview.after if edit is None else edit
        preview = replace(preview, texts={file.path: after})
        review = _add_text(review, file, after)
        if proposal.in_conflict:
            review = replace(review, asked=diffs.diff(read_base(actor, proposal), proposal.content))
    elif proposal.is_text:
        review = replace(review, changes=(_build_decided_change(proposal),))
    else:
        change_set = (
            preview.change_set if preview and preview.change_set else change_sets.load_stored(proposal)
        )
        review = _add_change_set(review, change_set)
    if is_abridged(actor, proposal):
        path, *texts = review.changes[0]
        change = FileChange(path, *map(privacy.abridge_derivation, texts))
        review = replace(review, changes=(change,), earlier=[], unreviewed=None, asked=None, abridged=True)
    if preview is None:
        return review
    assessment = flags.assess(proposal.soul, preview.texts, meeting=proposal.is_meeting_open)
    return replace(
        review,
        seal=preview.seal,
        assessment=assessment,
        confirmation=flags.make_confirmation(preview.texts, assessment),
        reaches=list_inheriting_souls(proposal.soul)
        if proposal.shared and proposal.act != Proposal.Act.UNMARK
        else (),
        lacks_moderator=Party.MODERATOR in review.turn.missing and not policies.has_moderator(proposal.soul),
    )


def list_inheriting_souls(soul: Soul) -> tuple[str, ...]:
    """List the names of the souls that inherit the shared files of `soul`."""
    souls = Soul.objects.filter(owner_id=soul.owner_id).order_by("name").values_list("name", "archived_at")
    return tuple(f"{name} (archived)" if archived else name for name, archived in souls)


def _add_text(review: Review, file: SelfFile, after: str) -> Review:
    live = file.live_revision is not None
    unreviewed = diffs.diff(_read_reviewed(review, file), file.content) if live and file.unreviewed else None
    return replace(
        review,
        changes=(FileChange(file.path, file.live_content, after),),
        merged=live and review.proposal.base != file.head,
        unreviewed=unreviewed,
    )


def _read_reviewed(review: Review, file: SelfFile) -> str:
    """Return the last reviewed text. Only the owner gets it if the file was private then."""
    reviewed = Revision.objects.filter(pk=file.reviewed_id or 0)
    if review.turn.party != Party.OWNER:
        reviewed = reviewed.exclude(privacy.match_private_paths("path"))
    return reviewed.values_list("content", flat=True).first() or ""


def _add_change_set(review: Review, change_set: change_sets.ChangeSet) -> Review:
    for_owner = review.turn.party == Party.OWNER
    effects = change_set.effects(for_owner=for_owner)
    before = {effect.source: effect.before for effect in effects if effect.source}
    after = {effect.target: effect.after for effect in effects if effect.target}
    changed = (path for path in before | after if before.get(path) != after.get(path))
    return replace(
        review,
        changes=tuple(FileChange(path, before.get(path, ""), after.get(path, "")) for path in changed),
        effects=tuple(effects),
        withheld=not for_owner and any(map(paths.is_private, change_set.touched)),
    )


def _build_decided_change(proposal: Proposal) -> FileChange:
    before = proposal.base
    if proposal.result and before:
        # Query revisions directly, because the file may since have moved to a path hidden from this reader.
        before = Revision.objects.filter(
            file=proposal.result.file_id, number=proposal.result.number - 1
        ).first()
    return FileChange(proposal.path, before.content if before else "", (proposal.result or proposal).content)
