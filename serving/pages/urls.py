from django.urls import path

from serving.pages import copies, health, secrets, unprompted

urlpatterns = [
    path("souls/<slug:slug>/settings/copy/", copies.copy, name="soul-copy"),
    *health.urlpatterns,
    *unprompted.urlpatterns,
    *secrets.urlpatterns,
]
