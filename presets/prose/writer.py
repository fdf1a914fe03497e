"""What every file is written from: one derivation, its domains, and the passages that all souls share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from string import Template

from pydantic import TypeAdapter

from presets.catalog import Catalog, Domain, Voiced, shipped
from presets.derivation.records import Derivation, Kind
from presets.derivation.speech import say


@cache
def _passages() -> dict[str, dict[str, str]]:
    return TypeAdapter(dict[str, Voiced]).validate_python(shipped("voices"))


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
        """A passage of voices.yaml. Only shipped text is a template; values are inserted as they are."""
        return Template(self.say(_passages()[key])).substitute(name=self.name, **values)

    def said(self, *kinds: Kind) -> list[str]:
        return [statement.text for statement in self.derivation.statements if statement.kind in kinds]

    def keeps(self, extension: str) -> bool:
        return self.derivation.self_space and extension in self.derivation.extensions


def paragraph(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def document(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def quoted(lead: str, statements: Iterable[str]) -> str:
    """The owner's words, set apart so that their "I" is not the agent's and their "#" starts no section."""
    quotes = [
        "\n".join(f"> {line}" for line in text.splitlines()) if "\n" in text else f"> “{text}”"
        for text in statements
    ]
    return f"{lead}\n\n" + "\n>\n".join(quotes) if quotes else ""
