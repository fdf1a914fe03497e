from django.urls import path

from transfer.views import connect, imports, inspector

urlpatterns = [
    path("souls/<slug:slug>/bootstrap/", inspector.inspector, name="inspector"),
    path("souls/<slug:slug>/connect/", connect.connect, name="connect"),
    path("souls/<slug:slug>/export/<slug:platform>/", connect.download, name="export"),
    *imports.urlpatterns,
]
