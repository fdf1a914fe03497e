"""The tools for asking to change."""

from typing import Annotated

from identity import observations, passages, proposals, revisions
from identity.actors import Actor
from identity.models import Soul
from serving.api import proposals as shapes
from serving.mcp.tools.base import Id, Result, Text, about, writing
from serving.mcp.tools.selves import Append, BaseRevision, Content, Path, Replace, With


@writing()
def observe(actor: Actor, soul: Soul, text: Annotated[Text, about("What happened, concretely.")]) -> Result:
    """Record something that you noticed about how you work. Cite its id in `propose`, as evidence.

    For a fact about your owner or the work, use `remember`.
    """
    return dict(shapes.Observation(observations.add(actor, soul, text)).data)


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
) -> Result:
    """Ask a person to change a protected file, such as your identity or instructions, or to add one.

    Give one of: `replace` and `with`; `append`; or `content`, best with its `base_revision`.
    Nothing changes until a person approves, which no tool can do. Your next bootstrap has the decision.
    `flagged` means that it removes or rewords a core value.
    """
    edit = passages.Edit(content, replace, with_, append)
    if base_revision is None and content is not None:
        # Unlike a write, this overwrites nothing: the reviewer sees all that it would change.
        base_revision = revisions.file_at(soul, path).live_revision
    proposal = passages.propose(actor, soul, path, edit, base_revision, reason, observations)
    return dict(shapes.Proposal(proposal).data)


@writing(repeatable=True)
def withdraw_proposal(actor: Actor, soul: Soul, id: Id) -> Result:
    """Take back one of your proposals that is still pending."""
    return dict(shapes.Proposal(proposals.withdraw(actor, soul, id)).data)


TOOLS = (observe, propose, withdraw_proposal)
