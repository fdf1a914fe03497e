from django.urls import include, path

from presets.pages import souls, wizard

steps = [
    path("", wizard.preset, name="wizard-preset"),
    path("purpose/", wizard.purpose, name="wizard-purpose"),
    path("reading/", wizard.reading, name="wizard-reading"),
    path("voice/", wizard.voice, name="wizard-voice"),
    path("files/", wizard.files, name="wizard-files"),
]

urlpatterns = [
    path("wizard/", include(steps)),
    path("souls/<slug:slug>/reseed/", include(steps)),
    path("souls/<slug:slug>/ready/", wizard.done, name="wizard-done"),
    path("souls/<slug:slug>/settings/self-space/", souls.toggle, name="self-space"),
]
