"""The part of working memory on proposals: reviewers' comments, conflicts, undone changes and decisions."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Case, OuterRef, Q, Subquery, When
from django.utils.timezone import localdate

from identity.actors import Actor
from identity.files import paths
from identity.models import AuditEntry, Comment, Proposal, Revision, Soul
from identity.proposals import comments, proposals
from serving.bootstrap.working_memory.fitting import NOTE_CHARS, fit_list
from serving.interfaces import Interface
from textlib import diffs, sentences
from textlib.length import count_utf16_units

DECISION_CHARS = 1800
COMMENT_CHARS = 1100
CONFLICT_CHARS = 1100
UNDONE_CHARS = 600
"""The comments, conflicts and undone changes may each take this much of `DECISION_CHARS`."""
MIN_LIST_CHARS = 230
"""Kept free for each later list, so that it can at least say where its entries are."""
DECISION_DAYS = 14
DECISIONS_SHOWN = 20
CONFLICTS_SHOWN = 30
Status, Verb = Proposal.Status, AuditEntry.Verb


def format_part(actor: Actor, soul: Soul, interface: Interface = Interface.REST) -> str:
    """Format the four lists, starting with those that need the agent's action."""
    lists = [
        (_format_comments, COMMENT_CHARS),
        (_format_conflicts, CONFLICT_CHARS),
        (_format_undone, UNDONE_CHARS),
        (_format_decisions, DECISION_CHARS),
    ]
    texts, room = [], DECISION_CHARS
    for number, (format_list, max_chars) in enumerate(lists, start=1):
        reserved = MIN_LIST_CHARS * (len(lists) - number)
        if text := format_list(actor, soul, interface, min(max_chars, room - reserved)):
            texts.append(text)
            room -= count_utf16_units(text) + 1
    return "\n".join(texts)


