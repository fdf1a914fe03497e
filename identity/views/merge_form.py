from typing import Any

from django import forms
from django.http import QueryDict

from identity.files import merging
from identity.views.base import Form, TextField


class MergingForm(Form):
    """A form that merges the user's edits of `initial` with what was saved since the page was opened.

    A field that both changed gets an error that quotes the saved value, and saving again replaces that value.
    The caller must read `initial`, validate and save under one lock.
    """

    def __init__(self, data: QueryDict | None = None, **kwargs: Any) -> None:
        super().__init__(data.dict() if data is not None else None, **kwargs)
        self._saved = dict(self.initial)
        for name, value in self._saved.items():
            self.fields[f"opened_{name}"] = forms.CharField(
                required=False, strip=False, initial=_as_text(value), widget=forms.HiddenInput
            )

    def clean(self) -> dict[str, Any]:
        for name, value in self._saved.items():
            opened = self.cleaned_data.pop(f"opened_{name}", "")
            if f"opened_{name}" in self.data and name in self.cleaned_data:
                self._merge(name, _as_text(opened), _as_text(value))
        return self.cleaned_data

    def _merge(self, name: str, opened: str, saved: str) -> None:
        field = self.fields[name]
        merge = merging.merge_text if isinstance(field, TextField) else merging.merge_value
        merged, clean = merge(opened, _as_text(self.cleaned_data[name]), saved)
        # If the form is shown again, the currently saved value is the base of the next merge.
        self.data = {**self.data, name: merged, f"opened_{name}": saved}
        self.cleaned_data[name] = field.to_python(merged)
        if not clean:
            change = f"changed to “{saved}”" if saved else "emptied"
            message = f"Not saved: while you were editing, this was {change}. Save again to replace that."
            self.add_error(name, message)


def _as_text(value: object) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").replace("\r", "\n")
