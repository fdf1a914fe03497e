"""The library's views that apps call, with this server's limits and its database scope."""

import json
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.decorators import method_decorator
from django.views import View
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from oauth2_provider import views
from oauth2_provider.settings import oauth2_settings
from oauth2_provider.views import dynamic_client_registration as registration
from oauth2_provider.views.metadata import OAuthProtectedResourceMetadataView

from api.oauth import client_metadata
from identity import db_errors, limits, scope
from identity.accounts import rate_limits
from identity.errors import Invalid, Refusal, TooFast, TooLarge, Unavailable
from identity.views.tokens import get_site_url

REGISTRATIONS_AN_HOUR = 200
REGISTRATIONS_AN_HOUR_PER_ADDRESS = 20
MAX_BODY_BYTES = 16 * limits.KIB


def has_unstorable_text(request: HttpRequest) -> bool:
    values = [value for data in (request.GET, request.POST) for _, each in data.lists() for value in each]
    return any(map(limits.UNSTORABLE.search, values))


@method_decorator([csrf_exempt, login_not_required, never_cache], name="dispatch")
class AppEndpoint(View):
    """A view for apps, which finds its owner by a code or token, and gives errors in OAuth's format."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # Or the library would give a new client to whoever's cookie came with the request.
        request.user = AnonymousUser()
        try:
            if len(request.body) > MAX_BODY_BYTES:
                raise TooLarge(f"The body may be at most {MAX_BODY_BYTES:,} bytes.", code="invalid_request")
            # oauthlib refuses a query too, but raises ValueError for one that it cannot decode.
            if request.META.get("QUERY_STRING"):
                raise Invalid("Send the parameters in the body.", code="invalid_request")
            if has_unstorable_text(request):
                raise Invalid("A parameter holds a character that is not allowed.", code="invalid_request")
            with scope.all_owners():
                return super().dispatch(request, *args, **kwargs)
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else db_errors.log_outage(error)
            if not refusal:
                raise
            return _format_refusal(refusal)


def _format_refusal(refusal: Refusal) -> HttpResponse:
    body = {"error": refusal.code, "error_description": refusal.message}
    response = JsonResponse(body, status=refusal.status)
    if isinstance(refusal, TooFast | Unavailable):
        response["Retry-After"] = refusal.retry_after
    return response


class TokenView(AppEndpoint, views.TokenView):
    def post(self, request: HttpRequest) -> HttpResponse:
        supported = oauth2_settings.OAUTH2_GRANT_TYPES_SUPPORTED
        if request.POST.get("grant_type") not in supported:
            raise Invalid(f"grant_type must be {' or '.join(supported)}.", code="unsupported_grant_type")
        response = super().post(request)
        # The library sends some of its JSON errors as HTML, and they quote the request.
        response["Content-Type"] = "application/json"
        return response


class RevocationView(AppEndpoint, views.RevokeTokenView):
    pass


class RegistrationView(AppEndpoint, registration.DynamicClientRegistrationView):
    def post(self, request: HttpRequest) -> HttpResponse:
        for name, who, limit in (
            (request.META["REMOTE_ADDR"], "An address", REGISTRATIONS_AN_HOUR_PER_ADDRESS),
            ("all", "This server", REGISTRATIONS_AN_HOUR),
        ):
            rule = f"{who} may register {limit} apps an hour."
            rate_limits.enforce(f"oauth-registrations:{name}", limit, 3_600, rule)
        try:
            metadata = json.loads(request.body)
        except (RecursionError, ValueError) as error:
            raise Invalid("The body must be JSON.", code="invalid_client_metadata") from error
        # The library's view has no hook between reading the body and checking it.
        request._body = json.dumps(client_metadata.normalize(metadata)).encode()
        return super().post(request)


class RegisteredClientView(AppEndpoint, registration.DynamicClientRegistrationManagementView):
    # A client may read its registration. Changing it would avoid the checks above.
    http_method_names = ["get"]


class ResourceMetadataView(OAuthProtectedResourceMetadataView):
    resource_path = "/mcp"

    def get_resource(self, request: HttpRequest) -> str:
        return get_site_url(request) + self.resource_path
