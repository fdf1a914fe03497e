from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminFileFieldWidget

from identity import encodings
from identity.admin.base import InstallationAdmin
from identity.errors import Refusal
from presets import library
from presets.models import DataFile


class DataFileForm(forms.ModelForm[DataFile]):
    upload = forms.FileField(
        label="Data file",
        required=False,
        widget=UnfoldAdminFileFieldWidget,
        help_text="One YAML file that adds a kind of agent (a preset) or a kind of work (a domain) to the "
        "wizard. The manual has the format. Or paste its text below.",
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        try:
            text = encodings.decode(data["upload"].read()) if data.get("upload") else data.get("text", "")
            data["text"] = self.instance.text = text.replace("\r\n", "\n")
            library.check(self.instance)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message.splitlines()) from refusal
        return data


@admin.register(DataFile)
class DataFileAdmin(InstallationAdmin):
    form = DataFileForm
    fields = ["upload", "text"]
    list_display = ["slug", "kind"]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, missing_rights, _ = super().get_deleted_objects(objs, request)
        return (
            deleted,
            counts,
            missing_rights,
            [f"Preset: {name}" for file in objs for name in library.list_dependent_presets(file)],
        )
