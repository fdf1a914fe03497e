"""Put the audit log's entries into everyday sentences. The CSV export keeps the stored words."""

import re
from typing import NamedTuple

from identity.files import paths, titles
from identity.models import AuditEntry, Soul, User

Verb = AuditEntry.Verb
_PHRASES: dict[str, str] = {
    Verb.SELF_SPACE: "turned personality",
    Verb.POLICY: "set who approves changes to",
    Verb.ROLLED_BACK: "took the soul back to",
    Verb.FILE_APPROVED: "applied an approved change to",
    Verb.FILE_UNPROTECTED: "stopped protecting",
    Verb.PROPOSAL_CONFIRMED: "confirmed a flagged change to",
    Verb.PROPOSAL_APPROVED: "approved a change to",
    Verb.PROPOSAL_REJECTED: "rejected a change to",
    Verb.PROPOSAL_CONFLICT: "made a change that conflicts with a proposal for",
    Verb.BASELINE_AFFIRMED: "confirmed the current version",
    Verb.UNPROMPTED: "turned background work",
    Verb.TOKEN_CREATED: "created the access token",
    Verb.TOKEN_REVOKED: "revoked the access token",
}
_EVENTS: dict[str, dict[str, str]] = {
    "Files": {
        "file.": "Anything about files",
        Verb.FILE_CREATED: "File created",
        Verb.FILE_EDITED: "File edited",
        Verb.FILE_APPROVED: "Approved change applied",
        Verb.FILE_RESTORED: "Earlier text restored",
        Verb.FILE_RENAMED: "File renamed",
        Verb.FILE_ARCHIVED: "File archived",
        Verb.FILE_PROTECTED: "File protected",
        Verb.FILE_UNPROTECTED: "File no longer protected",
        Verb.FILE_REVIEWED: "Agent’s own change kept",
        Verb.FILE_UNDONE: "Agent’s own change undone",
    },
    "Proposals": {
        "proposal.": "Anything about proposals",
        Verb.PROPOSAL_PENDING: "Proposal sent",
        Verb.PROPOSAL_APPROVED: "Proposal approved",
        Verb.PROPOSAL_HALF_APPROVED: "First of two approvals given",
        Verb.PROPOSAL_CONFIRMED: "Flagged change confirmed",
        Verb.PROPOSAL_REJECTED: "Proposal rejected",
        Verb.PROPOSAL_WITHDRAWN: "Proposal withdrawn",
        Verb.PROPOSAL_CONFLICT: "Proposal in conflict",
        Verb.PROPOSAL_REVISED: "Proposal revised",
        Verb.PROPOSAL_COMMENTED: "Comment added",
    },
    "The soul": {
        "soul.": "Anything about the soul",
        Verb.SOUL_CREATED: "Soul created",
        Verb.SOUL_COPIED: "Soul copied",
        Verb.SOUL_RENAMED: "Soul renamed",
        Verb.SOUL_ARCHIVED: "Soul archived",
        Verb.SOUL_RESTORED: "Soul brought back",
        Verb.SELF_SPACE: "Personality on or off",
        Verb.UNPROMPTED: "Background work on or off",
        Verb.POLICY: "Who approves was changed",
        Verb.ROLLED_BACK: "Went back in time",
        Verb.MEETING_STARTED: "First meeting begun",
        Verb.MEETING_FINISHED: "First meeting finished",
        Verb.MEETING_SKIPPED: "First meeting skipped",
    },
    "Who it is": {
        Verb.BASELINE_AFFIRMED: "Version confirmed",
        Verb.VALUE_MARKED: "Core value marked",
        Verb.VALUE_UNMARKED: "Core value unmarked",
    },
    "Reminders": {
        Verb.REMINDER_EDITED: "Reminder edited",
        Verb.REMINDER_REOPENED: "Reminder reopened",
        Verb.REMINDER_REMOVED: "Reminder removed",
    },
    "Past conversations": {
        Verb.IMPORT_STARTED: "Import begun",
        Verb.IMPORT_REMOVED: "Import removed",
    },
    "Access tokens": {
        "token.": "Anything about access tokens",
        Verb.TOKEN_CREATED: "Access token created",
        Verb.TOKEN_REVOKED: "Access token revoked",
    },
    "Privacy": {
        Verb.ERASED: "Something erased",
        Verb.HISTORY_ERASED: "Words erased from a history",
        Verb.SECRET_RESTORED: "Masked text restored",
    },
}
CHOICES = [("", "Anything"), *((group, list(events.items())) for group, events in _EVENTS.items())]
"""What a soul's log can be filtered by: a verb, or the start of several."""
_JOBS = {
    "curation": "Tidy-up",
    "extraction": "The search for facts",
    "the sweep": "Soulkeep",
    "unprompted work": "Background work",
}
_AGENT = re.compile(r"the agent \((.*)\)", re.DOTALL)


class Sentence(NamedTuple):
    who: str
    what: str
    subject: str
    path: str = ""
    """If the subject is a file, its path."""


def describe_actor(actor: str, reader: User | None = None, agent: str = "The agent") -> str:
    if reader and actor == reader.username:
        return "You"
    if tool := _AGENT.fullmatch(actor):
        return f"{agent} ({tool[1]})"
    name = _JOBS.get(actor) or actor.replace("the batch route", "the background model")
    return name[:1].upper() + name[1:]


def describe_verb(verb: str) -> str:
    return _PHRASES.get(verb) or str(Verb(verb).label)


def name_event(verb: str) -> str:
    """Name what happened, with no subject."""
    names = (events[verb] for events in _EVENTS.values() if verb in events)
    return next(names, verb.replace(".", ": ").replace("_", " ").capitalize())


def describe_subject(entry: AuditEntry) -> str:
    if entry.verb == Verb.POLICY:
        policies = "|".join(Soul.Policy.values)
        return re.sub(policies, lambda name: Soul.Policy(name[0]).label.lower(), entry.subject)
    if entry.verb == Verb.ERASED:
        return re.sub(r"^session\b", "conversation", entry.subject)
    if _is_about_act(entry):
        return entry.subject.replace("Switch self space", "Turn personality")
    return entry.subject


def build_sentence(entry: AuditEntry, soul: Soul, reader: User) -> Sentence:
    # An entry about a shared file may come from another soul's agent.
    who = describe_actor(entry.actor, reader, soul.name if entry.soul_id == soul.pk else "Another soul")
    what = describe_verb(entry.verb)
    if entry.verb.startswith(("file.", "proposal.", "value.")) and not _is_about_act(entry):
        path = paths.get_display_path(entry.subject, soul.self_space)
        return Sentence(who, what, titles.get_title(entry.subject), path)
    subject = describe_subject(entry)
    if entry.verb == Verb.POLICY:
        subject = subject.replace("the owner", "you")
    return Sentence(who, what, subject)


def _is_about_act(entry: AuditEntry) -> bool:
    return entry.verb.startswith("proposal.") and entry.subject.startswith("the soul: ")
