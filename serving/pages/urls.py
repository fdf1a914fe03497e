from django.urls import path

from serving.pages import copies, health, own_data, secrets, unprompted

urlpatterns = [
    path("souls/<slug:slug>/settings/copy/", copies.copy, name="soul-copy"),
    *health.urlpatterns,
    *unprompted.urlpatterns,
    *own_data.urlpatterns,
    *secrets.urlpatterns,
]
