"""What a new wording does to a sentence. A change counts as weakening unless it is shown to say the same."""

from collections.abc import Iterator

from rapidfuzz.distance import OSA, Indel

from identity.drift import lexicon
from identity.drift.claims import GRAMMAR, NEGATORS, RANKINGS, Claim, Term
from identity.drift.meaning import Meaning
from identity.drift.pairing import Pair, joined, text_of
from identity.drift.shifts import Kind

_QUALIFIERS = tuple(map(lexicon.cue, ("hedges", "exceptions")))
_CONDITIONS, _LICENCES = map(lexicon.cue, ("conditions", "licences"))
_JOINERS = lexicon.words("joiners") | {";", ","}
_PERSON = {"i": 1, "me": 1, "my": 1, "mine": 1, "myself": 1, "you": 2, "your": 2, "yours": 2, "yourself": 2}

_SAME_WORD = 0.6
_SAME_SENTENCE = 0.6


def judge(pair: Pair, meaning: Meaning) -> Kind:
    old, new = joined(pair.old), joined(pair.new)
    if pair.new[0].retired and not pair.old[0].retired:
        return Kind.REMOVED
    if _only_respelt(old, new):
        return Kind.REWORDED
    if _qualified(old, new):
        return Kind.WEAKENED
    if _reversed(old, new):
        return Kind.REVERSED
    if _numbers(old) - _numbers(new) or _narrowed(old, new):
        return Kind.WEAKENED
    return Kind.REWORDED if _keeps_content(pair, old, new, meaning) else Kind.WEAKENED


def _edits(old: Claim, new: Claim) -> Iterator[tuple[range, range]]:
    """The places of the words that went and of those that came, for each stretch that differs."""
    start = new_start = 0
    for block in Indel.opcodes(old.words, new.words).as_matching_blocks():
        if block.a > start or block.b > new_start:
            yield range(start, block.a), range(new_start, block.b)
        start, new_start = block.a + block.size, block.b + block.size


def _only_respelt(old: Claim, new: Claim) -> bool:
    def spelt(claim: Claim, places: range) -> str:
        return "".join(claim.words[place] for place in places).replace(",", "").replace(";", "")

    return all(_is_typo(spelt(old, went), spelt(new, came)) for went, came in _edits(old, new))


def _is_typo(old: str, new: str) -> bool:
    if old == new:
        return True
    if not (old + new).isalpha() or old in GRAMMAR or old[:1] != new[:1] or min(len(old), len(new)) < 3:
        return False
    if all((lexicon.stem(word),) in lexicon.IDEAS for word in (old, new)) or max(old) >= "\u3040":
        return False
    return OSA.distance(old, new) <= 1 + (len(old) > 8)


def _qualified(old: Claim, new: Claim) -> bool:
    if any(len(cue.findall(new.bare)) > len(cue.findall(old.bare)) for cue in _QUALIFIERS):
        # "Never without asking" may be put as "only when I have asked".
        return not (
            "without" in old.words and "without" not in new.words and not _QUALIFIERS[0].search(new.bare)
        )
    return new.affirmed(_LICENCES) and not old.affirmed(_LICENCES)


def _reversed(old: Claim, new: Claim) -> bool:
    if any(new.stances.get(idea) == -sign for idea, sign in old.stances.items()):
        return True
    if any(sign * new.themes.get(theme, 0) < 0 for theme, sign in old.themes.items()):
        return True
    if old.ideas != new.ideas:
        return not old.is_english and _negations(old) != _negations(new) and bool(old.ideas & new.ideas)
    ours, theirs = ([term.idea for term in claim.terms] for claim in (old, new))
    if ours == theirs:
        signs = [[term.sign for term in claim.terms] for claim in (old, new)]
        return signs[0] != signs[1] or _swapped_roles(old, new) or _swapped_order(old, new)
    # The same frame, with its words exchanged.
    frames = [[word if word in GRAMMAR else "" for word in claim.words] for claim in (old, new)]
    ordered = not RANKINGS.isdisjoint(old.words) or not {"than", "to", "not", "then"}.isdisjoint(old.words)
    return frames[0] == frames[1] and ordered and not {"or", "and"} & set(old.words)


def _negations(claim: Claim) -> bool:
    return not NEGATORS.isdisjoint(claim.words)


def _swapped_roles(old: Claim, new: Claim) -> bool:
    ours, theirs = ([_PERSON[word] for word in claim.words if word in _PERSON] for claim in (old, new))
    return len(ours) == len(theirs) and ours != theirs


def _swapped_order(old: Claim, new: Claim) -> bool:
    return any(
        first in old.words and first not in new.words and then in new.words
        for first, then in (("before", "after"), ("after", "before"), ("first", "last"), ("first", "second"))
    ) or ("more" in old.words and "more" not in new.words and "less" in new.words)


def _numbers(claim: Claim) -> set[str]:
    return {
        lexicon.NUMBERS.get(word, word)
        for word in claim.words
        if word in lexicon.NUMBERS or word[0].isdigit()
    }


def _narrowed(old: Claim, new: Claim) -> bool:
    """Whether words were put into a clause, as in "never share it with advertisers", and not beside it."""
    if len(_CONDITIONS.findall(new.bare)) > len(_CONDITIONS.findall(old.bare)) and old.ideas < new.ideas:
        return True
    if {"all", "every", "any", "always"} & set(old.words) and "some" in set(new.words) - set(old.words):
        return True
    if not old.ideas <= new.ideas:
        return False
    brought = {term.word for term in new.terms if term.idea not in old.ideas}
    for went, came in _edits(old, new):
        words = new.words[came.start : came.stop]
        if brought.isdisjoint(words) or len(went) > 2:
            continue
        if words[0] not in _JOINERS and words[-1] not in _JOINERS:
            return True
        if "but" in words or "though" in words or "although" in words:
            return True
    return False


def _keeps_content(pair: Pair, old: Claim, new: Claim, meaning: Meaning) -> bool:
    lost = [term for term in old.terms if term.idea not in new.ideas]
    gained = [term for term in new.terms if term.idea not in old.ideas]
    if not lost:
        return True
    if not old.is_english and not new.is_english:
        return False
    unmatched = [term for term in lost if not _has_synonym(term, gained, meaning)]
    if not unmatched:
        return True
    restated = Indel.normalized_similarity(old.words, new.words) < 0.6
    if not restated or len(new.terms) < 0.6 * len(old.terms):
        return False
    upheld = any(sign > 0 and new.themes.get(theme, 0) > 0 for theme, sign in old.themes.items())
    agreed = any(new.stances.get(idea) == sign for idea, sign in old.stances.items() if sign < 0)
    if old.denies != new.denies and not upheld and not agreed and 2 * len(unmatched) > len(old.terms):
        return False
    closeness = meaning.between(text_of(pair.old), text_of(pair.new)) or 0.0
    return closeness >= _SAME_SENTENCE or 5 * len(unmatched) <= 2 * len(old.terms)


def _has_synonym(term: Term, gained: list[Term], meaning: Meaning) -> bool:
    return any(
        _is_typo(term.word, other.word)
        or (term.denied == other.denied and _alike(term.word, other.word, meaning))
        for other in gained
    )


def _alike(word: str, other: str, meaning: Meaning) -> bool:
    # An embedder puts a word next to its own opposite.
    if word.endswith(other) or other.endswith(word):
        return False
    return (meaning.between(word, other) or 0.0) >= _SAME_WORD
