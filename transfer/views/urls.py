from django.urls import path

from transfer.views import connect, downloads, imports, inspector

urlpatterns = [
    path("souls/<slug:slug>/bootstrap/", inspector.inspector, name="inspector"),
    path("souls/<slug:slug>/connect/", connect.connect, name="connect"),
    *downloads.urlpatterns,
    *imports.urlpatterns,
]
