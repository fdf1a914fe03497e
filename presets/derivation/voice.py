"""Settles the four voice settings from wishes, the owner's choices and what the domains rule out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from presets.catalog import VOICE, Domain, RuledOut
from presets.derivation.lexicon import wording
from presets.derivation.records import Choice, Conflict, Question
from presets.derivation.wishes import Wish

QUOTED = 120


@dataclass
class Settled:
    voice: dict[str, str] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    clarification: Question | None = None


def ruled_out(domains: Iterable[Domain], setting: str, value: str) -> RuledOut | None:
    rules = (rule for domain in domains for rule in domain.rules_out)
    return next((rule for rule in rules if (rule.setting, rule.value) == (setting, value)), None)


def settle(
    wishes: Sequence[Wish], chosen: Mapping[str, str], replies: Mapping[str, str], domains: Sequence[Domain]
) -> Settled:
    settled = Settled()
    for setting in VOICE:
        own = [wish for wish in wishes if wish.setting == setting]
        sides = _sides(setting, own)
        value = next(iter(sides))
        if len(sides) > 1 and not any(ruled_out(domains, setting, side) for side in sides):
            reply = replies.get(f"clarify-{setting}", "")
            answer = chosen.get(setting) or (reply if reply in sides else "")
            value = answer or value
            by_whom: Literal["owner", "caution"] = "owner" if answer else "caution"
            settled.conflicts.append(
                Conflict(setting=setting, values=tuple(sides), settled_on=value, settled_by=by_whom)
            )
            settled.clarification = settled.clarification or _clarifying(setting, sides, answer)
            if not answer:
                so = wording().settings[setting].choices[value].so
                settled.notes.append(f"{_both(sides)} For now {so} You can change that with the voice.")
        value = chosen.get(setting, value)
        for asked in [value] if setting in chosen else sides:
            if rule := ruled_out(domains, setting, asked):
                value = rule.instead if asked == value else value
                if asked != VOICE[setting][0] or sides.get(asked) or setting in chosen:
                    settled.notes.append(rule.reason)
                    settled.conflicts.append(
                        Conflict(
                            setting=setting, values=(asked, value), settled_on=value, settled_by="domain"
                        )
                    )
        settled.voice[setting] = value
    return settled


def _sides(setting: str, wishes: Sequence[Wish]) -> dict[str, str]:
    """The value wanted, with the words that ask for it; or two, the more restrained first, in a conflict."""
    values = VOICE[setting]
    refused = {wish.value: wish.said for wish in wishes if wish.strength == "against"}
    firm = {wish.value: wish.said for wish in wishes if wish.strength == "firm"}
    if "playful" in firm:
        # Humour includes friendliness, so asking for both is no conflict.
        kindly = firm.pop("warm", None)
        if "playful" in refused and "clinical" not in firm:
            firm["warm" if kindly else "clinical"] = refused["playful"]
    if firm:
        return {value: firm[value] for value in values if value in firm}
    for tier in (("leaning", "description"), ("leaning", "paraphrase"), ("hint", "style")):
        leaning = {wish.value: wish.said for wish in wishes if (wish.strength, wish.source) == tier}
        for value in reversed(values):
            if value in leaning and value not in refused:
                return {value: leaning[value]}
    return {next((value for value in values if value not in refused), values[0]): ""}


def _both(sides: Mapping[str, str]) -> str:
    said = [text if len(text) <= QUOTED else f"{text[:QUOTED]}…" for text in dict.fromkeys(sides.values())]
    if len(said) == 1:
        return f"You wrote “{said[0]}”, which can be taken two ways."
    return f"You wrote “{said[0]}” and also “{said[1]}”, which pull in different directions."


def _clarifying(setting: str, sides: Mapping[str, str], answer: str) -> Question:
    options = wording().settings[setting].choices
    return Question(
        id=f"clarify-{setting}",
        text=f"{_both(sides)} When it cannot do both, which matters more?",
        choices=tuple(Choice(id=value, label=options[value].label) for value in sides),
        current=answer if answer in sides else "",
    )
