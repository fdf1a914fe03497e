from django.urls import path

from presets.pages import souls, wizard

urlpatterns = [
    path("wizard/", wizard.preset, name="wizard-preset"),
    path("wizard/purpose/", wizard.purpose, name="wizard-purpose"),
    path("wizard/reading/", wizard.reading, name="wizard-reading"),
    path("wizard/voice/", wizard.voice, name="wizard-voice"),
    path("wizard/files/", wizard.files, name="wizard-files"),
    path("wizard/discard/", wizard.discard, name="wizard-discard"),
    path("souls/<slug:slug>/ready/", wizard.done, name="wizard-done"),
    path("souls/<slug:slug>/settings/self-space/", souls.toggle, name="self-space"),
    path("souls/<slug:slug>/settings/copy/", souls.copy, name="soul-copy"),
]
