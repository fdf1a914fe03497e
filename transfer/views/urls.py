from django.urls import path

from transfer.views import connect, downloads, imports, inspector

urlpatterns = [
    path("souls/<slug:slug>/bootstrap/", inspector.inspector, name="inspector"),
    *connect.urlpatterns,
    *downloads.urlpatterns,
    *imports.urlpatterns,
]
