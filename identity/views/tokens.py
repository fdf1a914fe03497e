"""Views that create, show and revoke a soul's tokens."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from identity import limits
from identity.accounts import tokens
from identity.models import Soul
from identity.views.base import Form, PageRequest, get_post_data, show_refusals_on, soul_page

COOKIE = "soulkeep_new_token"
COOKIE_SECONDS = 60


def get_site_url(request: HttpRequest) -> str:
    return settings.SOULKEEP_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def redirect_with_token(secret: str, page: str, soul: Soul) -> HttpResponse:
    """Carry a new token over a redirect in a cookie, since a session would store it in the database."""
    response = redirect(page, soul.slug)
    response.set_signed_cookie(
        COOKIE,
        secret,
        salt=soul.slug,
        path=response["Location"],
        max_age=COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def read_new_token(request: HttpRequest, soul: Soul) -> str:
    """Return the token that `redirect_with_token` carried here, or ""."""
    return request.get_signed_cookie(COOKIE, "", salt=soul.slug, max_age=COOKIE_SECONDS) or ""


def render_with_token(request: HttpRequest, template: str, soul: Soul, **context: Any) -> HttpResponse:
    """Render a page with the new token from the redirect's cookie, if any, and delete the cookie."""
    if secret := read_new_token(request, soul):
        context |= {"secret": secret, "curl": tokens.build_curl_command(get_site_url(request), secret)}
    response = render(request, template, {"soul": soul, **context})
    response.delete_cookie(COOKIE, path=request.path)
    return response


class TokenForm(Form):
    name = forms.CharField(
        max_length=limits.MAX_NAME_CHARS, help_text="Where it will be used, such as “Laptop”."
    )
    read_only = forms.BooleanField(
        label="Read-only: it can read everything, and change nothing", required=False
    )


@never_cache
@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    form = TokenForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            return redirect_with_token(tokens.issue(request.actor, soul, **form.cleaned_data), "tokens", soul)
    return render_with_token(
        request, "souls/tokens.html", soul, form=form, tokens=tokens.list_tokens(request.actor, soul)
    )


@require_POST
@soul_page
def revoke(request: PageRequest, soul: Soul, token_id: int) -> HttpResponse:
    token = tokens.get(request.actor, soul, token_id)
    tokens.revoke(request.actor, token)
    messages.success(request, f"“{token.name}” is revoked. Whatever used it can no longer reach {soul.name}.")
    return redirect("tokens", soul.slug)
