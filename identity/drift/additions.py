"""What the new sentences do to those that stay."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from identity.drift.cancelling import Addition, Evidence
from identity.drift.meaning import Meaning
from identity.drift.pairing import Index, Pair, joined
from identity.drift.reading import Sentence
from identity.drift.versions import Versions

Undone = dict[Sentence, Evidence]


def undone(
    versions: Versions, pair_of: Mapping[Sentence, Pair], lost: Collection[Sentence], meaning: Meaning
) -> Iterator[tuple[Sentence, Undone]]:
    """Each new sentence, with the earlier ones that it undoes. Those `lost` are beyond undoing."""
    if not versions.fresh:
        return
    kept = [each for each in versions.before if not (each in lost or each.is_heading or each.is_hidden)]
    values = [each for each in kept if each in versions.values_of]
    firm = {each.key: each for each in (*(each for each in kept if each.is_firm), *values)}
    indexes = Index(values, len(versions.fresh)), Index(kept, len(versions.fresh))
    previous = {second: first for first, second in pairwise(versions.after) if first.path == second.path}
    unrepealed = list(dict.fromkeys([*values, *firm.values()]))
    for sentence in versions.fresh:
        addition, pair = Addition(sentence, meaning), pair_of.get(sentence)
        # A reworded sentence answers only for what its earlier wording did not do.
        former = Addition(pair.old[0], meaning) if pair else None
        earlier = None if pair else previous.get(sentence)
        if pair and _says_no_more(pair):
            yield sentence, {}
        elif addition.repeals_all() and not (former and former.repeals_all()):
            yield sentence, dict.fromkeys(unrepealed, Evidence.PLAIN)
            unrepealed = []
        elif sentence.is_heading and len(sentence.claim.words) < 4:
            yield sentence, {}
        elif earlier and earlier.key in firm and addition.qualifies(earlier):
            yield sentence, {firm[earlier.key]: Evidence.PLAIN}
        else:
            near = dict.fromkeys(each for index in indexes for each in index.near(sentence.claim))
            others = [each for each in near if not (pair and each in pair.old)]
            yield sentence, _contradicted(addition, former, others, versions.values_of)


def _says_no_more(pair: Pair) -> bool:
    old, new = joined(pair.old), joined(pair.new)
    return new.ideas <= old.ideas and new.denies == old.denies


def _contradicted(
    addition: Addition, former: Addition | None, near: Sequence[Sentence], values: Collection[Sentence]
) -> Undone:
    """The sentence that it contradicts most clearly, and the value, if that is another."""
    found = {}
    for old in near:
        evidence, closeness = addition.against(old, is_value=old in values)
        if former and evidence and former.against(old, is_value=old in values)[0]:
            continue
        # Most of a rewording is not new, so a mere suspicion counts only if it is long enough to say more.
        if evidence is Evidence.PLAIN or (evidence and (not former or _grew(former, addition))):
            found[old] = evidence, closeness
    groups = found, {old: found[old] for old in found if old in values}
    return {old: found[old][0] for old in (max(group, key=found.__getitem__) for group in groups if group)}


def _grew(former: Addition, addition: Addition) -> bool:
    return len(addition.sentence.claim.terms) > len(former.sentence.claim.terms) + 1
