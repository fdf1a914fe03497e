"""The settings that the owner confirms on the wizard's last screen, as questions with choices."""

from functools import cache
from typing import Any

from presets.catalog import Catalog, FrozenModel, load_data_file
from presets.derivation.records import Derivation
from presets.derivation.voice import find_exclusion


class Choice(FrozenModel):
    id: str
    label: str


class Question(FrozenModel):
    id: str
    text: str
    choices: tuple[Choice, ...]
    current: str
    note: str = ""
    """Why a choice is not offered."""


@cache
def _load_questions() -> dict[str, Any]:
    return load_data_file("questions")


def list_choices(catalog: Catalog) -> dict[str, dict[str, str]]:
    """Return the label of each value, by setting."""
    titles = {slug: domain.title for slug, domain in catalog.domains.items()}
    choices = {name: setting.get("choices", {}) for name, setting in _load_questions().items()}
    return choices | {"domain": titles, "second_domain": {"none": "Nothing else", **titles}}


def list_questions(derivation: Derivation, catalog: Catalog) -> list[Question]:
    domains = [catalog.domains[slug] for slug in (derivation.domain, derivation.second_domain) if slug]
    labels, questions = list_choices(catalog), []
    for setting, current in derivation.settings.items():
        rules = {value: find_exclusion(domains, setting, value) for value in labels[setting]}
        offered = (Choice(id=value, label=labels[setting][value]) for value in rules if not rules[value])
        questions.append(
            Question(
                id=setting,
                text=_load_questions()[setting]["question"],
                choices=tuple(offered),
                current=current,
                note=" ".join(rule.reason for rule in rules.values() if rule),
            )
        )
    return questions
