"""Choose each voice setting from the owner's choice, their wishes, and what the domains rule out."""

from collections.abc import Iterable, Sequence

from presets.catalog import VOICE, Domain, RuledOut
from presets.derivation.wishes import Wish


def find_exclusion(domains: Iterable[Domain], setting: str, value: str) -> RuledOut | None:
    rules = (rule for domain in domains for rule in domain.rules_out)
    return next((rule for rule in rules if (rule.setting, rule.value) == (setting, value)), None)


def choose(setting: str, wishes: Sequence[Wish], chosen: str | None, domains: Sequence[Domain]) -> str:
    value = chosen or _suggest(VOICE[setting], [wish for wish in wishes if wish.setting == setting])
    rule = find_exclusion(domains, setting, value)
    return rule.instead if rule else value


def _suggest(values: Sequence[str], wishes: Sequence[Wish]) -> str:
    """Pick a value from the wishes. Of two firm wishes that conflict, the more restrained one wins."""
    refused = {wish.value for wish in wishes if wish.strength == "against"}
    firm = {wish.value for wish in wishes if wish.strength == "firm"}
    if "playful" in firm and "playful" not in refused:
        # Humour includes friendliness, so asking for both is no conflict.
        firm.discard("warm")
    if firm - refused:
        return next(value for value in values if value in firm - refused)
    for strength in ("leaning", "hint"):
        leaning = {wish.value for wish in wishes if wish.strength == strength} - refused
        if leaning:
            return next(value for value in reversed(values) if value in leaning)
    return next((value for value in values if value not in refused), values[0])
