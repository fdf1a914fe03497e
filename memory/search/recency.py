"""Rank a later statement on a subject ahead of the hit that it may have replaced."""

import re
from dataclasses import replace
from datetime import timedelta

from identity.models import Soul
from memory.models import Memory
from memory.search.context import Flags
from memory.search.match_signals import MatchSignals
from memory.search.results import Hit
from memory.search.scoring import Scored

# A later memory goes first if it says that something changed, or if it is from another day and has this
# fraction of the earlier memory's score.
NEARLY_AS_GOOD = 0.85
# In a longer text, a phrase of change is often about something else, so such a text is not added to the hits.
SHORT_CHARS = 160
_MIN_GAP = timedelta(hours=12)
_ABOUT_THE_PAST = re.compile(r"\b(?:did|was|were|used to|ago)\b", re.IGNORECASE)


def put_latest_first(
    soul: Soul, scored: Scored, allowed: Flags, found: list[Hit], project: str | None, *, explain: bool
) -> list[Hit]:
    """Put the latest update of the best hit first, if the query is about the present.

    This may add one hit.
    """
    if not found or scored.timing or _ABOUT_THE_PAST.search(scored.query):
        return found
    best = found[0]
    if best.memory.speaker == "assistant" or best.memory.archived_at:
        return found
    by_id = {hit.memory.pk: hit for hit in found}

    def admits(later: Memory) -> bool:
        """Reject a memory of another project, and a second hit from a message that is already shown."""
        is_shown = later.message_id and any(hit.memory.message_id == later.message_id for hit in found)
        is_elsewhere = later.project and (project or best.memory.project) not in ("", later.project)
        return not is_elsewhere and (later.pk in by_id or (not is_shown and len(later.text) <= SHORT_CHARS))

    [updates] = MatchSignals(soul, scored, {}, 0).find_updates([best.memory], allowed, admits)
    as_good = {
        hit.memory.pk
        for hit in found
        if hit.score >= NEARLY_AS_GOOD * best.score and hit.memory.date - best.memory.date >= _MIN_GAP
    }
    ahead = [later for later, update in updates if update.says_change or later.pk in as_good]
    if not ahead:
        return found
    latest = max(ahead, key=lambda later: (later.date, later.pk))
    latest.soul = soul
    hit = by_id.get(latest.pk, Hit(latest, 0))
    why = hit.why | {"later": best.score - hit.score} if explain else {}
    return [replace(hit, score=best.score, why=why), *(each for each in found if each is not hit)]
