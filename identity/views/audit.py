"""A soul's audit log, with filters and CSV export."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from identity import audit
from identity.models import AuditEntry, Soul
from identity.views.base import Form, PageRequest, paginate, render_form, soul_page

KINDS = {
    "soul": "The soul",
    "file": "Files",
    "proposal": "Proposals",
    "token": "Tokens",
}


def _list_verb_choices() -> list[tuple[str, str]]:
    kinds = [(f"{kind}.", f"{label}: anything") for kind, label in KINDS.items()]
    verbs = [verb for verb in sorted(AuditEntry.Verb.values) if not verb.startswith("account.")]
    return [("", "Anything"), *kinds, *((verb, verb.replace(".", ": ").replace("_", " ")) for verb in verbs)]


class LogForm(Form):
    verb = forms.ChoiceField(label="What", choices=_list_verb_choices, required=False)
    actor = forms.CharField(label="Who", required=False, max_length=200)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))

    def filter_entries(self, entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return entries.none()
        lookups = {
            "verb": "verb__startswith",
            "actor": "actor__icontains",
            "since": "created_at__date__gte",
            "until": "created_at__date__lte",
        }
        return entries.filter(**{lookups[name]: value for name, value in self.cleaned_data.items() if value})


def make_csv_response(entries: QuerySet[AuditEntry], name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}-log.csv")}
    return HttpResponse(audit.format_csv(entries), content_type="text/csv; charset=utf-8", headers=headers)


@soul_page
def log(request: PageRequest, soul: Soul) -> HttpResponse:
    form = LogForm(request.GET)
    entries = form.filter_entries(audit.list_for_soul(request.actor, soul))
    if "export" in request.GET and form.is_valid():
        return make_csv_response(entries, soul.slug)
    return render_form(request, "souls/log.html", form, soul=soul, page=paginate(request, entries))
