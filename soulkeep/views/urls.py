from django.urls import path

from soulkeep.views import home, search, waiting

urlpatterns = [
    path("", home.list_souls, name="souls"),
    path("waiting/", waiting.in_all_souls, name="waiting"),
    path("souls/<slug:slug>/", home.soul_home, name="soul"),
    path("souls/<slug:slug>/review/", waiting.in_soul, name="soul-waiting"),
    path("souls/<slug:slug>/checks/", waiting.checks, name="soul-checks"),
    path("souls/<slug:slug>/search/", search.results, name="soul-search"),
]
