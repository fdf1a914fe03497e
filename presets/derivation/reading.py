"""Reads an owner's answers into a derivation.

For every setting the order is the same: a correction, a reply to a question, a stated wish, a hint from how
the owner writes, and last what the preset or the domain suggests.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from presets.catalog import GENERAL, VOICE, Catalog, Preset
from presets.derivation import cautions, statements, subjects, voice, wishes
from presets.derivation.lexicon import wording
from presets.derivation.likeness import Embed
from presets.derivation.records import EXTENSIONS, Answers, Derivation, Kind, Signal, Statement, destination
from presets.derivation.wishes import Wish
from presets.derivation.words import is_foreign

# The identity is read on every turn, so only this much of the owner's wording is quoted there.
IDENTITY_QUOTES = 400
QUOTE_MARKUP = 8
SETTING_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("domain", "second_domain"), "method"),
    **dict.fromkeys(EXTENSIONS, "purpose"),
    "relationships": "people",
}


def derive(answers: Answers, catalog: Catalog, embed: Embed | None = None) -> Derivation:
    preset = _preset(answers, catalog)
    picked = {signal.setting: signal for signal in (*_replies(answers), *_corrections(answers, catalog))}
    chosen = {setting: signal.value for setting, signal in picked.items()}

    texts = statements.split(answers.description)
    readable = [text for text in texts if not is_foreign(text)]
    wished = [wish for text in readable for wish in wishes.stated(text)]
    if embed:
        requests = [text for text in readable if statements.kind_of(text, (), False) != "life"]
        wished += wishes.paraphrased(requests, embed)
    own = {text: [wish for wish in wished if wish.said == text] for text in texts}
    wished += wishes.hinted(answers.description)

    evidence = subjects.weigh(readable, catalog, embed)
    has_subject = any(statements.kind_of(text, own[text], False) != "manner" for text in texts)
    first, second = subjects.choose(evidence, preset, has_subject)
    first, second = chosen.get("domain", first), chosen.get("second_domain", second)
    domains = [catalog.domains[slug] for slug in dict.fromkeys((first, second)) if slug and slug != "none"]

    settled = voice.settle(wished, chosen, answers.replies, domains)
    usual: dict[str, str] = {
        "evolution": preset.evolution or domains[0].evolution,
        "relationship": domains[0].relationship,
        **{name: "yes" if any(name in d.extensions for d in domains) else "no" for name in EXTENSIONS},
    }
    values = {name: chosen.get(name) or _wanted(name, wished) or value for name, value in usual.items()}
    values |= settled.voice
    extensions = [name for name in EXTENSIONS if values[name] == "yes"]
    self_space = next((on for on in (answers.self_space, preset.self_space) if on is not None), True)

    kinds = _kinds(own, settled.voice, any(domain.sensitive for domain in domains))
    signals = [
        _domain_signal(setting, domain.slug, evidence[domain.slug].said, catalog)
        for setting, domain in zip(("domain", "second_domain"), domains, strict=False)
        if setting not in chosen and domain.slug != GENERAL and evidence[domain.slug].said
    ]
    signals += _wish_signals([wish for wish in wished if wish.setting not in chosen], values)
    signals += [signal for name, signal in picked.items() if values.get(name, signal.value) == signal.value]
    signals += [
        Signal(said=text, setting="statement", value=kind, so=wording().routed[kind], kind=kind)
        for text, kind in kinds.items()
        if kind != "manner" or not any(signal.said == text for signal in signals)
    ]
    refusals = dict.fromkeys(reason for text in readable for reason in cautions.refusals(text))
    files = {kind: destination(kind, self_space, extensions) for kind in get_args(Kind)}
    return Derivation.model_validate(
        {
            "answers": answers,
            "domain": first,
            "second_domain": domains[1].slug if len(domains) > 1 else None,
            **{name: values[name] for name in (*VOICE, "evolution", "relationship")},
            "self_space": self_space,
            "extensions": extensions,
            "signals": [signal.model_copy(update={"file": files[signal.kind]}) for signal in signals],
            "statements": [Statement(text=text, kind=kind, file=files[kind]) for text, kind in kinds.items()],
            "conflicts": settled.conflicts,
            "clarification": settled.clarification,
            "notes": [*refusals, *settled.notes, *_unread(texts, readable, first, chosen, wished)],
        }
    )


def _preset(answers: Answers, catalog: Catalog) -> Preset:
    if answers.preset not in catalog.presets:
        raise ValueError(
            f"There is no preset '{answers.preset}'. Choose one of: {', '.join(catalog.presets)}."
        )
    return catalog.presets[answers.preset]


def _signal(said: str, setting: str, value: str) -> Signal:
    so = wording().settings[setting].choices[value].so
    return Signal(said=said, setting=setting, value=value, so=so, kind=SETTING_KINDS.get(setting, "manner"))


def _domain_signal(setting: str, slug: str, said: str, catalog: Catalog) -> Signal:
    so = "it keeps to one kind of work."
    if slug != "none":
        also = "also " if setting == "second_domain" else ""
        so = f"it {also}takes its standards from “{catalog.domains[slug].title}”."
    return Signal(said=said, setting=setting, value=slug, so=so, kind="method")


def _replies(answers: Answers) -> Iterator[Signal]:
    """A reply to a question that is no longer asked is left out: going back a step can leave one behind."""
    for name, question in wording().plain.items():
        if choice := question.choices.get(answers.replies.get(name, "")):
            for setting, value in choice.sets.items():
                yield _signal(choice.label, setting, value).model_copy(update={"source": "reply"})


def _corrections(answers: Answers, catalog: Catalog) -> Iterator[Signal]:
    allowed = {name: list(setting.choices) for name, setting in wording().settings.items()}
    allowed |= {"domain": list(catalog.domains), "second_domain": ["none", *catalog.domains]}
    for setting, value in sorted(answers.corrections.items()):
        if setting not in allowed:
            raise ValueError(f"There is no setting '{setting}'. Correct one of: {', '.join(allowed)}.")
        if not value:
            continue
        if value not in allowed[setting]:
            raise ValueError(
                f"'{value}' is not a choice for {setting}. Use one of: {', '.join(allowed[setting])}."
            )
        if setting in ("domain", "second_domain"):
            title = catalog.domains[value].title if value in catalog.domains else "Nothing else"
            signal = _domain_signal(setting, value, title, catalog)
        else:
            signal = _signal(wording().settings[setting].choices[value].label, setting, value)
        yield signal.model_copy(update={"source": "correction"})


def _wanted(setting: str, wished: Sequence[Wish]) -> str | None:
    own = [wish for wish in wished if wish.setting == setting and wish.strength != "against"]
    return next((wish.value for wish in sorted(own, key=lambda wish: wish.strength != "firm")), None)


def _kinds(
    wished: Mapping[str, Sequence[Wish]], spoken: Mapping[str, str], sensitive: bool
) -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    room = IDENTITY_QUOTES
    for text, own in wished.items():
        kinds[text] = statements.kind_of(text, own, sensitive)
        lost = [
            wish
            for wish in own
            if wish.setting in VOICE and wish.strength != "leaning" and _lost(wish, spoken)
        ]
        if lost and kinds[text] in ("manner", "method", "purpose"):
            kinds[text] = "overruled"
        elif kinds[text] == "manner" and len(text) > room:
            kinds[text] = "purpose"
        elif kinds[text] == "manner":
            room -= len(text) + QUOTE_MARKUP
    return kinds


def _lost(wish: Wish, values: Mapping[str, str]) -> bool:
    if (wish.value, wish.strength, values[wish.setting]) == ("warm", "firm", "playful"):
        return False
    return (wish.value == values[wish.setting]) == (wish.strength == "against")


def _wish_signals(wished: Sequence[Wish], values: Mapping[str, str]) -> list[Signal]:
    """One signal for each wish that was met. A wish that lost is explained by a conflict or a note."""
    met: dict[tuple[str, str], Signal] = {}
    for wish in wished:
        if not _lost(wish, values):
            signal = _signal(wish.said, wish.setting, values[wish.setting])
            met.setdefault((wish.said, wish.setting), signal.model_copy(update={"source": wish.source}))
    return list(met.values())


def _unread(
    texts: Sequence[str],
    readable: Sequence[str],
    domain: str,
    chosen: Mapping[str, str],
    wished: Sequence[Wish],
) -> Iterator[str]:
    if len(readable) < len(texts):
        what = "Part of your description" if readable else "Your description"
        yield (
            f"{what} seems to be in a language other than English. It is kept exactly as you wrote it, and "
            "the agent will read it. The kind of work, the voice and first goals could not be read from it, "
            "so please check those."
        )
    if readable and domain == GENERAL and "domain" not in chosen:
        yield "None of the specialised kinds of work stood out, so this soul builds on your own words."
    if readable and not {*chosen, *(wish.setting for wish in wished)} & set(VOICE):
        yield "Nothing was read about how it should sound, so it starts out plain and helpful."
