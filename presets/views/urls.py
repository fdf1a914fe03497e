from django.urls import include, path

from presets.views import souls, wizard

steps = [
    path("", wizard.preset, name="wizard-preset"),
    path("questions/", wizard.interview, name="wizard-interview"),
    path("read/", wizard.read, name="wizard-read"),
]

urlpatterns = [
    path("wizard/", include(steps)),
    path("souls/<slug:slug>/reseed/", include(steps)),
    path("souls/<slug:slug>/ready/", wizard.done, name="wizard-done"),
    path("souls/<slug:slug>/settings/self-space/", souls.toggle, name="self-space"),
]
