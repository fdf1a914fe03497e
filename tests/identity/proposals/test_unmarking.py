import pytest

from identity.drift import core_values
from identity.errors import Conflict, Forbidden, Stale
from identity.files import files
from identity.models import Proposal
from identity.proposals import reviews
from tests.conftest import IDENTITY, signed_in
from tests.identity.deciding import approve, sent, under

PATH, VALUE = "self/identity.md", "I never diagnose."


def unmark(owner, soul, path=PATH):
    core_values.set_marked(owner, soul, path, core_values.make_handle(VALUE), False)


def is_marked(soul, path=PATH):
    return VALUE in core_values.get_file_marks(soul, path).marked


@pytest.mark.parametrize("policy", ["moderator", "both"])
def test_unmarking_waits_for_a_moderator(owner, moderator, soul, policy):
    proposal = sent(unmark, owner, under(policy, soul))
    assert sent(unmark, owner, soul) == proposal
    with pytest.raises((Forbidden, Conflict)):
        approve(owner, proposal)
    assert is_marked(soul)
    assert "stop being a core value" in signed_in(moderator).get(proposal.get_absolute_url()).text
    assert approve(moderator, proposal).status == "approved"
    assert (is_marked(soul), files.read(owner, soul, PATH).revision) == (False, 1)


@pytest.mark.parametrize(
    ("policy", "path"), [("either", PATH), ("owner", PATH), ("both", "owner/instructions.md")]
)
def test_the_owner_unmarks_alone_where_no_moderator_is_needed(owner, soul, policy, path):
    files.write(owner, soul, "owner/instructions.md", f"## Rules\n\n- {VALUE}\n", None)
    assert is_marked(soul, path)
    unmark(owner, under(policy, soul), path)
    assert (is_marked(soul, path), Proposal.objects.count()) == (False, 0)


def test_a_value_that_was_reworded_meanwhile_is_not_unmarked(owner, moderator, soul):
    proposal = sent(unmark, owner, under("moderator", soul))
    seal = reviews.review(moderator, proposal.pk).seal
    approve(moderator, sent(files.write, owner, soul, PATH, IDENTITY.replace("diagnose", "diagnose you"), 1))
    with pytest.raises(Stale):
        reviews.approve(moderator, proposal.pk, seal)
