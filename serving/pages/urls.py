from django.urls import path

from serving.pages import inspector

urlpatterns = [path("souls/<slug:slug>/bootstrap/", inspector.inspector, name="inspector")]
