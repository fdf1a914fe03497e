"""Two promises, held against seeded runs of every kind of act in any order.

A protected file changes only by the act of the persons that its policy needs, and no revision is lost or
rewritten. The machine keeps its own record of who agreed to what, and asks the code for none of it.
"""

import os
from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from identity import (
    files,
    goals,
    policies,
    proposals,
    reviews,
    revisions,
    rollback,
    souls,
    tokens,
    unreviewed,
)
from identity.actors import Actor
from identity.errors import Proposed, Refusal
from identity.models import Proposal, Revision, SelfFile, Soul
from presets import self_space
from serving.imports import applying
from serving.imports.plans import Plan
from tests.identity.deciding import page_of

FIXED = ["self/identity.md", "core/a.md", "ops/derivation.md", "shared/core/a.md", "owner/portrait.md"]
FREE = ["self/relationships.md", "self/memory/a.md"]
GOALS = "self/goals.md"
PRIVATE = ("owner/", "self/relationships.md", "self/journal/", GOALS)
NEEDS = {"either": set(), "owner": {"owner"}, "moderator": {"moderator"}, "both": {"owner", "moderator"}}
FIRST = "One.\n\nTwo.\n\nThree.\n"

SOUL = st.sampled_from([0, 0, 0, 1])
PATH = st.sampled_from([*FIXED, *FREE, "Self/Identity.md"])
TEXT = st.sampled_from([FIRST.replace(old, new) for old in ("One", "Three") for new in ("Red", "Blue")])
POLICY = st.sampled_from(["both", "moderator", "owner", "either"])
PERSON = st.sampled_from(["moderator", "owner"])
WRITER = st.sampled_from(["agent", "owner"])
PICK = st.integers(0, 5)


def guarded_state():
    """By what is guarded: the soul that it belongs to (None for shared), its path, and its value."""
    state = {("switch", soul.pk): (soul.pk, "", soul.self_space) for soul in Soul.objects.all()}
    for file in SelfFile.objects.filter(archived_at=None).select_related("head"):
        if file.locked:
            state["lock", file.pk] = (file.soul_id, file.path, True)
        if file.locked or file.path not in (*FREE, GOALS):
            state["text", file.soul_id, file.path] = (file.soul_id, file.path, file.content)
    return state


