"""The questions that the wizard puts to an owner, before and after it has read their description."""

from presets.catalog import VOICE, Catalog
from presets.derivation.lexicon import wording
from presets.derivation.records import EXTENSIONS, Choice, Derivation, Question
from presets.derivation.speech import exchange
from presets.derivation.voice import ruled_out


def questions(catalog: Catalog) -> list[Question]:
    """The few plain questions. Each may be left unanswered."""
    return [
        Question(
            id=name,
            text=question.text,
            choices=tuple(Choice(id=key, label=choice.label) for key, choice in question.choices.items()),
        )
        for name, question in wording().plain.items()
    ]


def correctable(derivation: Derivation, catalog: Catalog) -> list[Question]:
    settings = wording().settings
    choices = {
        name: [Choice(id=value, label=option.label) for value, option in setting.choices.items()]
        for name, setting in settings.items()
    }
    choices["domain"] = [Choice(id=slug, label=domain.title) for slug, domain in catalog.domains.items()]
    choices["second_domain"] = [Choice(id="none", label="Nothing else"), *choices["domain"]]
    current: dict[str, str] = {
        "domain": derivation.domain,
        "second_domain": derivation.second_domain or "none",
        "relationship": derivation.relationship,
        "evolution": derivation.evolution,
        **{name: "yes" if name in derivation.extensions else "no" for name in EXTENSIONS},
    }
    return [
        Question(id=name, text=settings[name].question, choices=tuple(choices[name]), current=value)
        for name, value in current.items()
    ]


def voice_questions(derivation: Derivation, catalog: Catalog) -> list[Question]:
    domains = [catalog.domains[slug] for slug in (derivation.domain, derivation.second_domain) if slug]

    def choice(setting: str, value: str) -> Choice:
        rule = ruled_out(domains, setting, value)
        return Choice(
            id=value,
            label=wording().settings[setting].choices[value].label,
            sample=exchange(derivation.domain, {**derivation.voice, setting: value}, catalog)[1],
            ruled_out=rule.reason if rule else "",
        )

    return [
        Question(
            id=setting,
            text=wording().settings[setting].question,
            choices=tuple(choice(setting, value) for value in values),
            current=derivation.voice[setting],
        )
        for setting, values in VOICE.items()
    ]
