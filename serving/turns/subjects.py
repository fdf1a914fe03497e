"""Work out what the conversation is about from its last exchanges."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from serving.turns import message_analysis
from serving.turns.history import FADES_AFTER_TURNS, Exchange, ShownMemory
from serving.turns.message_analysis import Stance, Weights
from textlib import terms

# How strongly a memory (first line) or a term (second line) indicates the subject, from 0 to 1.
CITED, BEST, SHOWN = 1.0, 0.9, 0.6
NAMED, CONFIRMED, SAID, REMEMBERED = 0.65, 0.65, 0.3, 0.28
# Each exchange counts this much of the one after it.
DECAY = 0.9
_MAX_WORDS = 12


@dataclass
class Subject:
    weights: Weights = field(default_factory=dict)
    memories: dict[int, float] = field(default_factory=dict)
    """The confidence in each memory that surfaced or was cited, and may be carried over."""
    ages: dict[int, int] = field(default_factory=dict)
    """The age that each recently shown memory would have in this turn."""
    words: list[str] = field(default_factory=list)
    spoken: set[str] = field(default_factory=set)
    """The terms that the user or the assistant used, as opposed to those only in a memory."""
    unsearched: str = ""
    """The text of the exchange that raised the subject, if it was not a turn and so surfaced nothing."""

    def add(self, weights: Weights, confidence: float) -> None:
        # A long text is less about each of its words.
        confidence *= min(1, _MAX_WORDS / max(sum(weights.values()), 1)) ** 0.5
        for term, weight in weights.items():
            self.weights[term] = max(self.weights.get(term, 0), confidence * min(weight, 1))

    def drop(self, unwanted: set[str]) -> None:
        self.weights = {term: weight for term, weight in self.weights.items() if term not in unwanted}
        self.words = [word for word in self.words if unwanted.isdisjoint(message_analysis.weigh_terms(word))]

    def format_words(self, besides: str) -> str:
        seen, kept = set(terms.analyze_text(besides)), []
        for word in self.words:
            if new := message_analysis.weigh_terms(word).keys() - seen:
                seen |= new
                kept.append(word[:40])
        return " ".join(kept[:_MAX_WORDS])


def find_subject(exchanges: Sequence[Exchange]) -> Subject:
    """Build the subject from the exchanges, back to the latest one that named its own subject."""
    subject, share = Subject(), 1.0
    for distance, exchange in enumerate(exchanges, start=1):
        for shown in exchange.shown:
            subject.ages.setdefault(shown.memory_id, distance + (0 if shown.cited else shown.age))
    for exchange in exchanges:
        said = message_analysis.analyze(exchange.message)
        if (
            said.stance == Stance.IDLE
            and exchange.message
            and not message_analysis.find_names(exchange.reply)
        ):
            continue
        staying = [shown for shown in exchange.shown if subject.ages[shown.memory_id] <= FADES_AFTER_TURNS]
        _add_exchange(subject, exchange, said, staying, share)
        carried_on = any(shown.age for shown in exchange.shown)
        if said.stance == Stance.SELF_CONTAINED or (said.stance == Stance.MAYBE_FOLLOW_UP and not carried_on):
            break
        share *= DECAY
    return subject


def _add_exchange(
    subject: Subject,
    exchange: Exchange,
    said: message_analysis.MessageAnalysis,
    shown: list[ShownMemory],
    share: float,
) -> None:
    leading = [each for each in shown if each.cited] or shown[:1]
    for each in shown:
        confidence = CITED if each.cited else BEST if each in leading else SHOWN
        subject.memories.setdefault(each.memory_id, confidence * share)
    remembered = " ".join(each.text[:300] for each in leading)
    known, replied = message_analysis.weigh_terms(remembered), message_analysis.weigh_terms(exchange.reply)
    # Ignore the terms of a question that surfaced nothing: a memory can share them only by chance.
    fruitless = exchange.was_turn and not exchange.shown
    names = message_analysis.find_names(f"{exchange.reply} {remembered}", opening=True)
    sure = [
        name for name in names if name in remembered or name in message_analysis.find_names(exchange.reply)
    ]

    subject.add(known, REMEMBERED * share)
    subject.add(replied, SAID * share)
    subject.add({} if fruitless else said.weights, SAID * share)
    subject.add(message_analysis.weigh_terms(" ".join(sure or names[:1])), NAMED * share)
    spoken = said.weights | replied
    subject.spoken |= spoken.keys()
    subject.add({term: weight for term, weight in spoken.items() if term in known}, CONFIRMED * share)
    subject.words += [*terms.split_words(said.gist)[:60], *names]
    if not exchange.was_turn and said.stance != Stance.FOLLOW_UP:
        subject.unsearched = f"{said.gist} {exchange.reply[:200]}".strip()
        subject.add(said.weights, CONFIRMED * share)
