"""A soul's audit log, with filters and CSV export."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.utils.http import content_disposition_header
from django.utils.text import Truncator

from identity import audit, audit_sentences
from identity.models import AuditEntry, Soul
from identity.views.base import Form, PageRequest, paginate, render_form, soul_page

MAX_NAME_CHARS = 32


class LogForm(Form):
    verb = forms.ChoiceField(label="What happened", choices=audit_sentences.CHOICES, required=False)
    actor = forms.CharField(label="Who", required=False, max_length=200, widget=forms.Select)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: QueryDict, names: dict[str, str]) -> None:
        """`names` has, for each actor in the log, the name that the page shows."""
        super().__init__(data)
        self.names = names
        asked = data.get("actor", "")
        offered = {"": "Anyone", **names}
        offered.setdefault(asked, asked)
        self.fields["actor"].widget.choices = [
            (actor, Truncator(name).chars(MAX_NAME_CHARS)) for actor, name in offered.items()
        ]

    def filter_entries(self, entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return entries.none()
        lookups = {
            "verb": "verb__startswith",
            "actor": "actor" if self.cleaned_data["actor"] in self.names else "actor__icontains",
            "since": "created_at__date__gte",
            "until": "created_at__date__lte",
        }
        return entries.filter(**{lookups[name]: value for name, value in self.cleaned_data.items() if value})


def make_csv_response(entries: QuerySet[AuditEntry], name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}-log.csv")}
    return HttpResponse(audit.format_csv(entries), content_type="text/csv; charset=utf-8", headers=headers)


@soul_page
def log(request: PageRequest, soul: Soul) -> HttpResponse:
    entries = audit.list_for_soul(request.actor, soul)
    actors = entries.order_by("actor").values_list("actor", flat=True).distinct()
    form = LogForm(request.GET, {each: audit_sentences.describe_actor(each, request.user) for each in actors})
    entries = form.filter_entries(entries)
    if "export" in request.GET and form.is_valid():
        return make_csv_response(entries, soul.slug)
    return render_form(request, "souls/log.html", form, soul=soul, page=paginate(request, entries))
