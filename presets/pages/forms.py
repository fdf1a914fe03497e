from collections.abc import Iterable
from typing import Any

from django import forms

from identity import limits
from identity.pages.base import Form, TextField
from presets.catalog import Catalog
from presets.derivation import Question


class PresetForm(Form):
    preset = forms.ChoiceField()
    self_space = forms.BooleanField(required=False)

    def __init__(self, data: Any, catalog: Catalog, answers: dict[str, Any]) -> None:
        initial = {
            "preset": answers.get("preset", next(iter(catalog.presets))),
            "self_space": answers.get("self_space") is not False,
        }
        super().__init__(data, initial=initial)
        self.presets = catalog.presets
        self.fields["preset"] = forms.ChoiceField(choices=[(slug, slug) for slug in catalog.presets])

    def answers(self) -> dict[str, Any]:
        preset = self.presets[self.cleaned_data["preset"]]
        return {
            "preset": preset.slug,
            "self_space": self.cleaned_data["self_space"] if preset.self_space is None else None,
        }


class QuestionsForm(Form):
    """A choice for each question. The fields of a subclass come first."""

    def __init__(
        self, data: Any, questions: Iterable[Question], initial: dict[str, Any], blank: str = ""
    ) -> None:
        self.questions = list(questions)
        super().__init__(
            data, initial={question.id: question.current for question in self.questions} | initial
        )
        for question in self.questions:
            choices = [(choice.id, choice.label) for choice in question.choices]
            self.fields[question.id] = forms.ChoiceField(
                label=question.text, choices=[("", blank), *choices] if blank else choices, required=False
            )

    def question_fields(self) -> list[tuple[Question, forms.BoundField]]:
        return [(question, self[question.id]) for question in self.questions]

    def chosen(self) -> dict[str, str]:
        """The answers that differ from what the page showed."""
        changed = [name for name in self.changed_data if name in self.data]
        return {
            question.id: self.cleaned_data[question.id]
            for question in self.questions
            if question.id in changed
        }


class PurposeForm(QuestionsForm):
    name = forms.CharField(label="What is its name?", max_length=limits.NAME_CHARS)
    description = TextField(
        label="What is it for, and how should it be with you?",
        help_text="Write as you would to a person: what you need, what you like, what you can’t stand.",
        required=False,
        rows=7,
    )


class FileForm(Form):
    content = TextField(label="Text", required=False, rows=24, css="source")
