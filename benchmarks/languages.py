"""How often search finds a text in another language by its meaning: `python benchmarks/languages.py`.

The texts are Django's own messages, as its translators wrote them. Each language's go into a soul, and are
asked for in English, and in French. The embedder is that of SOULKEEP_EMBEDDER and SOULKEEP_EMBEDDER_URL.
"""

import gettext
import os
import re
from pathlib import Path

import django

from benchmarks.harness import Agent, installed

LANGUAGES = ("de", "es", "pl", "tr", "ru", "ar", "zh_Hans", "ja")
MEMORIES, QUESTIONS, RESULTS = 100, 40, 3


def read_translations(language: str) -> dict[str, str]:
    """By the English, the messages of five words or more, without their placeholders."""
    found = {}
    for path in sorted(Path(django.__file__).parent.glob(f"**/locale/{language}/LC_MESSAGES/django.mo")):
        with path.open("rb") as file:
            catalog = gettext.GNUTranslations(file)._catalog  # type: ignore[attr-defined]
        for english, text in catalog.items():
            if isinstance(english, str) and len(_clean(english).split()) >= 5 and text != english:
                found[_clean(english)] = _clean(text)
    return found


def _clean(text: str) -> str:
    return " ".join(re.sub(r"%\(\w+\)\w|%\w|\{\w*\}|<[^>]*>", "", text).split())


def _spread(texts: list[str], count: int) -> list[str]:
    return [texts[number * len(texts) // count] for number in range(count)]


def main() -> None:
    translations = {language: read_translations(language) for language in (*LANGUAGES, "fr")}
    stored = _spread(sorted(set.intersection(*map(set, translations.values()))), MEMORIES)
    asked = _spread(stored, QUESTIONS)
    chosen = {name: value for name, value in os.environ.items() if name.startswith("SOULKEEP_EMBEDDER")}
    print(f"Among the first {RESULTS} results, of {QUESTIONS} questions about {MEMORIES} memories:")
    with installed() as installation:
        installation.serve(**chosen)
        for language in LANGUAGES:
            agent, texts = Agent(installation, language), translations[language]
            agent.remember([{"text": texts[english]} for english in stored])
            agent.wait_until_embedded()
            for name, queries in (
                ("English", asked),
                ("French", [translations["fr"][each] for each in asked]),
            ):
                found = sum(
                    texts[english] in [row["text"] for row in agent.find(query)[:RESULTS]]
                    for english, query in zip(asked, queries, strict=True)
                )
                print(f"{language}, asked in {name}: {found / QUESTIONS:.2f}", flush=True)


if __name__ == "__main__":
    main()
