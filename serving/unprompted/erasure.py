"""Clearing the runs that drew on an erased memory or session. A model may have reworded it, so all goes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from django.utils import timezone

from identity.models import Soul
from memory.relationship.forgetting import QUOTABLE_CHARS
from serving.models import Run, Source

ERASED = "Its text was erased, with a memory or a session that it drew on."
# One sentence of a longer text must be less likely to recur by chance than a whole text need be.
SENTENCE_CHARS = 24
# A quotation may have been shortened.
OPENING_CHARS = 80
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")
_BATCH = 500


def forget(soul: Soul, texts: Collection[str], *, short_too: bool = False) -> set[str]:
    """Runs in the erasure's transaction, after the rows have gone. Returns the texts that it cleared.

    With `short_too`, even a text of a word or two is looked for, as whole words.
    """
    orphans = Source.objects.filter(run__soul=soul, memory=None, session=None)
    sourced, quotations = set(orphans.values_list("run", flat=True)), _Quotations(texts, short_too)
    ids, cleared = [], set()
    for pk, given, text in soul.runs.filter(erased=False).values_list("pk", "given", "text").iterator():
        if pk in sourced or quotations.include(given) or quotations.are_in(f"{given}\n{text}"):
            ids.append(pk)
            cleared |= {given, text} - {""}
    for start in range(0, len(ids), _BATCH):
        doomed = Run.objects.filter(pk__in=ids[start : start + _BATCH])
        # Its worker has seen the text, so its answer is not taken.
        doomed.filter(finished_at=None).update(
            state=Run.State.STOPPED, held_until=None, finished_at=timezone.now()
        )
        doomed.update(given="", text="", note=ERASED, erased=True)
    Source.objects.filter(run__soul=soul, run__erased=True).delete()
    return cleared


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold())) or text.strip()


class _Quotations:
    """Finds any of many texts in one pass, whatever their case, spacing and punctuation."""

    def __init__(self, texts: Collection[str], short_too: bool) -> None:
        wholes = set(map(_plain, texts)) - {""}
        sentences = {_plain(part) for text in texts for part in _SENTENCE_END.split(text)}
        self._all = "\n".join(wholes)
        self._short = [f" {text} " for text in wholes if short_too and len(text) < QUOTABLE_CHARS]
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._index(wholes, QUOTABLE_CHARS)
        self._index(sentences, SENTENCE_CHARS)

    def _index(self, texts: Iterable[str], least: int) -> None:
        for text in texts:
            if len(text) >= least:
                self._by_start[text[:QUOTABLE_CHARS]].add(text[:OPENING_CHARS])

    def include(self, text: str) -> bool:
        return len(plain := _plain(text)) >= QUOTABLE_CHARS and plain in self._all

    def are_in(self, text: str) -> bool:
        plain = f" {_plain(text)} "
        return any(short in plain for short in self._short) or any(
            plain.startswith(opening, place)
            for place in range(len(plain))
            for opening in self._by_start.get(plain[place : place + QUOTABLE_CHARS], ())
        )
