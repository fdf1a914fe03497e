"""Promises that are held against seeded runs of every kind of act in any order.

A protected file changes only by the act of the persons that its policy needs, and no revision is lost or
rewritten. The machine keeps its own record of who agreed to what, and asks the code for none of it.

A second machine decides from pages that were opened earlier: no approved or typed text is lost, and no core
value's words change without a confirmed flag.
"""

import os
import re
from collections import Counter
from contextlib import suppress
from itertools import count

import pytest
from django.core.cache import cache
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Proposed, Refusal
from identity.files import files, passage_edits, revisions, unreviewed
from identity.models import Proposal, Revision, SelfFile, Soul
from identity.proposals import policies, proposals, reviews
from identity.souls import goals, rollback, souls
from presets import self_space
from tests.conftest import signed_in
from tests.identity.deciding import page_of
from tests.pages import read_fields, submit
from transfer.importers import applying
from transfer.importers.plans import Plan

FIXED = ["self/identity.md", "core/a.md", "ops/derivation.md", "shared/core/a.md", "owner/portrait.md"]
FREE = ["self/relationships.md", "self/memory/a.md"]
GOALS, RECORD = "self/goals.md", "ops/derivation.md"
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
        return revisions.get_or_build_file(self.souls[index], path).live_revision

    def shown(self, who, proposal_id, edit=None):
        changes = reviews.review(self.people[who], proposal_id, content=edit).changes
        # A moderator reads one line of the derivation record, and approves the whole that the owner reads.
        whole = reviews.review(self.people["owner"], proposal_id, content=edit).changes
        changes = [*(c for c in changes if c.path != RECORD), *(c for c in whole if c.path == RECORD)]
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
                file = revisions.get_or_build_file(proposal.soul, path)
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


SELF = "self/identity.md"
VALUES = ["- I never diagnose.\n", "- I say when I do not know.\n"]
LINES = "".join(f"Line {word} is about {word} things.\n\n" for word in ("red", "blue", "green"))
VALUED = f"# Juno\n\n## What I value\n\n{''.join(VALUES)}\n## Habits\n\n{LINES}The end.\n"
MARK = re.compile(r"mark\d+")


