import pytest

from identity.errors import Proposed
from identity.files import files, revisions
from identity.models import Proposal
from identity.proposals import policies, proposals, reviews
from presets import self_space
from serving.bootstrap import bootstrap, size_change
from tests.conftest import signed_in


def size(owner, soul):
    soul.refresh_from_db()
    return sum(part.chars for part in bootstrap.build(owner, soul).sections if part.path != "working-memory")


def assert_foretold(owner, soul, reviewer):
    review, before = reviews.review(reviewer, Proposal.objects.get().pk), size(owner, soul)
    foretold = size_change.measure(reviews.review(owner, review.proposal.pk)).change
    # Self space takes private files with it, which a moderator's figure leaves out.
    assert size_change.measure(review).change == foretold or review.proposal.self_space is not None
    reviews.approve(reviewer, review.proposal.pk, review.seal, confirmation=review.confirmation)
    assert size(owner, soul) - before == foretold


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("core/new.md", None, "No newline at the end"),
        ("instructions.md", None, ""),
        ("playbook/first.md", None, "# The first pointer\n\nLong.\n"),
        ("playbook/tea.md", "# Tea\n", "---\ndescription: How to brew\n---\n# Tea\n"),
        ("shared/core/a.md", "# A\n\nText.\n", "---\nload: head\n---\n# A\n\nText.\n"),
        ("index/map.md", "# Map\n", "---\nload: on-demand\n---\n# Map\n"),
        ("self/journal/day.md", None, "Raw.\n"),
        ("owner/portrait.md", "Tea.\n", "Tea, and coffee.\n"),
        ("self/goals.md", None, "- Plan the trip\n"),
    ],
)
def test_the_foretold_change_is_what_the_bootstrap_gains(owner, agent, soul, path, before, after):
    if before:
        files.write(owner, soul, path, before, None)
    proposals.propose(
        agent, soul, path, after, revisions.get_or_build_file(soul, path).live_revision, "Because."
    )
    assert_foretold(owner, soul, owner)


def test_approval_drops_the_label_on_unreviewed_lines_and_the_page_shows_what_they_hide(
    site, owner, agent, soul
):
    files.write(agent, soul, "self/relationships.md", "# People\n<!-- mine -->\n", 1)
    proposal = proposals.propose(
        agent, soul, "self/relationships.md", "# People\n<!-- mine -->\nAda.\n", 2, "So."
    )
    assert "<strong>Comment</strong>" in site.get(proposal.get_absolute_url()).text
    assert_foretold(owner, soul, owner)


@pytest.mark.parametrize(
    "act",
    [
        lambda owner, soul: files.archive(owner, soul, "self/identity.md"),
        lambda owner, soul: files.rename(owner, soul, "instructions.md", "playbook/old.md"),
        lambda owner, soul: self_space.switch(owner, soul, False),
    ],
)
def test_an_act_is_foretold_too(owner, moderator, soul, act):
    policies.tighten(owner, soul, "moderator")
    with pytest.raises(Proposed):
        act(owner, soul)
    assert "characters</strong>" in signed_in(moderator).get(Proposal.objects.get().get_absolute_url()).text
    assert_foretold(owner, soul, moderator)


def test_a_flood_of_links_does_not_push_a_comment_off_the_page(site, agent, soul):
    content = "[a](b)\n" * 80 + "<!-- last -->\n"
    page = site.get(
        proposals.propose(agent, soul, "core/a.md", content, None, "S\u200bo.").get_absolute_url()
    ).text
    assert page.index("in the reason") < page.index("<strong>Comment</strong>") < page.index("30 more")
