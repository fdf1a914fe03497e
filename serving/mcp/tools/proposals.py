"""The tools for asking to change."""

from typing import Annotated, Any

import pydantic

from identity import comments, passages, proposal_groups, proposals, revisions
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from serving import observing
from serving.api import proposals as shapes
from serving.api.comments import Comment
from serving.mcp.tools.base import Id, Result, Text, about, listed_as, writing
from serving.mcp.tools.selves import Append, BaseRevision, Content, Path, Replace, With


@writing()
def observe(actor: Actor, soul: Soul, text: Annotated[Text, about("What happened, concretely.")]) -> Result:
    """Record something that you noticed about how you work. Cite its id in `propose`, as evidence.

    `recurs` has the ids of earlier ones like it. For a fact about your owner or the work, use `remember`.
    """
    return dict(shapes.Observed(observing.observe(actor, soul, text)).data)


class _Change(pydantic.BaseModel):
    """One of `propose`'s further changes. Its schema is left out of the tool list, which it would double."""

    model_config = pydantic.ConfigDict(extra="forbid", alias_generator=lambda name: name.removesuffix("_"))

    path: Path
    reason: Text | None = None
    content: Content = None
    replace: Replace = None
    with_: With = None
    append: Append = None
    base_revision: BaseRevision = None
    observations: Annotated[tuple[Id, ...], pydantic.Field(max_length=1000)] = ()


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
    more: Annotated[
        tuple[dict[str, Any], ...],
        listed_as({"type": "object"}),
        about("Further changes to review with this one, each with `path` and the same arguments."),
    ] = (),
) -> Result:
    """Ask a person to change a protected file, such as your identity or instructions, or to add one.

    Give one of: `replace` and `with`; `append`; or `content`, best with its `base_revision`.
    Nothing changes until a person approves, which no tool can do. Your next bootstrap has the decision.
    `flagged`: a core value's words change, or the drift budget is exceeded. Unflagged does not mean checked.
    """
    edit = passages.Edit(content, replace, with_, append)
    if more and revises is not None:
        raise Invalid("A revision changes one proposal. Leave out `more` or `revises`.")
    if revises is not None:
        earlier = proposals.get(actor, soul, revises)
        if earlier.is_text and earlier.key != revisions.file_at(soul, path).key:
            raise Invalid(
                f"Proposal {revises} is for {earlier.shown_path}. Give that path, or leave `revises` out."
            )
        revised = passages.revise(actor, soul, revises, edit, base_revision, reason, observations)
        return dict(shapes.Proposal(revised).data)
    base_revision = _find_base(soul, path, edit, base_revision)
    if not more:
        proposal = passages.propose(actor, soul, path, edit, base_revision, reason, observations)
        return dict(shapes.Proposal(proposal).data)
    changes = [proposal_groups.Change(path, edit, base_revision, reason, observations)]
    proposal_groups.require_size([*changes, *more])
    for number, given in enumerate(more, start=2):
        with proposal_groups.naming_item(number):
            changes.append(_read_change(soul, given, reason))
    return shapes.describe_group(actor, soul, proposal_groups.propose(actor, soul, changes))


def _find_base(soul: Soul, path: str, edit: passages.Edit, given: int | None) -> int | None:
    if given is None and edit.content is not None:
        # Unlike a write, this overwrites nothing: the reviewer sees all that it would change.
        return revisions.file_at(soul, path).live_revision
    return given


def _read_change(soul: Soul, given: dict[str, Any], first_reason: str) -> proposal_groups.Change:
    try:
        item = _Change.model_validate({name: value for name, value in given.items() if value is not None})
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise Invalid(f"{str(fault['loc'][0])[:50]}: {fault['msg'].removeprefix('Value error, ')}") from error
    edit = passages.Edit(item.content, item.replace, item.with_, item.append)
    base = _find_base(soul, item.path, edit, item.base_revision)
    return proposal_groups.Change(item.path, edit, base, item.reason or first_reason, item.observations)


@writing()
def comment_on_proposal(actor: Actor, soul: Soul, id: Id, text: Text) -> Result:
    """Answer a reviewer on a pending proposal. `look_up` with its id gives the comments so far."""
    return dict(Comment(comments.by_agent(actor, soul, id, text)).data)


@writing(repeatable=True)
def withdraw_proposal(actor: Actor, soul: Soul, id: Id) -> Result:
    """Take back one of your proposals that is pending or in conflict."""
    return dict(shapes.Proposal(proposals.withdraw(actor, soul, id)).data)


TOOLS = (observe, propose, comment_on_proposal, withdraw_proposal)
