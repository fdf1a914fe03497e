from datetime import timedelta

import pytest
from django.utils import timezone

from identity.errors import Forbidden, Invalid, NotFound, Stale
from identity.files import files
from identity.models import Revision
from identity.proposals import reviews
from identity.souls import goals, rollback, souls
from presets import self_space
from tests.conftest import IDENTITY, signed_in
from tests.identity.deciding import approve, sent, state, under

PATH, PEOPLE, SHARED = "self/identity.md", "self/relationships.md", "shared/instructions.md"


def go_back(owner, soul, moment, **more):
    rollback.apply(owner, soul, moment, rollback.preview(owner, soul, moment, **more).seal, **more)


def test_everything_returns_by_new_revisions_and_that_can_be_undone(owner, agent, soul):
    for name in "abcd":
        files.write(owner, soul, f"core/{name}.md", name, None)
    goal = goals.add(owner, soul, "Plan", "Start")
    files.archive(owner, soul, "core/d.md")
    files.protect(owner, soul, "self/goals.md", locked=True)
    then, was = timezone.now(), state(soul)

    for source, target in ["at", "ba", "tb"]:
        files.rename(owner, soul, f"core/{source}.md", f"core/{target}.md")
    files.archive(owner, soul, "core/c.md")
    files.restore(owner, soul, "core/d.md", 1)
    files.rename(owner, soul, PATH, "core/old self.md")
    files.write(owner, soul, PATH, "An impostor", None)
    files.write(agent, soul, PEOPLE, "Anna", 1)
    files.protect(owner, soul, PEOPLE, locked=True)
    files.rename(owner, soul, PEOPLE, "self/memory/people.md")
    files.protect(owner, soul, "self/goals.md", locked=False)
    files.write(owner, soul, "ops/derivation.md", "# Later\n", 1)
    goals.update(owner, soul, goal.pk, status="done")
    goals.add(owner, soul, "Something else entirely")
    self_space.switch(owner, soul, False)
    later, history = state(soul), set(Revision.objects.values_list())

    go_back(owner, soul, then)
    assert state(soul) == was
    assert rollback.preview(owner, soul, then).is_empty
    go_back(owner, soul, rollback.find_undo_time(owner, soul))
    assert state(soul) == later
    assert history < set(Revision.objects.values_list())


def test_the_goals_become_exactly_what_the_preview_showed(owner, soul):
    then = timezone.now()
    for number in range(13):
        goals.add(owner, soul, f"Goal {number}", status="done")
    (effect,) = rollback.preview(owner, soul, then).effects(for_owner=True)
    assert soul.goals.count() == 13
    go_back(owner, soul, then)
    assert files.read(owner, soul, "self/goals.md").content == effect.after


def test_only_what_was_shown_is_applied(owner, agent, soul):
    then = timezone.now()
    files.write(owner, soul, PATH, "New", 1)
    seal = rollback.preview(owner, soul, then).seal
    files.write(agent, soul, PEOPLE, "Anna", 1)
    with pytest.raises(Stale):
        rollback.apply(owner, soul, then, seal)


def test_the_shared_layer_returns_only_if_asked_and_each_file_to_its_own_soul(owner, soul):
    vesta = souls.create(owner, "Vesta", {"core/hers.md": "Hers"})
    files.write(owner, soul, SHARED, "Old", None)
    then, was = timezone.now(), state(soul)
    files.write(owner, soul, SHARED, "New", 1)
    files.rename(owner, soul, "instructions.md", "shared/core/mine.md")
    files.rename(owner, vesta, "core/hers.md", "shared/core/hers.md")
    assert rollback.preview(owner, soul, then).is_empty
    later = state(soul)
    go_back(owner, soul, then, shared=True)
    assert state(soul) == was
    go_back(owner, soul, rollback.find_undo_time(owner, soul), shared=True)
    assert state(soul) == later


def test_a_laxer_soul_cannot_roll_back_the_shared_layer_alone(owner, soul):
    then = timezone.now()
    files.write(owner, soul, SHARED, "New", None)
    under("moderator", souls.create(owner, "Vesta", {}))
    assert sent(go_back, owner, soul, then, shared=True).shared


def test_a_moderator_approves_a_rollback_without_reading_about_the_owner(owner, moderator, soul):
    files.write(owner, soul, "owner/portrait.md", "Secret one", None)
    then, was = timezone.now(), state(soul)
    files.write(owner, soul, "owner/portrait.md", "Secret two", 1)
    files.rename(owner, soul, PATH, "owner/user-model.md")
    files.write(owner, soul, "owner/user-model.md", "Secret three", 2)
    proposal = sent(go_back, owner, under("moderator", soul), then)
    assert reviews.review(moderator, proposal.pk).changes == ((PATH, "", IDENTITY),)
    assert b"Secret" in signed_in(owner).get(proposal.get_absolute_url()).content
    for _ in ("pending", "approved"):
        for page in (proposal.get_absolute_url(), f"/admin/identity/proposal/{proposal.pk}/change/"):
            html = signed_in(moderator).get(page).text
            assert ("never diagnose" in html, "Secret" in html, "user-model" in html) == (True, False, False)
        if state(soul) != was:
            approve(moderator, proposal)
    assert state(soul) == was


def test_a_waiting_rollback_never_overwrites_a_later_portrait_unseen(owner, soul):
    then = timezone.now()
    files.write(owner, soul, PATH, "New", 1)
    files.write(owner, soul, "owner/portrait.md", "One", None)
    proposal = sent(go_back, owner, under("moderator", soul), then)
    files.write(owner, soul, "owner/portrait.md", "Two", 1)
    assert reviews.get(owner, proposal.pk).status == "conflict"


def test_a_moment_must_be_within_the_souls_life_and_the_actor_its_owner(owner, agent, admin, soul):
    now = timezone.now()
    for days, cause in [(1, "not come yet"), (-1, "began on")]:
        with pytest.raises(Invalid, match=cause):
            rollback.preview(owner, soul, now + timedelta(days=days))
    with pytest.raises(Invalid, match="already as it was"):
        go_back(owner, soul, soul.created_at)
    for actor, refusal in [(agent, Forbidden), (admin, NotFound)]:
        with pytest.raises(refusal):
            rollback.apply(actor, soul, now, "")


@pytest.mark.parametrize("moment", ["soon", "0001-01-01T00:00", "9999-12-31T23:59-12:00", "\x00", ""])
def test_the_page_names_a_bad_moment(moment, site, soul):
    response = site.get(f"/souls/{soul.slug}/drift/return/", {"moment": moment})
    assert (response.status_code, 'role="alert"' in response.text) == (400, True)
