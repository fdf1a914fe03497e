from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from soulkeep.web import error_views, health_endpoints

urlpatterns = [
    # First, since patterns are tried in turn and agents make most of the requests.
    path("api/v1/", include("api.rest.urls")),
    path("", include("soulkeep.views.urls")),
    path("", include("identity.views.urls")),
    path("", include("presets.views.urls")),
    path("souls/<slug:slug>/", include("memory.views.urls")),
    path("", include("serving.views.urls")),
    path("", include("transfer.views.urls")),
    path("", include("chat.views.chat")),
    path("", include("soulkeep.backups.account_data.views")),
    path("", include("soulkeep.model_setup.views")),
    path("", include("api.oauth.urls")),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="api-docs"),
    path("healthz", health_endpoints.health, name="health"),
    path("readyz", health_endpoints.ready, name="ready"),
    path("metrics", health_endpoints.metrics, name="metrics"),
    path("admin/login/", error_views.admin_sign_in, name="admin-sign-in"),
    path("admin/", admin.site.urls),
    path("favicon.ico", login_not_required(RedirectView.as_view(url="/static/icon.svg")), name="favicon"),
]

handler400 = error_views.bad_request
handler403 = error_views.forbidden
handler404 = error_views.not_found
handler500 = error_views.server_error
