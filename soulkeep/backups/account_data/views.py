"""Views that let a user download or delete all of their data."""

import tempfile
from contextlib import ExitStack

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from identity.accounts import accounts
from identity.errors import Conflict
from identity.souls import souls
from identity.views.base import Form, PageRequest, get_post_data, render_form, show_refusals_on
from memory.forgetting import pending
from soulkeep.backups.account_data import account_deletion, account_export


@require_safe
@never_cache
def download(request: PageRequest) -> FileResponse:
    # Write the whole file before sending it, so that a slow download holds no transaction open.
    try:
        with ExitStack() as close_on_error:
            file = close_on_error.enter_context(tempfile.TemporaryFile(dir=settings.SOULKEEP_HOME))
            account_export.write(request.actor, file)
            file.seek(0)
            close_on_error.pop_all()
    except OSError as error:
        raise Conflict(f"The server cannot write your download: {error.strerror}. Tell an admin.") from error
    name = f"soulkeep-{request.user.username}-{request.user.today}.zip"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")


class EraseForm(Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    confirmation = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))


@sensitive_post_parameters()
def erase(request: PageRequest) -> HttpResponse:
    form = EraseForm(get_post_data(request))
    form.fields["confirmation"].label = f"Type “{account_deletion.get_confirmation_phrase(request.user)}”"
    if form.is_valid():
        with show_refusals_on(form):
            uncleared, empty_account = account_deletion.erase(
                request.actor, form.cleaned_data["password"], form.cleaned_data["confirmation"]
            )
            unfinished = pending.describe(request.user.pk)
            logout(request)
            done = "Your account and its data are erased."
            if empty_account:
                login(request, empty_account, backend="django.contrib.auth.backends.ModelBackend")
                done = "Your data is erased. You are still the admin, with an empty account."
            messages.success(request, f"{done} {unfinished}".strip())
            for place in uncleared:
                messages.warning(request, f"Traces may remain in {place}.")
            return redirect("souls" if empty_account else "sign-in")
    context = {
        "souls": souls.list_souls(request.actor),
        "last_admin": accounts.is_last_admin(request.actor),
        "others_remain": account_deletion.has_others(request.actor),
    }
    return render_form(request, "accounts/erase.html", form, **context)


urlpatterns = [
    path("account/download/", download, name="account-download"),
    path("account/erase/", erase, name="account-erase"),
]
