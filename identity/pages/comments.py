"""Commenting on a proposal, from the site's review page or the admin's."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from identity import comments, reviews
from identity.pages import recurrence
from identity.pages.base import Form, PageRequest, TextField, posted, refusals_on, render_form


class CommentForm(Form):
    text = TextField(label="Comment", rows=6, error_messages={"required": "A comment cannot be empty."})


def comment(request: PageRequest, proposal_id: int) -> HttpResponse:
    proposal = reviews.get(request.actor, proposal_id)
    query = request.GET.copy()
    page = "admin:identity_proposal_change" if query.pop("admin", None) else "proposal"
    back = reverse(page, args=[proposal.pk], query=query, fragment="comments")
    form = CommentForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            comments.by_reviewer(request.actor, proposal.pk, form.cleaned_data["text"])
            return redirect(back)
    return render_form(request, "proposals/comment.html", form, proposal=proposal, back=back)


urlpatterns = [
    path("proposals/<int:proposal_id>/comments/", comment, name="proposal-comment"),
    *recurrence.urlpatterns,
]