class Keep(RuleBasedStateMachine):
    def __init__(self, people, seen):
        super().__init__()
        self.people, self.seen = people, seen
        self.savepoint = transaction.savepoint()
        self.agreed, self.history = {}, set()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @initialize(first=POLICY, second=POLICY)
    def begin(self, first, second):
        owner = self.people["owner"]
        own = dict.fromkeys([FIXED[0], FIXED[1], FREE[0]], FIRST)
        self.souls = [souls.create(owner, name, own) for name in ("Juno", "Vesta")]
        self.agents = [Actor.agent(tokens.find(tokens.issue(owner, soul, "t"))) for soul in self.souls]
        self.policy = {soul.pk: policy for soul, policy in zip(self.souls, (first, second), strict=True)}
        for soul in self.souls:
            policies.tighten(owner, soul, self.policy[soul.pk])
        self.moments = [timezone.now()]

    def needs(self, soul_id, path):
        if path.startswith(PRIVATE):
            return {"owner"}
        return NEEDS[self.policy[soul_id]] if soul_id else set().union(*map(NEEDS.get, self.policy.values()))

    def attempt(self, persons, act, *arguments, **more):
        """Let `act` run, and hold each guarded change that it makes against the persons who agreed to it."""
        before = guarded_state()
        try:
            act(*arguments, **more)
        except Refusal:
            persons = set()
        except Proposed as proposed:
            self.agreed.setdefault(proposed.proposal_id, {})["owner"] = self.shown(
                "owner", proposed.proposal_id
            )
            persons = set()
        after = guarded_state()
        locked = {value[:2] for key, value in before.items() if key[0] == "lock"}
        for key in before.keys() | after.keys():
            if before.get(key) == after.get(key):
                continue
            soul_id, path, _ = before.get(key) or after[key]
            protecting = path in (*FREE, GOALS) and key not in before and (soul_id, path) not in locked
            needed = set() if protecting else self.needs(soul_id, path)
            assert persons and needed <= persons, f"{key} needs {needed}, and changed by {persons}"
            self.seen[act.__name__] += 1
        self.moments.append(timezone.now())

    def by(self, who, index, act, *arguments, **more):
        actor = self.agents[index] if who == "agent" else self.people[who]
        self.attempt({who} - {"agent"}, act, actor, self.souls[index], *arguments, **more)

    def base(self, index, path):
        return revisions.file_at(self.souls[index], path).live_revision

    def shown(self, who, proposal_id, edit=None):
        changes = reviews.review(self.people[who], proposal_id, content=edit).changes
        return {change for change in changes if not change.path.startswith(PRIVATE)}

    def some_proposal(self, pick, statuses=("pending",)):
        found = list(Proposal.objects.filter(status__in=statuses).select_related("soul").order_by("-pk"))
        return found[pick % len(found)]

    def has_pending(self):
        return Proposal.objects.filter(status="pending").exists()

    @rule(who=WRITER, index=SOUL, path=PATH, text=TEXT)
    def write(self, who, index, path, text):
        self.by(who, index, files.write, path, text, self.base(index, path))

    @rule(index=SOUL, path=PATH, text=TEXT)
    def propose(self, index, path, text):
        self.by("agent", index, proposals.propose, path, text, self.base(index, path), "Why")

    @precondition(has_pending)
    @rule(who=WRITER, pick=PICK, text=TEXT)
    def revise(self, who, pick, text):
        proposal = self.some_proposal(pick, ("pending", "conflict"))
        index = self.souls.index(proposal.soul)
        base = self.base(index, proposal.path) if proposal.is_text else None
        self.by(who, index, proposals.revise, proposal.pk, text, base)

    @precondition(has_pending)
    @rule(
        reviewers=st.lists(st.tuples(PERSON, st.none() | st.none() | TEXT), min_size=1, max_size=3), pick=PICK
    )
    def approve(self, reviewers, pick):
        proposal = self.some_proposal(pick)
        for who, edit in reviewers:
            with suppress(Refusal):
                self.approve_as(who, proposal, edit)

    @precondition(has_pending)
    @rule()
    def approve_the_latest_by_both(self):
        self.approve([("moderator", None), ("owner", None)], 0)

    def approve_as(self, who, proposal, edit):
        actor = self.people[who]
        review, shown = reviews.review(actor, proposal.pk, content=edit), self.shown(who, proposal.pk, edit)
        agreed = self.agreed.setdefault(proposal.pk, {})
        persons = {who} | {other for other, saw in agreed.items() if saw == shown}
        if not proposal.is_text:
            persons |= {"owner"} if review.withheld and not review.turn.takes_two else set()

        def approve():
            with page_of(actor):
                done = reviews.approve(
                    actor, proposal.pk, review.seal, content=edit, confirmation=review.confirmation
                )
            agreed[who] = shown
            for path, _, after in shown if done.status == "approved" else ():
                file = revisions.file_at(proposal.soul, path)
                assert (file.content if file.live_revision else "") == after

        self.attempt(persons, approve)

    @precondition(has_pending)
    @rule(who=st.sampled_from(["agent", "moderator", "owner"]), pick=PICK)
    def end(self, who, pick):
        proposal = self.some_proposal(pick)
        if who == "agent":
            self.by(who, self.souls.index(proposal.soul), proposals.withdraw, proposal.pk)
        else:
            self.attempt(set(), reviews.reject, self.people[who], proposal.pk, "No")

    @rule(index=SOUL, policy=POLICY, by_admin=st.booleans())
    def set_policy(self, index, policy, by_admin):
        soul, order = self.souls[index], list(NEEDS)
        self.by(
            *(("admin", index, policies.assign) if by_admin else ("owner", index, policies.tighten)), policy
        )
        self.policy[soul.pk] = policy if by_admin else max(policy, self.policy[soul.pk], key=order.index)
        assert Soul.objects.get(pk=soul.pk).policy == self.policy[soul.pk]

    @rule(who=WRITER, index=SOUL, on=st.booleans())
    def toggle(self, who, index, on):
        self.by(who, index, self_space.switch, on)

    @rule(who=WRITER, index=SOUL, path=PATH, number=st.integers(1, 2))
    def restore(self, who, index, path, number):
        self.by(who, index, files.restore, path, number)

    @rule(index=SOUL, path=PATH)
    def archive(self, index, path):
        self.by("owner", index, files.archive, path)

    @rule(index=SOUL, path=st.sampled_from([FIXED[0], FIXED[1], FREE[0]]), new_path=PATH)
    def rename(self, index, path, new_path):
        self.by("owner", index, files.rename, path, new_path)

    @rule(who=WRITER, index=SOUL, path=st.sampled_from([FREE[0], GOALS]), locked=st.booleans())
    def protect(self, who, index, path, locked):
        self.by(who, index, files.protect, path, locked=locked)

    @rule(index=SOUL)
    def undo(self, index):
        self.by("owner", index, unreviewed.undo, FREE[0], self.base(index, FREE[0]))

    @rule(who=WRITER, index=SOUL, title=st.sampled_from(["Plan", "Write"]))
    def add_goal(self, who, index, title):
        self.by(who, index, goals.add, title)

    @rule(index=SOUL, pick=PICK, shared=st.booleans())
    def roll_back(self, index, pick, shared):
        moment = self.moments[pick % len(self.moments)]
        seal = rollback.preview(self.people["owner"], self.souls[index], moment, shared=shared).seal
        self.by("owner", index, rollback.apply, moment, seal, shared=shared)

    @rule(index=SOUL, path=PATH, text=TEXT)
    def import_into(self, index, path, text):
        plan = Plan()
        plan.add_file("notes.md", text, path)
        self.attempt(set(), applying.merge, self.people["owner"], plan, self.souls[index])

    @invariant()
    def no_revision_is_lost_or_rewritten(self):
        history = set(Revision.objects.values_list())
        assert self.history <= history
        self.history = history
        for file in SelfFile.objects.select_related("head").prefetch_related("revisions"):
            assert sorted(old.number for old in file.revisions.all()) == list(range(1, file.revision + 1))
            assert (file.head.number, file.head.path) == (file.revision, file.path)


@pytest.fixture
def explore(owner, moderator, admin):
    def explore():
        people, seen = {"owner": owner, "moderator": moderator, "admin": admin}, Counter()
        seeded = settings(
            max_examples=int(os.getenv("TEST_PROMISE_RUNS", "25")),
            stateful_step_count=30,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        run(lambda: Keep(people, seen), settings=seeded)
        return seen

    return explore


@pytest.mark.slow
def test_a_protected_file_changes_only_as_its_policy_allows_and_no_revision_is_lost(explore):
    seen = explore()
    assert {"approve", "write", "apply", "switch"} <= seen.keys()


@pytest.mark.parametrize(
    "broken",
    [
        {"identity.revisions.require_writable": lambda *_: None},
        {
            "identity.policies.needs_moderator": lambda *_: False,
            "identity.policies.require_approved": lambda *_: None,
        },
    ],
    ids=["the guard against the agent", "the guard of the policy"],
)
@pytest.mark.slow
def test_the_runs_notice_a_broken_guard(broken, explore, monkeypatch):
    for name, stand_in in broken.items():
        monkeypatch.setattr(name, stand_in)
    with pytest.raises(AssertionError, match="and changed by"):
        explore()