class StalePages(RuleBasedStateMachine):
    """Each new text has a mark of its own, by which it is followed."""

    def __init__(self, people, seen):
        super().__init__()
        self.owner, self.seen = people["owner"], seen
        self.savepoint = transaction.savepoint()
        cache.clear()
        self.soul = souls.create(self.owner, "Juno", {SELF: VALUED})
        self.agent = Actor.agent(tokens.find(tokens.issue(self.owner, self.soul, "t")))
        self.site, self.marks = signed_in(self.owner), (f"mark{number}" for number in count())
        self.mark_of, self.pages, self.ended = {}, [], set()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def text(self):
        return revisions.get_or_build_file(self.soul, SELF).content

    def waiting(self):
        return list(reviews.list_pending(self.owner).order_by("pk"))

    @initialize()
    def begin(self):
        for kind in ("append", "append", "reword", "reword", "insert", "value"):
            self.propose(kind, 0)
        for pick in range(6):
            self.open_page(pick)

    @rule(kind=st.sampled_from(["append", "insert", "reword", "value"]), pick=PICK)
    def propose(self, kind, pick):
        mark, text = next(self.marks), self.text()
        start = "- I " if kind == "value" else "Line "
        lines = [line for line in text.splitlines() if line.startswith(start)]
        line = lines[pick % len(lines)]
        edit = passage_edits.Edit(append=f"Added {mark}.")
        if kind == "insert":
            edit = passage_edits.Edit(text.replace(line, f"Inserted {mark}.\n\n{line}"))
        elif kind != "append":
            edit = passage_edits.Edit(text.replace(line, f"{MARK.sub('', line).rstrip('. ')} {mark}."))
        base = revisions.get_or_build_file(self.soul, SELF).revision
        self.mark_of[passage_edits.propose(self.agent, self.soul, SELF, edit, base, "Why").pk] = mark

    @precondition(waiting)
    @rule(pick=PICK)
    def open_page(self, pick):
        waiting = self.waiting()
        self.open(waiting[pick % len(waiting)].get_absolute_url())

    @precondition(waiting)
    @rule()
    def open_selection(self):
        self.open("/proposals/selected/?" + "&".join(f"id={each.pk}" for each in self.waiting()[:4]))

    def open(self, address):
        self.pages.append((address, self.site.get(address)))

    @precondition(lambda self: self.pages)
    @rule(pick=PICK, types=st.booleans(), confirms=st.booleans())
    def approve(self, pick, types, confirms):
        address, page = self.pages.pop(pick % len(self.pages))
        fields = read_fields(page)
        confirmed = confirms and "confirmation" in fields
        if not confirms:
            fields.pop("confirmation", None)
        typed = set(MARK.findall(fields.get("content", ""))) - set(self.mark_of.values())
        if types and "content" in fields:
            typed.add(mark := next(self.marks))
            fields["content"] += f"\nTyped {mark}.\n"
        shown = page.context["reviews"] if "selected" in address else [page.context["review"]]
        shown_as_removed = {
            mark for each in shown for mark in set(MARK.findall(each.before)) - set(MARK.findall(each.after))
        }
        before, was_open = self.text(), {each.pk for each in self.waiting()}
        resolves = "Approve this text" in page.text
        answer = submit(self.site, address, fields, decision="edit" if resolves else "approve")
        after, closed = self.text(), was_open - {each.pk for each in self.waiting()}

        assert closed <= {each.proposal.pk for each in shown}, "a proposal was closed unseen"
        assert {self.mark_of[pk] for pk in closed} <= set(MARK.findall(after)), "approved text is missing"
        lost = set(MARK.findall(before)) - set(MARK.findall(after))
        assert lost <= shown_as_removed, "approved text was lost"
        assert lost.isdisjoint(re.findall(r"(?:Added|Inserted|Typed) (mark\d+)", before)), (
            "an addition was lost"
        )
        came_back = read_fields(answer).get("content", "") if answer.status_code != 302 else ""
        assert typed - set(MARK.findall(before)) <= set(MARK.findall(after + came_back)), (
            "typed text was lost"
        )
        values_changed = re.findall("- I .*", before) != re.findall("- I .*", after)
        assert confirmed or not values_changed, "a core value changed without a flag"
        if came_back and answer.context["proposal"].is_open:
            self.pages.append((address, answer))
        happened = {
            "approved": closed,
            "refused as stale": "changed while you were reading" in answer.text,
            "resolved": resolves and closed,
            "typed": typed and closed,
            "value changed": values_changed,
            "approved together": len(closed) > 1,
        }
        self.seen.update(name for name, holds in happened.items() if holds)


@pytest.fixture
def explore(owner, moderator, admin):
    def explore(machine=Keep, share=1.0):
        people, seen = {"owner": owner, "moderator": moderator, "admin": admin}, Counter()
        seeded = settings(
            max_examples=round(int(os.getenv("TEST_PROMISE_RUNS", "25")) * share),
            stateful_step_count=30,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        run(lambda: machine(people, seen), settings=seeded)
        return seen

    return explore


@pytest.mark.slow
def test_a_protected_file_changes_only_as_its_policy_allows_and_no_revision_is_lost(explore):
    seen = explore()
    assert {"approve", "write", "apply", "switch"} <= seen.keys()


@pytest.mark.parametrize(
    "broken",
    [
        {"identity.files.revisions.require_writable": lambda *_: None},
        {
            "identity.proposals.policies.needs_moderator": lambda *_: False,
            "identity.proposals.policies.require_approved": lambda *_: None,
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


@pytest.mark.slow
def test_stale_approvals_lose_no_text_and_change_no_core_value_without_a_flag(explore):
    seen = explore(StalePages, share=0.6)
    assert seen.keys() == {
        "approved",
        "refused as stale",
        "resolved",
        "typed",
        "value changed",
        "approved together",
    }


@pytest.mark.parametrize(
    ("name", "stand_in", "noticed"),
    [
        (
            "identity.proposals.lifecycle.merge_into",
            lambda proposal, text: proposal.content,
            "was lost|is missing",
        ),
        ("identity.proposals.flags.assess", lambda *_, **__: None, "without a flag"),
    ],
    ids=["the merge", "the flag"],
)
@pytest.mark.slow
def test_the_stale_runs_notice_a_broken_guard(name, stand_in, noticed, explore, monkeypatch):
    monkeypatch.setattr(name, stand_in)
    with pytest.raises(AssertionError, match=noticed):
        explore(StalePages)
