"""The consent page, on which an owner gives an app one soul, read-only or read-write."""

import re
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from oauth2_provider.cimd import is_cimd_client_id
from oauth2_provider.exceptions import FatalClientError, OAuthToolkitError
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauth2_provider.settings import oauth2_settings
from oauthlib import oauth2
from oauthlib.common import Request, add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error

from api.oauth import client_metadata, grants
from api.oauth.endpoints import has_unstorable_text
from identity import limits
from identity.errors import Invalid
from identity.models import Soul
from identity.souls import souls
from identity.views.base import Form, PageRequest, get_post_data, render_form

_S256_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")
_UNKNOWN_CLIENT = "This app is not registered here. Remove Soulkeep in the app, and add it again."
_UNREADABLE_DOCUMENT = (
    "This app's metadata document is not valid, or could not be fetched from a public HTTPS address. "
    "The server's log says why. Try again in a minute."
)
_WRONG_REDIRECT = "This app asked to return to an address that it has not registered. Nothing was shared."


class ConsentForm(Form):
    access = forms.ChoiceField(choices=[(each, each) for each in ("read-write", "read-only")])

    def __init__(self, data: Any, choices: list[Soul]) -> None:
        super().__init__(data)
        self.fields["soul"] = forms.ChoiceField(choices=[(soul.slug, soul.name) for soul in choices])


@never_cache
@require_http_methods(["GET", "POST"])
def consent(request: PageRequest) -> HttpResponse:
    try:
        credentials = _validate(request)
    except oauth2.OAuth2Error as error:
        # A link, since anyone can register a client, and could then use this page to redirect people.
        context = {"problem": error.description or error.error, "back": _build_error_url(request, error)}
        return render(request, "oauth/refused.html", context, status=400)
    asked = credentials.pop("request")
    if "deny" in request.POST:
        return _redirect(_build_error_url(request, oauth2.AccessDeniedError(request=asked)))
    choices = list(souls.list_souls(request.actor).filter(archived_at=None))
    form = ConsentForm(get_post_data(request), choices)
    if form.is_valid():
        return _redirect(_create_code(request, asked, credentials, form.cleaned_data))
    return _render_page(request, asked, form, choices)


def _validate(request: PageRequest) -> dict[str, Any]:
    """Return the library's credentials. Raise `Invalid` if not even the redirect URI can be trusted."""
    if has_unstorable_text(request):
        raise Invalid("This address holds a character that is not allowed. Start again in the app.")
    if not all(map(client_metadata.is_safe_redirect, request.GET.getlist("redirect_uri"))):
        raise Invalid(_WRONG_REDIRECT)
    try:
        _, credentials = get_oauthlib_core().validate_authorization_request(request)
    except FatalClientError as error:
        raise Invalid(_explain(error.oauthlib_error, request.GET.get("client_id", ""))) from error
    except OAuthToolkitError as error:
        raise error.oauthlib_error from error
    except ValueError as error:
        raise Invalid("This address is damaged. Start again in the app.") from error
    asked = credentials["request"]
    if asked.code_challenge_method != "S256" or not _S256_CHALLENGE.fullmatch(asked.code_challenge):
        raise oauth2.InvalidRequestError("PKCE with S256 is required.", request=asked)
    audiences = grants.list_audiences(request)
    if not set(request.GET.getlist("resource")) <= set(audiences):
        description = f"The app asked for another address than {audiences[0]}."
        raise CustomOAuth2Error("invalid_target", description=description, request=asked)
    return credentials


def _explain(error: oauth2.FatalClientError, client_id: str) -> str:
    if isinstance(error, oauth2.InvalidClientIdError):
        return _UNREADABLE_DOCUMENT if is_cimd_client_id(client_id) else _UNKNOWN_CLIENT
    if isinstance(error, oauth2.MismatchingRedirectURIError):
        return _WRONG_REDIRECT
    return f"The app's request is not valid. {error.description}"


def _create_code(
    request: PageRequest, asked: Request, credentials: dict[str, Any], chosen: dict[str, str]
) -> str:
    """Store a code with the owner's choices, and return the URL that takes it to the app."""
    # Any app can take any name, so the token's name also says where the code went.
    place = f" ({_get_host(asked.redirect_uri)[-limits.MAX_NAME_CHARS // 2 :]})"
    claims = {
        "soul": chosen["soul"],
        "read_only": chosen["access"] == "read-only",
        "name": asked.client.name[: limits.MAX_NAME_CHARS - len(place)] + place,
    }
    # These replace whatever the app sent under the same names.
    fixed = {"claims": claims, "nonce": "", "resource": grants.list_audiences(request), "response_mode": None}
    core = get_oauthlib_core()
    return core.create_authorization_response(request, [grants.SCOPE], credentials | fixed, allow=True)[0]


def _render_page(
    request: PageRequest, asked: Request, form: ConsentForm, choices: list[Soul]
) -> HttpResponse:
    target = urlsplit(asked.redirect_uri)
    response = render_form(
        request,
        "oauth/consent.html",
        form,
        has_souls=bool(choices),
        app_name=asked.client.name,
        publisher=_get_host(asked.client_id) if is_cimd_client_id(asked.client_id) else "",
        redirect_uri=asked.redirect_uri,
        redirect_host=_get_host(asked.redirect_uri),
        is_local=target.scheme != "https" or target.hostname in client_metadata.LOOPBACK_HOSTS,
    )
    # Browsers check form-action on each redirect after the form, and an app's callback may redirect again.
    response.form_targets = sorted({f"{target.scheme}:", "https:"})  # type: ignore[attr-defined]
    return response


def _get_host(uri: str) -> str:
    address = urlsplit(uri)
    return (address.hostname or "") if address.scheme in ("http", "https") else f"{address.scheme}:"


def _build_error_url(request: PageRequest, error: oauth2.OAuth2Error) -> str:
    issuer = oauth2_settings.oauth2_authorization_server_issuer(request)
    return add_params_to_uri(error.redirect_uri, [*error.twotuples, ("iss", issuer)])


def _redirect(url: str) -> HttpResponse:
    return OAuth2ResponseRedirect(url, oauth2_settings.ALLOWED_REDIRECT_URI_SCHEMES)