def _format_comments(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    waiting = comments.list_unanswered(actor, soul)
    newest = waiting.select_related("proposal__soul").defer("proposal__content")[:DECISIONS_SHOWN]
    heading = "## Comments on your proposals\n\n"
    if interface.lets_write(actor):
        answer = interface.choose('`POST proposals/{id}/comments` {"text"}', "`comment_on_proposal`")
        revise = interface.choose("`PATCH proposals/{id}`", "`propose` and `revises`")
        heading = (
            f"## Comments that wait for your answer\n\nAnswer with {answer}, or revise with {revise}.\n\n"
        )
    source = interface.name_source("proposals/{{id}}", "`look_up` (proposals, by id)")
    more = f"\nNot shown: {{:,}} more. {source} has the comments on each pending proposal.\n"
    return fit_list(
        heading, [_format_comment(each, soul.owner.zone, interface) for each in newest], waiting, more, room
    )


def _format_comment(comment: Comment, zone: ZoneInfo, interface: Interface) -> str:
    proposal = comment.proposal
    said = _quote_reviewer(comment.text, proposal, interface)
    return f"- {localdate(comment.created_at, zone)}: on {_name_proposal(proposal)}.{said}\n"


def _format_conflicts(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    waiting = proposals.list_proposals(actor, soul).filter(status=Status.CONFLICT, by_person=False)
    advice = " Read it again, then revise or withdraw each." if interface.lets_write(actor) else ""
    heading = f"## Proposals in conflict\n\nThe file changed first.{advice}\n\n"
    entries = [f"- {_name_proposal(each)}\n" for each in waiting.defer("content", "reason")[:CONFLICTS_SHOWN]]
    more = f"\nNot shown: {{:,}} more. {interface.name_list('proposals', 'conflict')} lists them.\n"
    return fit_list(heading, entries, waiting, more, room)


def _get_window_start(soul: Soul) -> datetime:
    # From a midnight, so that the window moves once a day and not between two fetches.
    return soul.owner.midnight - timedelta(days=DECISION_DAYS)


def _format_undone(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    actor.require_reader(soul)
    undone = soul.audit_entries.filter(
        verb__in=[Verb.FILE_UNDONE, Verb.ROLLED_BACK], created_at__gte=_get_window_start(soul)
    ).order_by("-pk")
    entries = [_describe_undo(entry, soul) for entry in undone[:DECISIONS_SHOWN]]
    more = f"\nNot shown: {{:,}} earlier. {interface.name_list('files')} has your files as they are.\n"
    return fit_list("## Undone by the owner\n\n", entries, undone, more, room)


def _describe_undo(entry: AuditEntry, soul: Soul) -> str:
    if entry.verb == Verb.ROLLED_BACK:
        what = f"your files and goals were returned to {entry.subject}. Later changes to them are undone."
    else:
        what = f"your own changes to `{paths.get_display_path(entry.subject, soul.self_space)}` were undone."
    return f"- {localdate(entry.created_at, soul.owner.zone)}: {what}\n"


def _format_decisions(actor: Actor, soul: Soul, interface: Interface, room: int) -> str:
    since = _get_window_start(soul)
    went_as_asked = Q(status=Status.APPROVED, edited=False, taken_back_at=None)
    decided = (
        proposals.list_proposals(actor, soul)
        .filter(Q(decided_at__gte=since) | Q(taken_back_at__gte=since))
        .filter(status__in=[Status.APPROVED, Status.REJECTED])
        # The owner's own rejected proposals concern only the owner and the moderator.
        .exclude(by_person=True, status=Status.REJECTED)
        .defer("content", "reason")
        .order_by(Case(When(went_as_asked, then=1), default=0), "-decided_at", "-pk")
    )
    shown = list(decided[:DECISIONS_SHOWN])
    edits = _quote_edited([each for each in shown if each.edited and not each.out_of_use])
    entries = [
        _format_decision(proposal, edits.get(proposal.result_id, ""), soul.owner.zone, interface)
        for proposal in shown
    ]
    source = interface.name_list("proposals")
    more = f"\nNot shown: {{:,}} earlier or plainly approved. {source} lists them all.\n"
    return fit_list("## Decisions on proposals\n\n", entries, decided, more, room)


def _quote_edited(edited: list[Proposal]) -> dict[int | None, str]:
    """Map the id of each revision that an approval created to the lines that it added."""
    results = Revision.objects.filter(pk__in=[each.result_id for each in edited if each.result_id])
    before = Revision.objects.filter(file=OuterRef("file"), number=OuterRef("number") - 1).values("content")
    rows = results.annotate(before=Subquery(before)).values_list("pk", "before", "content")
    return {pk: " ".join(diffs.list_new_lines(old or "", new)) for pk, old, new in rows}


def _format_decision(proposal: Proposal, approved_lines: str, zone: ZoneInfo, interface: Interface) -> str:
    if proposal.taken_back_at:
        outcome = "was taken back after its approval, and is not in effect."
    elif proposal.edited and proposal.result_id:
        source = interface.name_record("proposals", proposal.pk)
        quoted = f": “{sentences.shorten(approved_lines, NOTE_CHARS)}”" if approved_lines else "."
        outcome = f"was approved, with the reviewer's edits{quoted} {source} has the approved text."
    else:
        outcome = f"was {proposal.status}."
    when = localdate(proposal.taken_back_at or proposal.decided_at or proposal.created_at, zone)
    note = _quote_reviewer(proposal.note, proposal, interface)
    return f"- {when}: {_name_proposal(proposal)} {outcome}{note}\n"


def _name_proposal(proposal: Proposal) -> str:
    whose = "the owner's " if proposal.by_person else ""
    if proposal.is_text:
        return f"{whose}proposal {proposal.pk} for `{proposal.shown_path}`"
    return f"{whose}proposal {proposal.pk} to {proposal.title[0].lower()}{proposal.title[1:]}"


def _quote_reviewer(text: str, proposal: Proposal, interface: Interface) -> str:
    line = " ".join(text.split())
    source = interface.name_record("proposals", proposal.pk)
    rest = f" ({source} has the rest.)" if len(line) > NOTE_CHARS else ""
    return f" The reviewer said: {sentences.shorten(line, NOTE_CHARS)}{rest}" if line else ""
