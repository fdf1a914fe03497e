"""The input and output of a derivation. Both are stored as JSON, in the database and in vaults."""

from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from presets.catalog import VOICE, Evolution, Extension, Relationship

EXTENSIONS: tuple[Extension, ...] = get_args(Extension)


class StoredModel(BaseModel):
    # Derivations that were stored by release 0.2.0 have more fields.
    model_config = ConfigDict(frozen=True, extra="ignore")


class OwnerInstructions(StoredModel):
    """The answers that instruct the agent: either the private ones or the public ones."""

    job: str = ""
    language: str = ""
    rules: tuple[str, ...] = ()

    @property
    def texts(self) -> list[str]:
        return [text for text in (self.job, *self.rules, self.language) if text]


class Answers(StoredModel):
    name: str
    preset: str
    self_space: bool | None = None
    job: str = ""
    goals: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    private_rules: tuple[str, ...] = ()
    description: str = ""
    about: str = ""
    language: str = ""
    private: tuple[Literal["job", "language"], ...] = ()
    """Which of the job and the language the owner made private."""
    corrections: dict[str, str] = {}
    """The settings that the owner chose, in place of the suggested ones."""

    def select(self, *, private: bool) -> OwnerInstructions:
        """Return the private job, language and rules, or else the public ones."""
        job, language = (
            getattr(self, name) if (name in self.private) == private else "" for name in ("job", "language")
        )
        return OwnerInstructions(
            job=job, language=language, rules=self.private_rules if private else self.rules
        )


class Derivation(StoredModel):
    answers: Answers
    domain: str
    second_domain: str | None = None
    warmth: str
    opinionatedness: str
    formality: str
    emotional_awareness: str
    evolution: Evolution
    self_space: bool
    relationship: Relationship
    extensions: tuple[Extension, ...] = ()

    @property
    def voice(self) -> dict[str, str]:
        return {setting: getattr(self, setting) for setting in VOICE}

    @property
    def settings(self) -> dict[str, str]:
        """Every setting that the owner can choose, in the form of `Answers.corrections`."""
        return {
            "domain": self.domain,
            **self.voice,
            "second_domain": self.second_domain or "none",
            "relationship": self.relationship,
            "evolution": self.evolution,
            **{name: "yes" if name in self.extensions else "no" for name in EXTENSIONS},
        }

    def summary(self) -> dict[str, str | bool]:
        return {
            "domain": self.domain,
            **self.voice,
            "evolution": self.evolution,
            "self_space": self.self_space,
        }
