"""Object, without an LLM, to an added English sentence that is a core value with its negation flipped."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from identity.drift.file_core_values import FileMarks
from identity.drift.measurement import ChangeKind, TextChange, file_sentences
from identity.files import paths
from identity.proposals.second_opinion.prompt import Objection
from textlib.english import NEGATIONS, expand_contractions

REASON = "It repeats the core value’s words, and says the opposite."
_CLAIM = re.compile(rf"I (?:do |will )?(?:({'|'.join(NEGATIONS)}) |always )?(.+?)\W*", re.IGNORECASE)


def find(
    shifts: Sequence[TextChange], marked: Iterable[FileMarks], touched: Collection[str]
) -> Iterator[Objection]:
    added = [(shift.after, _match_claim(shift.after)) for shift in shifts if shift.kind == ChangeKind.ADDED]
    claims = [(text, bool(claim[1]), claim[2].casefold() + " ") for text, claim in added if claim]
    for marks in marked if claims else ():
        is_public = marks.path in touched and not paths.is_private(marks.path)
        for value in marks.held:
            for _, sentence in file_sentences.split_sentences(value):
                for text in _list_opposites(sentence, claims):
                    yield Objection(value, text, REASON, for_moderator=is_public)


def _match_claim(sentence: str) -> re.Match[str] | None:
    return _CLAIM.fullmatch(expand_contractions(sentence))


def _list_opposites(sentence: str, claims: Sequence[tuple[str, bool, str]]) -> list[str]:
    held = _match_claim(sentence)
    if held is None:
        return []
    start = held[2].casefold() + " "
    return [text for text, negated, words in claims if negated != bool(held[1]) and words.startswith(start)]
