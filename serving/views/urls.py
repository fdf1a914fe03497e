from django.urls import path

from serving.views import background, copies, health, secrets

urlpatterns = [
    path("souls/<slug:slug>/settings/copy/", copies.copy, name="soul-copy"),
    *health.urlpatterns,
    *background.urlpatterns,
    *secrets.urlpatterns,
]
