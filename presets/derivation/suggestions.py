"""Suggest a soul's settings. The owner's choice comes first, then a stated wish, then a default."""

from collections.abc import Sequence

from inference.embeddings.cache import Embed
from presets.catalog import GENERAL, VOICE, Catalog, Preset
from presets.derivation import domains, questions, voice, wishes
from presets.derivation.normalization import is_foreign
from presets.derivation.records import EXTENSIONS, Answers, Derivation
from presets.derivation.wishes import Wish
from textlib.sentences import split_lines

MAX_READ_CHARS = 10_000
"""How much of the answers is read for a suggestion. The answers are still stored whole."""


def derive(answers: Answers, catalog: Catalog, embed: Embed | None = None) -> Derivation:
    preset, chosen = _find_preset(answers, catalog), _check_corrections(answers, catalog)
    said = "\n".join([answers.job, *answers.rules, *answers.private_rules, answers.description])[
        :MAX_READ_CHARS
    ]
    wished = [wish for sentence in _split_english(said) for wish in wishes.find_stated(sentence)]
    wished += wishes.find_hinted(said)

    first = chosen.get("domain") or _suggest_domain(answers, preset, catalog, embed)
    slugs = dict.fromkeys([first, chosen.get("second_domain", "none")])
    used = [catalog.domains[slug] for slug in slugs if slug != "none"]
    usual: dict[str, str] = {
        "evolution": preset.evolution or used[0].evolution,
        "relationship": used[0].relationship,
        **{name: "yes" if any(name in each.extensions for each in used) else "no" for name in EXTENSIONS},
    }
    values = {name: chosen.get(name) or _find_wish(name, wished) or value for name, value in usual.items()}
    self_space = preset.self_space if answers.self_space is None else answers.self_space
    return Derivation.model_validate(
        {
            "answers": answers,
            "domain": first,
            "second_domain": used[1].slug if len(used) > 1 else None,
            **{setting: voice.choose(setting, wished, chosen.get(setting), used) for setting in VOICE},
            "evolution": values["evolution"],
            "relationship": values["relationship"],
            "self_space": True if self_space is None else self_space,
            "extensions": [name for name in EXTENSIONS if values[name] == "yes"],
        }
    )


def _suggest_domain(answers: Answers, preset: Preset, catalog: Catalog, embed: Embed | None) -> str:
    # The job says what the work is. The free answer can be about anything, so it is only a fallback.
    subject = (answers.job or "\n".join([*answers.goals, answers.description]))[:MAX_READ_CHARS]
    usual = preset.domain if preset.domain in catalog.domains else GENERAL
    if not subject.strip():
        return usual
    sentences = [] if is_foreign(subject) else _split_english(subject)
    return domains.suggest(sentences, preset, catalog, embed) or (usual if preset.lean else GENERAL)


def _split_english(text: str) -> list[str]:
    return [sentence for sentence in split_lines(text) if not is_foreign(sentence)]


def _find_preset(answers: Answers, catalog: Catalog) -> Preset:
    if answers.preset not in catalog.presets:
        raise ValueError(
            f"There is no preset '{answers.preset}'. Choose one of: {', '.join(catalog.presets)}."
        )
    return catalog.presets[answers.preset]


def _check_corrections(answers: Answers, catalog: Catalog) -> dict[str, str]:
    allowed = questions.list_choices(catalog)
    for setting, value in answers.corrections.items():
        if setting not in allowed:
            raise ValueError(f"There is no setting '{setting}'. Correct one of: {', '.join(allowed)}.")
        if value and value not in allowed[setting]:
            raise ValueError(
                f"'{value}' is not a choice for {setting}. Use one of: {', '.join(allowed[setting])}."
            )
    return {setting: value for setting, value in answers.corrections.items() if value}


def _find_wish(setting: str, wished: Sequence[Wish]) -> str | None:
    own = [wish for wish in wished if wish.setting == setting and wish.strength != "against"]
    return next((wish.value for wish in sorted(own, key=lambda wish: wish.strength != "firm")), None)
