"""Signing in, one-time links, and a person's own account."""

from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login, password_validation, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from identity import audit, scope
from identity.accounts import accounts, usernames
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import AccountLink, User
from identity.views import alerts
from identity.views.base import Form, PageRequest, get_post_data, paginate, render_form, show_refusals_on
from memory.memories import time_zone_change


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "The username or the password is wrong. Try again."
    }

    def clean_username(self) -> str:
        # The lockout counts failures under this name, so every spelling of it shares five tries.
        return usernames.resolve(self.cleaned_data["username"])


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"
    redirect_authenticated_user = True

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "label_suffix": ""}

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        _adopt_time_zone(self.request, form.get_user())
        return super().form_valid(form)


def _adopt_time_zone(request: HttpRequest, user: User) -> None:
    """Save the browser's time zone once. Later only the user changes it, so travel does not."""
    if not user.time_zone or user.time_zone_guessed:
        with suppress(Invalid), scope.on_behalf_of(user.pk):
            time_zone_change.set_time_zone(Actor(user), request.POST.get("time_zone", ""))


PASSWORD_RULE = "At least 8 characters, and not a common one."


def _make_password_field(label: str, hint: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=hint, strip=False, widget=widget)


class WelcomeForm(Form):
    username = forms.CharField(
        help_text="One word, such as your first name.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    password1 = _make_password_field("Password", PASSWORD_RULE)
    password2 = _make_password_field("Password, again")

    def __init__(self, data: Any, link: AccountLink) -> None:
        super().__init__(data, initial={"username": link.user.username if link.user else ""})
        if link.user:
            self.fields["username"].disabled, self.fields["username"].help_text = True, ""

    def clean_password2(self) -> str:
        password: str = self.cleaned_data["password2"]
        if password != self.cleaned_data.get("password1"):
            raise forms.ValidationError("The two passwords differ. Type them again.")
        password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password


@login_not_required
@never_cache
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    link = accounts.get_link(secret)
    form = WelcomeForm(get_post_data(request), link)
    if form.is_valid():
        with show_refusals_on(form, "username"):
            user = accounts.redeem_link(link, form.cleaned_data["username"], form.cleaned_data["password2"])
            _adopt_time_zone(request, user)
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("souls")
    return render_form(request, "accounts/welcome.html", form, link=link)


def _list_zones_by_city() -> list[tuple[str, str]]:
    """Label each zone as "Buenos Aires, America", which fits a phone and is found by typing the city."""
    choices = []
    for name in accounts.list_time_zones():
        *regions, city = name.replace("_", " ").split("/")
        choices.append((name, ", ".join([city, *regions[:1]])))
    return sorted(choices, key=lambda choice: choice[1])


class TimeZoneForm(Form):
    time_zone = forms.ChoiceField(
        choices=_list_zones_by_city,
        help_text="Your souls take today’s date from it.",
    )


class PasswordForm(PasswordChangeForm):
    new_password1 = _make_password_field("New password", PASSWORD_RULE)
    new_password2 = _make_password_field("New password, again")


def account(request: PageRequest) -> HttpResponse:
    if "dismiss" in request.POST:
        response = redirect("account")
        alerts.dismiss(request, response, request.POST["dismiss"])
        return response
    saving = request.POST.get("save")
    zone = TimeZoneForm(
        request.POST if saving == "zone" else None, initial={"time_zone": str(request.user.zone)}
    )
    password = PasswordForm(request.user, request.POST if saving == "password" else None, label_suffix="")
    password.fields["old_password"].widget.attrs.pop("autofocus")
    if zone.is_valid():
        time_zone_change.set_time_zone(request.actor, zone.cleaned_data["time_zone"])
        messages.success(request, "Your time zone is saved.")
    elif password.is_valid():
        update_session_auth_hash(request, password.save())
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
    else:
        entries = paginate(request, audit.list_for_account(request.actor))
        last_admin = accounts.is_last_admin(request.actor)
        context = {"zone": zone, "password": password, "page": entries, "last_admin": last_admin}
        return render(request, "accounts/account.html", context, status=400 if saving else 200)
    return redirect("account")
