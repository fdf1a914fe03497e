"""The context and helpers for writing a soul's files: its derivation, domains and shared passages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from string import Template

from pydantic import TypeAdapter

from presets.catalog import Catalog, Domain, Wordings, load_data_file
from presets.derivation.records import Derivation
from presets.derivation.voice_text import say


@cache
def _load_passages() -> dict[str, dict[str, str]]:
    return TypeAdapter(dict[str, Wordings]).validate_python(load_data_file("voices"))


@dataclass(frozen=True)
class Writer:
    derivation: Derivation
    catalog: Catalog

    @property
    def name(self) -> str:
        return " ".join(self.derivation.answers.name.split())

    @property
    def domains(self) -> list[Domain]:
        slugs = (self.derivation.domain, self.derivation.second_domain)
        return [self.catalog.domains[slug] for slug in slugs if slug]

    def say(self, passage: str | Mapping[str, str] | None) -> str:
        return say(passage, self.derivation.voice)

    def shared(self, key: str, **values: str) -> str:
        """Render a passage of voices.yaml. Only built-in text is a template; `values` are not expanded."""
        return Template(self.say(_load_passages()[key])).substitute(name=self.name, **values)

    def keeps(self, extension: str) -> bool:
        return self.derivation.self_space and extension in self.derivation.extensions


def join_sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def format_bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def join_blocks(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"
