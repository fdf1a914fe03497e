"""The tools for observations and proposals."""

from typing import Annotated, Any

import pydantic

from api.mcp.tools.base import Id, Result, Text, describe_array, write_tool
from api.mcp.tools.files import Append, BaseRevision, Content, Path, Replace, With
from api.rest import proposals as serializers
from api.rest.comments import Comment
from identity.actors import Actor
from identity.errors import Invalid
from identity.files import passage_edits, revisions
from identity.models import Soul
from identity.proposals import comments, proposal_groups, proposals
from serving import observation_replies


@write_tool()
def observe(actor: Actor, soul: Soul, text: Text) -> Result:
    """Note how you work, as evidence for `propose`."""
    return dict(serializers.Observed(observation_replies.observe(actor, soul, text)).data)


class _Change(pydantic.BaseModel):
    """One item of `propose`'s `more`.

    Its schema is not in the tool list, where it would repeat `propose`'s.
    """

    model_config = pydantic.ConfigDict(extra="forbid", alias_generator=lambda name: name.removesuffix("_"))

    path: Path
    reason: Text | None = None
    content: Content = None
    replace: Replace = None
    with_: With = None
    append: Append = None
    base_revision: BaseRevision = None
    observations: Annotated[tuple[Id, ...], pydantic.Field(max_length=1000)] = ()


@write_tool()
def propose(
    actor: Actor,
    soul: Soul,
    path: Path,
    reason: Text,
    content: Content = None,
    replace: Replace = None,
    with_: With = None,
    append: Append = None,
    base_revision: BaseRevision = None,
    observations: Annotated[tuple[Id, ...], pydantic.Field(max_length=1000)] = (),
    revises: Id | None = None,
    more: Annotated[tuple[dict[str, Any], ...] | None, describe_array({"type": "object"})] = None,
) -> Result:
    """Ask a person to change a protected file; edit as in `write_file`. `observations`, `revises`: ids.
    `more`: further changes, reviewed together.
    """
    edit = passage_edits.Edit(content, replace, with_, append)
    if more and revises is not None:
        raise Invalid("A revision changes one proposal. Leave out `more` or `revises`.")
    if revises is not None:
        earlier = proposals.get(actor, soul, revises)
        if earlier.is_text and earlier.key != revisions.get_or_build_file(soul, path).key:
            raise Invalid(
                f"Proposal {revises} is for {earlier.shown_path}. Give that path, or leave `revises` out."
            )
        revised = passage_edits.revise(actor, soul, revises, edit, base_revision, reason, observations)
        return dict(serializers.Proposal(revised).data)
    base_revision = _find_base(soul, path, edit, base_revision)
    if more is None:
        proposal = passage_edits.propose(actor, soul, path, edit, base_revision, reason, observations)
        return dict(serializers.Proposal(proposal).data)
    changes = [proposal_groups.ProposedChange(path, edit, base_revision, reason, observations)]
    proposal_groups.require_size([*changes, *more])
    for number, given in enumerate(more, start=2):
        with proposal_groups.numbered_errors(number):
            changes.append(_read_change(soul, given, reason))
    return serializers.describe_group(actor, soul, proposal_groups.propose(actor, soul, changes))


def _find_base(soul: Soul, path: str, edit: passage_edits.Edit, given: int | None) -> int | None:
    if given is None and edit.content is not None:
        # Default to the current revision. This is safe for a proposal, since the reviewer sees the whole
        # diff.
        return revisions.get_or_build_file(soul, path).live_revision
    return given


def _read_change(soul: Soul, given: dict[str, Any], first_reason: str) -> proposal_groups.ProposedChange:
    try:
        item = _Change.model_validate({name: value for name, value in given.items() if value is not None})
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise Invalid(f"{str(fault['loc'][0])[:50]}: {fault['msg'].removeprefix('Value error, ')}") from error
    edit = passage_edits.Edit(item.content, item.replace, item.with_, item.append)
    base = _find_base(soul, item.path, edit, item.base_revision)
    return proposal_groups.ProposedChange(
        item.path, edit, base, item.reason or first_reason, item.observations
    )


@write_tool()
def comment_on_proposal(actor: Actor, soul: Soul, id: Id, text: Text) -> Result:
    """Answer a reviewer."""
    return dict(Comment(comments.add_by_agent(actor, soul, id, text)).data)


@write_tool()
def withdraw_proposal(actor: Actor, soul: Soul, id: Id) -> Result:
    """Take back a pending proposal."""
    return dict(serializers.Proposal(proposals.withdraw(actor, soul, id)).data)


TOOLS = (observe, propose, comment_on_proposal, withdraw_proposal)
