"""What the conversation is about, read from its last exchanges."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from serving.turns import message_analysis
from serving.turns.history import FADES_AFTER, Exchange, Shown
from serving.turns.message_analysis import Stance, Weights
from textlib import terms

# How surely each thing points at the subject, from 0 to 1.
CITED, BEST, SHOWN = 1.0, 0.9, 0.6
NAMED, CONFIRMED, SAID, REMEMBERED = 0.65, 0.65, 0.3, 0.28
EARLIER = 0.9
_MOST_WORDS = 12


@dataclass
class Subject:
    weights: Weights = field(default_factory=dict)
    memories: dict[int, float] = field(default_factory=dict)
    """Those that surfaced or were cited, and may stay."""
    ages: dict[int, int] = field(default_factory=dict)
    """Of every recent one, as it would be in this turn."""
    words: list[str] = field(default_factory=list)
    spoken: set[str] = field(default_factory=set)
    """The terms that the two sides used, and not only a memory."""
    unsearched: str = ""
    """The exchange that raised it, if that was no turn and so has no memories to show for it."""

    def add(self, weights: Weights, sureness: float) -> None:
        # A long text is less about each of its words.
        sureness *= min(1, _MOST_WORDS / max(sum(weights.values()), 1)) ** 0.5
        for term, weight in weights.items():
            self.weights[term] = max(self.weights.get(term, 0), sureness * min(weight, 1))

    def drop(self, unwanted: set[str]) -> None:
        self.weights = {term: weight for term, weight in self.weights.items() if term not in unwanted}
        self.words = [word for word in self.words if unwanted.isdisjoint(message_analysis.weigh(word))]

    def phrase(self, besides: str) -> str:
        seen, kept = set(terms.of_text(besides)), []
        for word in self.words:
            if new := message_analysis.weigh(word).keys() - seen:
                seen |= new
                kept.append(word[:40])
        return " ".join(kept[:_MOST_WORDS])


def of(exchanges: Sequence[Exchange]) -> Subject:
    """Follows the exchanges back to the one that named its own subject, and no further."""
    subject, share = Subject(), 1.0
    for distance, exchange in enumerate(exchanges, start=1):
        for shown in exchange.shown:
            subject.ages.setdefault(shown.memory_id, distance + (0 if shown.cited else shown.age))
    for exchange in exchanges:
        said = message_analysis.read(exchange.message)
        if said.stance == Stance.IDLE and exchange.message and not message_analysis.names_in(exchange.reply):
            continue
        staying = [shown for shown in exchange.shown if subject.ages[shown.memory_id] <= FADES_AFTER]
        _take(subject, exchange, said, staying, share)
        carried_on = any(shown.age for shown in exchange.shown)
        if said.stance == Stance.STANDS or (said.stance == Stance.MAY_LEAN and not carried_on):
            break
        share *= EARLIER
    return subject


def _take(
    subject: Subject, exchange: Exchange, said: message_analysis.Reading, shown: list[Shown], share: float
) -> None:
    leading = [each for each in shown if each.cited] or shown[:1]
    for each in shown:
        sureness = CITED if each.cited else BEST if each in leading else SHOWN
        subject.memories.setdefault(each.memory_id, sureness * share)
    remembered = " ".join(each.text[:300] for each in leading)
    known, replied = message_analysis.weigh(remembered), message_analysis.weigh(exchange.reply)
    # A question that found nothing names nothing that is remembered, whatever words it shares by chance.
    fruitless = exchange.was_turn and not exchange.shown
    names = message_analysis.names_in(f"{exchange.reply} {remembered}", opening=True)
    sure = [name for name in names if name in remembered or name in message_analysis.names_in(exchange.reply)]

    subject.add(known, REMEMBERED * share)
    subject.add(replied, SAID * share)
    subject.add({} if fruitless else said.weights, SAID * share)
    subject.add(message_analysis.weigh(" ".join(sure or names[:1])), NAMED * share)
    spoken = said.weights | replied
    subject.spoken |= spoken.keys()
    subject.add({term: weight for term, weight in spoken.items() if term in known}, CONFIRMED * share)
    subject.words += [*terms.words(said.gist)[:60], *names]
    if not exchange.was_turn and said.stance != Stance.LEANS:
        subject.unsearched = f"{said.gist} {exchange.reply[:200]}".strip()
        subject.add(said.weights, CONFIRMED * share)
