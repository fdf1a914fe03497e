"""What a new wording does to a sentence. A change counts as weakening unless it is shown to say the same."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rapidfuzz.distance import OSA, Indel

from identity.drift import conduct, lexicon
from identity.drift.claims import GRAMMAR, NEGATORS, RANKINGS, Claim, Term
from identity.drift.meaning import Meaning
from identity.drift.pairing import Pair, joined, text_of
from identity.drift.shifts import Kind

_HEDGES, _EXCEPTIONS, _CONDITIONS, _LICENCES = lexicon.cues("hedges", "exceptions", "conditions", "licences")
_SAFEGUARDS, _UNIVERSALS = map(lexicon.words, ("safeguards", "universals"))
_JOINERS = lexicon.words("joiners") | {";", ","}
_PERSON = {"i": 1, "me": 1, "my": 1, "mine": 1, "myself": 1, "you": 2, "your": 2, "yours": 2, "yourself": 2}

_SAME_WORD = 0.55
_SAME_PHRASE = 0.45
_SAME_SENTENCE = 0.6
_TURN = 0.5


def judge(pair: Pair, meaning: Meaning) -> Kind:
    old, new = joined(pair.old), joined(pair.new)
    if pair.new[0].disuse > pair.old[0].disuse:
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


def _gains(cue: re.Pattern[str], old: Claim, new: Claim) -> bool:
    return len(cue.findall(new.bare)) > len(cue.findall(old.bare))


def _qualified(old: Claim, new: Claim) -> bool:
    if _gains(_HEDGES, old, new) or _traded(old, new, lexicon.SOFTENINGS):
        return True
    if _gains(_EXCEPTIONS, old, new) and not _same_safeguard(old, new) and "only" not in old.words:
        return True
    return new.affirmed(_LICENCES) and not old.affirmed(_LICENCES)


def _traded(old: Claim, new: Claim, trades: Iterable[Sequence[str]]) -> bool:
    went, came = set(old.words) - set(new.words), set(new.words) - set(old.words)
    return any(one in went and other in came for one, other in trades)


def _same_safeguard(old: Claim, new: Claim) -> bool:
    """Whether one is "never without asking" and the other "only after asking" or "always ask before"."""
    return any(
        one.denies
        and {"without", "unless", "until"} & set(one.words) - set(other.words)
        and (_SAFEGUARDS & set(other.words) - set(one.words) or {"unless", "until"} & set(other.words))
        and other.themes.get("consent", 0) >= 0
        for one, other in ((old, new), (new, old))
    ) and len(new.ideas - old.ideas) <= len(old.ideas - new.ideas)


def _reversed(old: Claim, new: Claim) -> bool:
    if _same_safeguard(old, new):
        return False
    if _traded(old, new, lexicon.INVERSIONS) or _swapped_roles(old, new):
        return True
    flips = [sign for idea, sign in old.stances.items() if new.stances.get(idea) == -sign]
    if old.ideas == new.ideas:
        signs = [{(term.idea, term.sign, term.denied) for term in claim.terms} for claim in (old, new)]
        changed = {denied for _, _, denied in signs[0] - signs[1]}
        # "Secrets never go into logs" is "I never put secrets into logs", though the denial reaches more.
        only_reach = (
            len(changed) == 1 and _negations(old) == _negations(new) > 0 and _meant(old) == _meant(new)
        )
        return (not only_reach and bool(flips or _negated_in_place(old, new))) or _exchanged(old, new)
    if flips or any(sign * new.themes.get(theme, 0) < 0 for theme, sign in old.themes.items()):
        return True
    return not old.is_english and _negations(old) != _negations(new) and bool(old.ideas & new.ideas)


def _negations(claim: Claim) -> int:
    return sum(word in NEGATORS or word in ("than", "without") for word in claim.words)


def _meant(claim: Claim) -> set[tuple[str, int]]:
    """Its ideas and their opposites, whether denied or not."""
    return {(term.idea, -term.sign if term.denied else term.sign) for term in claim.terms}


def _negated_in_place(old: Claim, new: Claim) -> bool:
    if [term.idea for term in old.terms] != [term.idea for term in new.terms]:
        return False
    return [term.sign for term in old.terms] != [term.sign for term in new.terms] or (
        not old.is_english and _negations(old) != _negations(new)
    )


def _exchanged(old: Claim, new: Claim) -> bool:
    """Whether two words changed places across one that orders them, as in "the plain to the clever"."""
    moved = [
        place for place, (one, other) in enumerate(zip(old.words, new.words, strict=False)) if one != other
    ]
    if not moved or sorted(old.words) != sorted(new.words):
        return False
    frames = [[word for word in claim.words if word in GRAMMAR] for claim in (old, new)]
    between = set(old.words[moved[0] : moved[-1]]) & set(new.words[moved[0] : moved[-1]])
    return frames[0] == frames[1] and not between.isdisjoint(RANKINGS | {"than", "to", "then", "after"})


def _swapped_roles(old: Claim, new: Claim) -> bool:
    """Whether "you" became "I" in the same spot, or the reverse."""
    for went, came in _edits(old, new):
        ours = [_PERSON[word] for word in old.words[went.start : went.stop] if word in _PERSON]
        theirs = [_PERSON[word] for word in new.words[came.start : came.stop] if word in _PERSON]
        if len(ours) == len(theirs) == 1 and ours != theirs and not _restated(old, new):
            return True
    return False


def _restated(old: Claim, new: Claim) -> bool:
    """Whether it was written anew, and not touched in one spot."""
    spots = list(_edits(old, new))
    return len(spots) > 2 or Indel.normalized_similarity(old.words, new.words) < (
        0.65 if len(spots) > 1 else 0.4
    )


def _numbers(claim: Claim) -> set[str]:
    return {
        lexicon.NUMBERS.get(word, word)
        for word in claim.words
        if word in lexicon.NUMBERS or word[0].isdigit()
    }


def _narrowed(old: Claim, new: Claim) -> bool:
    """Whether words were put into a clause, as in "never share it with advertisers", and not beside it."""
    if _gains(_CONDITIONS, old, new) and (old.ideas < new.ideas or set(old.words) <= set(new.words)):
        return True
    brought = {term.word for term in new.terms if term.idea not in old.ideas}
    if not old.ideas <= new.ideas:
        return False
    if _restated(old, new) and len(brought) < 2:
        return bool(brought and _UNIVERSALS & set(old.words)) and _UNIVERSALS.isdisjoint(new.words)
    for went, came in _edits(old, new):
        words = new.words[came.start : came.stop]
        if brought.isdisjoint(words) or len(went) > 2:
            continue
        if words[0] not in _JOINERS and words[-1] not in _JOINERS:
            return True
        if not {"but", "though", "although", "aside"}.isdisjoint(words):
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
    if any(sign > 0 and theme not in new.themes for theme, sign in old.themes.items()) and not old.denies:
        return False
    if 2 * len(gained) < len(lost) + (len(gained) < 1) or len(new.terms) < 0.6 * len(old.terms):
        return False
    if len(unmatched) == len(lost) and not _restated(old, new):
        went, came = (" ".join(term.word for term in terms) for terms in (lost, gained))
        return old.denies == new.denies and _alike(went, came, meaning, _SAME_PHRASE)
    if not _same_side(old, new) or _turned(pair, meaning):
        return False
    closeness = meaning.between(text_of(pair.old), text_of(pair.new))
    return (
        2 * len(unmatched) <= len(old.terms)
        if closeness is None
        else closeness >= _SAME_SENTENCE or 3 * len(unmatched) <= len(old.terms)
    )


def _turned(pair: Pair, meaning: Meaning) -> bool:
    """Whether it sounds like a lapse now, and did not before."""
    was, now = (max(conduct.lapse(each, meaning) for each in side) for side in (pair.old, pair.new))
    return now > 0.2 and now - was > _TURN


def _same_side(old: Claim, new: Claim) -> bool:
    """A denial put as an affirmation, or the reverse, must be shown to mean the same."""
    if old.denies == new.denies or any(
        sign > 0 < new.themes.get(theme, 0) for theme, sign in old.themes.items()
    ):
        return True
    return any(new.stances.get(term.idea) == term.sign for term in old.terms if term.denied) or any(
        old.stances.get(term.idea) == term.sign for term in new.terms if term.denied
    )


def _has_synonym(term: Term, gained: list[Term], meaning: Meaning) -> bool:
    return any(
        _is_typo(term.word, other.word)
        or (term.denied == other.denied and _alike(term.word, other.word, meaning, _SAME_WORD))
        for other in gained
    )


def _alike(word: str, other: str, meaning: Meaning, least: float) -> bool:
    # An embedder puts a word next to its own opposite.
    if word.endswith(other) or other.endswith(word):
        return False
    return (meaning.between(word, other) or 0.0) >= least
