from django.urls import path

from serving.pages import chat, connect, copies, health, imports, inspector, own_data, secrets, unprompted

urlpatterns = [
    path("souls/<slug:slug>/bootstrap/", inspector.inspector, name="inspector"),
    path("souls/<slug:slug>/connect/", connect.connect, name="connect"),
    path("souls/<slug:slug>/export/<slug:platform>/", connect.download, name="export"),
    path("souls/<slug:slug>/settings/copy/", copies.copy, name="soul-copy"),
    *imports.urlpatterns,
    *health.urlpatterns,
    *chat.urlpatterns,
    *unprompted.urlpatterns,
    *own_data.urlpatterns,
    *secrets.urlpatterns,
]
