import re
from collections.abc import Iterable
from typing import Any

from django import forms

from identity import limits
from identity.errors import Refusal
from identity.views.base import Form, TextField
from presets.catalog import Catalog
from presets.derivation import Question
from presets.wizard import seeds

_BULLET = re.compile(r"\A\s*[-*•]\s+")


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


class LinesField(TextField):
    """One answer on each line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        lines = [line for line in super().clean(value).split("\n") if line.strip()]
        return [_BULLET.sub("", line) for line in lines]


class InterviewForm(Form):
    name = forms.CharField(label="What is its name?", max_length=limits.MAX_NAME_CHARS, help_text="Juno")
    job = forms.CharField(
        label="What is its job, in one line?",
        help_text="Keep the books and chase invoices for my design studio",
        widget=forms.TextInput({"dir": "auto"}),
    )
    goals = LinesField(
        label="What should it start on?", help_text="Get last year’s receipts in order", required=False
    )
    rules = LinesField(
        label="What must it never do, or ask you about first?",
        help_text="Never email a client without asking me",
        required=False,
    )
    private_rules = LinesField(label="The rules that you made private", required=False, rows=2)
    description = TextField(
        label="Anything else, in your own words?",
        help_text="I work in Figma and Xero. Keep it brief. Some weeks I will be away, so don’t nag.",
        required=False,
        rows=6,
    )
    language = forms.CharField(label="Which language should it speak?", help_text="Spanish", required=False)

    def __init__(self, data: Any, answers: dict[str, Any], *, complete: bool) -> None:
        """Pass `complete=False` for an autosave: no answer is then required or checked."""
        super().__init__(data, initial=answers)
        self.complete = complete
        self.fields["name"].required = self.fields["job"].required = complete
        if not answers.get("private_rules"):
            del self.fields["private_rules"]

    def clean(self) -> None:
        if not self.complete:
            return
        for name in seeds.CHECKS.keys() & self.cleaned_data.keys():
            try:
                seeds.CHECKS[name](self.cleaned_data[name])
            except Refusal as refusal:
                self.add_error(name, refusal.message)


class SettingsForm(Form):
    def __init__(self, data: Any, questions: Iterable[Question]) -> None:
        super().__init__(data)
        for question in questions:
            self.fields[question.id] = forms.ChoiceField(
                label=question.text,
                help_text=question.note,
                choices=[(choice.id, choice.label) for choice in question.choices],
                initial=question.current,
                required=False,
                # The page sends back what it showed, so a stale page changes only what was changed on it.
                show_hidden_initial=True,
            )

    def chosen(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in self.changed_data if self.cleaned_data[name]}


class TextsForm(Form):
    content = TextField(label="Text", required=False, rows=24, css="source")
    pasted = TextField(label="Paste its answer here", required=False, rows=4)
