from collections.abc import Mapping

from django import template

from memory.models import Finding, Link, Memory, Merge

MAX_REASONS = 3
# The signals of search that can raise a memory, in a reader's words.
_REASONS = {
    "keywords": "It has your words.",
    "meaning": "It is close in meaning.",
    "entities": "It uses another name for something that you named.",
    "context": "It follows a message that has your words.",
    "neighbours": "What was said around it matches.",
    "source": "Its conversation or source matches.",
    "wording": "It tells of something that happened.",
    "speaker": "You asked what the agent said.",
    "subject": "It is about the person that you named.",
    "date": "Its date matches.",
    "project": "It belongs to this project.",
    "importance": "It is pinned, or often used.",
    "passage": "The words that it came from match.",
    "supersedes": "It replaces a memory that matches.",
    "later": "It is the latest word on the matter.",
}

register = template.Library()


@register.filter
def reasons(why: Mapping[str, float]) -> list[str]:
    """Say what raised a hit most. Signals that add under a tenth of the strongest are left out."""
    strongest = sorted((name for name in why if name in _REASONS), key=why.__getitem__, reverse=True)
    least = max(0, *why.values()) / 10
    return [_REASONS[name] for name in strongest[:MAX_REASONS] if why[name] > least]


@register.filter
def given_source(memory: Memory) -> str:
    """Return the source that someone gave a memory, and not the label that a conversation puts there."""
    name, _, number = memory.source.partition(" ")
    return "" if name == "session" and number.isdecimal() else memory.source


@register.filter
def outcome_for(finding: Finding, memory: Memory) -> str:
    """Say what a verdict made of the memory that it preferred. Needs `merges` and `links` prefetched."""
    if finding.verdict == Finding.Verdict.MERGE:
        return "kept" if any(merge.kept_id == memory.pk for merge in _list_merges(finding)) else ""
    link = next((link for link in finding.links.all() if link.source_id == memory.pk), None)
    return f"{Link.Kind(link.kind).label} the other" if link else ""


@register.filter
def new_wording(finding: Finding) -> Merge | None:
    """Return a merge that kept neither of the finding's memories, if its verdict made one."""
    pair = (finding.memory_id, finding.other_id)
    return next((merge for merge in _list_merges(finding) if merge.kept_id not in pair), None)


def _list_merges(finding: Finding) -> list[Merge]:
    return [merge for merge in finding.merges.all() if not merge.undone_at]
