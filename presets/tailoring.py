"""A language model's draft, as a background job. Whatever goes wrong, the built-in draft stays."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from identity import jobs, scope
from identity.actors import Actor
from identity.errors import Conflict, Refusal
from inference import routes
from inference.models import Route
from presets import drafts, rewrites, seeds
from presets.models import Draft, Tailoring

State = Tailoring.State
TASK = "presets.tasks.tailor"
GRACE = timedelta(seconds=60)


def route() -> Route | None:
    return routes.find(Route.Name.CONVERSATION, Route.Name.BATCH, Route.Name.FAST)


def of(draft: Draft) -> Tailoring | None:
    return Tailoring.objects.filter(draft=draft).first()


@transaction.atomic
def start(actor: Actor, draft: Draft) -> None:
    if route() is None:
        raise Conflict("No route to a language model is set. An admin can add one.")
    drop(actor, draft)
    jobs.enqueue(TASK, draft.owner_id, Tailoring.objects.create(owner=actor.user, draft=draft).pk)


@transaction.atomic
def drop(actor: Actor, draft: Draft) -> None:
    """Go back to the built-in draft. A job that is running finds its row gone, and changes nothing."""
    drafts.lock(actor, draft)
    Tailoring.objects.filter(draft=draft).delete()


def run(tailoring_id: int) -> None:
    row = Tailoring.objects.filter(pk=tailoring_id)
    # Claimed in one statement, so that a message and the sweep cannot both run it.
    claimed = row.filter(state=State.QUEUED).update(state=State.RUNNING, deadline=timezone.now() + GRACE)
    if not claimed or not (tailoring := row.select_related("draft").first()):
        return
    try:
        if (model := route()) is None:
            raise routes.RouteError("The route was removed.")
        derived = drafts.derivation(tailoring.draft)
        files = seeds.compose(derived)
        wanted = [rewrite for rewrite in rewrites.ALL if rewrite.path in files]
        for step, rewrite in enumerate(wanted):
            deadline = timezone.now() + timedelta(seconds=model.timeout * rewrites.TRIES) + GRACE
            if not row.update(step=step, steps=len(wanted), message=rewrite.progress, deadline=deadline):
                return
            files[rewrite.path] = rewrites.ask(model, rewrite, derived, files)
    except (routes.RouteError, Refusal) as error:
        row.update(state=State.FAILED, message=str(error))
    else:
        row.update(state=State.DONE, message=model.model, files={r.path: files[r.path] for r in wanted})


def sweep() -> None:
    with scope.all_owners():
        abandoned = Tailoring.objects.filter(state=State.RUNNING, deadline__lt=timezone.now())
        abandoned.update(state=State.QUEUED)
        for owner_id, pk in Tailoring.objects.filter(state=State.QUEUED).values_list("owner_id", "pk"):
            jobs.enqueue(TASK, owner_id, pk)
