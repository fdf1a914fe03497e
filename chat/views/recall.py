"""The page that shows which memories a message would bring up. It needs no language model."""

from django.http import HttpResponse

from identity.models import Soul
from identity.views.base import (
    Form,
    PageRequest,
    TextField,
    get_post_data,
    render_form,
    show_refusals_on,
    soul_page,
)
from serving import turns


class RecallForm(Form):
    message = TextField(label="A message that you might send", rows=2)


@soul_page
def recall(request: PageRequest, soul: Soul) -> HttpResponse:
    form, preview = RecallForm(get_post_data(request)), None
    if form.is_valid():
        with show_refusals_on(form, "message"):
            preview = turns.preview(request.actor, soul, form.cleaned_data["message"])
    return render_form(request, "chat/recall.html", form, soul=soul, preview=preview)
