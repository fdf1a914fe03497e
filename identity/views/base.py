"""Decorators, forms and helper functions that the views share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.middleware import HtmxDetails

from identity.actors import Actor
from identity.errors import Refusal
from identity.models import Soul, User
from identity.souls import souls

Arguments = ParamSpec("Arguments")


class PageRequest(HttpRequest):
    """A signed-in user's request, with the attributes that the middleware adds."""

    user: User
    actor: Actor
    htmx: HtmxDetails


def soul_page(
    view: Callable[Concatenate[PageRequest, Soul, Arguments], HttpResponse],
) -> Callable[..., HttpResponse]:
    """Decorate a view to receive the user's own soul in place of the URL's slug."""

    @wraps(view)
    def with_soul(
        request: PageRequest, slug: str, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        return view(request, souls.get(request.actor, slug), *args, **kwargs)

    return with_soul


def get_post_data(request: HttpRequest) -> Any:
    """Return the data to bind a form to, or None if the request is not a POST."""
    return request.POST if request.method == "POST" else None


@contextmanager
def show_refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Show a service's `Refusal` as a form error, so that the user's input is kept."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(field, refusal.message)


def render_form(request: HttpRequest, template: str, form: forms.BaseForm, **context: Any) -> HttpResponse:
    return render(request, template, {"form": form, **context}, status=400 if form.errors else 200)


def paginate(request: HttpRequest, rows: QuerySet[Any], size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


class TextField(forms.CharField):
    """A multi-line field that keeps text as typed, except that the browser's CRLF becomes LF."""

    def __init__(self, *, rows: int = 3, css: str = "", **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": rows, "class": css, "dir": "auto"})
        super().__init__(strip=False, widget=widget, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def match_line_endings(original: str, typed: str) -> str:
    """Give text from a browser the CRLF endings of the file that it came from, so that only edits differ."""
    all_crlf = "\r\n" in original and original.count("\n") == original.count("\r\n")
    return typed.replace("\n", "\r\n") if all_crlf else typed
