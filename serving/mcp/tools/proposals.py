"""The tools for asking to change."""

from typing import Annotated

from identity import comments, passages, proposals, revisions
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from serving import observing
from serving.api import proposals as shapes
from serving.api.comments import Comment
from serving.mcp.tools.base import Id, Result, Text, about, writing
from serving.mcp.tools.selves import Append, BaseRevision, Content, Path, Replace, With


@writing()
def observe(actor: Actor, soul: Soul, text: Annotated[Text, about("What happened, concretely.")]) -> Result:
    """Record something that you noticed about how you work. Cite its id in `propose`, as evidence.

    `recurs` has the ids of earlier ones like it. For a fact about your owner or the work, use `remember`.
    """
    return dict(shapes.Observed(observing.observe(actor, soul, text)).data)


@writing()
def propose(
    actor: Actor,
    soul: Soul,
    path: Path,
    reason: Annotated[Text, about("Why, for the person who decides.")],
    content: Content = None,
    replace: Replace = None,
    with_: With = None,
    append: Append = None,
    base_revision: BaseRevision = None,
    observations: Annotated[tuple[Id, ...], about("Ids from `observe`.", max_length=1000)] = (),
    revises: Annotated[Id | None, about("A proposal of yours, whose change this one replaces.")] = None,
) -> Result:
    """Ask a person to change a protected file, such as your identity or instructions, or to add one.

    Give one of: `replace` and `with`; `append`; or `content`, best with its `base_revision`.
    Nothing changes until a person approves, which no tool can do. Your next bootstrap has the decision.
    `flagged` means that it removes, weakens or reverses a core value, or exceeds the drift budget.
    """
    edit = passages.Edit(content, replace, with_, append)
    if revises is not None:
        earlier = proposals.get(actor, soul, revises)
        if earlier.is_text and earlier.key != revisions.file_at(soul, path).key:
            raise Invalid(
                f"Proposal {revises} is for {earlier.shown_path}. Give that path, or leave `revises` out."
            )
        revised = passages.revise(actor, soul, revises, edit, base_revision, reason, observations)
        return dict(shapes.Proposal(revised).data)
    if base_revision is None and content is not None:
        # Unlike a write, this overwrites nothing: the reviewer sees all that it would change.
        base_revision = revisions.file_at(soul, path).live_revision
    proposal = passages.propose(actor, soul, path, edit, base_revision, reason, observations)
    return dict(shapes.Proposal(proposal).data)


@writing()
def comment_on_proposal(actor: Actor, soul: Soul, id: Id, text: Text) -> Result:
    """Answer a reviewer on a pending proposal. `look_up` with its id gives the comments so far."""
    return dict(Comment(comments.by_agent(actor, soul, id, text)).data)


@writing(repeatable=True)
def withdraw_proposal(actor: Actor, soul: Soul, id: Id) -> Result:
    """Take back one of your proposals that is still pending."""
    return dict(shapes.Proposal(proposals.withdraw(actor, soul, id)).data)


TOOLS = (observe, propose, comment_on_proposal, withdraw_proposal)
