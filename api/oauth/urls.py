from django.urls import path
from oauth2_provider.views.metadata import OAuthServerMetadataView

from api.oauth import consent, endpoints

# The library looks its routes up by these names.
app_name = "oauth2_provider"

_RESOURCE = ".well-known/oauth-protected-resource"
_describe_resource = endpoints.ResourceMetadataView.as_view

urlpatterns = [
    path(
        ".well-known/oauth-authorization-server",
        OAuthServerMetadataView.as_view(),
        name="oauth-server-metadata",
    ),
    path(_RESOURCE, _describe_resource(), name="oauth-resource-metadata"),
    path(f"{_RESOURCE}/mcp", _describe_resource(), name="mcp-metadata"),
    path(f"{_RESOURCE}/mcp/", _describe_resource(resource_path="/mcp/"), name="mcp-slash-metadata"),
    path("oauth/authorize", consent.consent, name="authorize"),
    path("api/oauth/token", endpoints.TokenView.as_view(), name="token"),
    path("api/oauth/revoke", endpoints.RevocationView.as_view(), name="revoke-token"),
    path("api/oauth/register", endpoints.RegistrationView.as_view(), name="dcr-register"),
    path(
        "api/oauth/register/<slug:client_id>",
        endpoints.RegisteredClientView.as_view(),
        name="dcr-register-management",
    ),
]
