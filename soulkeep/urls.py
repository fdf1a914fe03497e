from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from soulkeep import probes, views

urlpatterns = [
    # First, since patterns are tried in turn and agents make most of the requests.
    path("api/v1/", include("api.rest.urls")),
    path("", include("identity.views.urls")),
    path("", include("presets.views.urls")),
    path("souls/<slug:slug>/", include("memory.views.urls")),
    path("", include("serving.pages.urls")),
    path("", include("transfer.views.urls")),
    path("", include("chat.views.chat")),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("healthz", probes.health, name="health"),
    path("readyz", probes.ready, name="ready"),
    path("metrics", probes.metrics, name="metrics"),
    path("admin/login/", views.admin_sign_in, name="admin-sign-in"),
    path("admin/", admin.site.urls),
    path("favicon.ico", login_not_required(RedirectView.as_view(url="/static/icon.svg")), name="favicon"),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
