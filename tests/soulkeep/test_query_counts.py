"""Every page, admin list and GET route, with short lists and with longer ones. It finds new ones itself."""

import math
import re
from collections import Counter
from datetime import date, timedelta

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.cache import cache
from django.db import connection, models
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from identity import drift
from identity.accounts import tokens
from identity.actors import Actor
from identity.drift import timeline
from identity.files import files, revisions
from identity.models import Owned
from identity.proposals import comments, proposals, reviews
from identity.souls import goals, observations, souls
from memory import reminders
from memory.curation import findings
from memory.memories import entities, links, memories
from memory.sessions import sessions
from tests.conftest import IDENTITY, person, signed_in
from tests.identity.deciding import approve
from tests.memory.stories import remember

PRESET = (settings.ASSETS / "presets/data/presets/1-personal-assistant.yaml").read_text()
NOTE = "self/relationships.md"
# These list nothing, and either take long or end the visit.
LEFT_OUT = {"account-download", "schema", "sign-out"}
# No page lists these, or a soul has only one.
NOT_LISTED = {
    *("identity.Marking", "identity.Reading", "identity.Baseline", "identity.BaselineFile", "identity.Step"),
    *("memory.Store", "memory.Survey", "memory.Embedding", "memory.EmbeddingCursor", "memory.ActivityDay"),
    *("memory.Facet", "memory.Draft", "presets.Seed", "presets.Draft", "presets.Tailoring"),
    *("memory.IndexSegment", "identity.Opinion", "serving.Receipt", "serving.Heartbeat"),
    "serving.Import",
}


class World:
    """One soul whose every list can be made longer."""

    def __init__(self, owner, agent, soul):
        self.owner, self.agent, self.soul, self.size = owner, agent, soul, 0
        self.proposal = proposals.propose(agent, soul, "instructions.md", "New", 1, "Why")
        self.session = sessions.start(owner, soul, "chat:first")[0]
        [self.memory] = remember(owner, soul, "Anna drinks tea.")
        self.entity = entities.add(owner, soul, "Anna")
        facet = self.row("memory.Facet", kind="portrait")
        drafted = proposals.propose(agent, soul, "owner/portrait.md", "Drinks tea.", None, "Why")
        self.draft = self.row("memory.Draft", facet=facet, proposal=drafted)

    def row(self, label, **given):
        """A row that only a language model or a sweep would make, with any value where it needs one."""
        model, number = apps.get_model(label), self.size
        anything = {
            models.DateTimeField: timezone.now(),
            models.DateField: date(2000, 1, 1) + timedelta(number),
            models.BooleanField: False,
            models.IntegerField | models.FloatField: number,
            models.CharField | models.TextField: f"text-{number}",
        }
        for field in model._meta.concrete_fields:
            if field.name in ("owner", "soul"):
                given.setdefault(field.name, self.soul if field.name == "soul" else self.owner.user)
            elif not (field.name in given or field.null or field.blank or field.has_default()):
                kinds = (value for kind, value in anything.items() if isinstance(field, kind))
                given[field.name] = field.choices[0][0] if field.choices else next(kinds)
        return model.objects.create(**given)

    def grow(self, times):
        for _ in range(times):
            self.size += 1
            self._identity(self.owner, self.agent, self.soul, self.size)
            self._memory(self.owner, self.agent, self.soul, self.size)
        # A page would measure the plot's new points once, and only as many as it has time for.
        timeline.build_timeline(self.owner, drift.get_status(self.soul), seconds=math.inf)

    def _identity(self, owner, agent, soul, number):
        neighbour = person(f"person{number}")
        neighbour.user.groups.add(Group.objects.create(name=f"Group {number}"))
        for each in (owner, neighbour):
            other = souls.create(each, "More", {})
            its_agent = Actor.agent(tokens.authenticate(tokens.issue(each, other, "More")))
            proposals.propose(its_agent, other, "core/a.md", "New", None, "Why")
        tokens.issue(owner, soul, "More")
        goals.add(agent, soul, f"Goal {number}")
        for actor, path, text in [
            (owner, "self/identity.md", f"{IDENTITY}\nI know {number} songs.\n"),
            (agent, NOTE, f"# People\n\n[[note-{number}]]"),
            (agent, f"self/memory/note-{number}.md", "Tea. [[relationships]] [[nowhere]]"),
        ]:
            files.write(actor, soul, path, text, revisions.get_or_build_file(soul, path).live_revision)
        seen, dismissed = (observations.add(agent, soul, "I explain too much.") for _ in range(2))
        self.row("identity.Dismissal", observation=dismissed)
        self.row("identity.Evidence", proposal=self.proposal, observation=seen)
        self.row("identity.EarlierText", proposal=self.proposal, base=self.proposal.base)
        comments.add_by_reviewer(owner, self.proposal.pk, "Why now?")
        waiting, rejected, approved = (
            proposals.propose(agent, soul, f"core/{name}-{number}.md", "I hum.", None, "Why", [seen.pk])
            for name in "abc"
        )
        reviews.reject(owner, rejected.pk, "No")
        approve(owner, approved)
        self.row("identity.Delivery", proposal=waiting)
        self.row("presets.DataFile", text=re.sub(r"(?m)^slug: .*", f"slug: more-{number}", PRESET))
        self.row("memory.Citation", claim=self.row("memory.Claim", draft=self.draft), memory=self.memory)

    def _memory(self, owner, agent, soul, number):
        first, second, third = remember(agent, soul, *(f"Anna has tea {number}{mark}." for mark in "abc"))
        links.add(owner, soul, self.memory.pk, "relates", first.pk)
        self.row("memory.Correction", memory=self.memory)
        entities.add_alias(owner, soul, self.entity.pk, f"Annie {number}")
        self.row("memory.Mention", memory=self.memory, entity=entities.add(owner, soul, f"Place {number}"))
        self.row("memory.Finding", memory=self.memory, other=first)
        findings.judge(owner, soul, self.row("memory.Finding", memory=second, other=third).pk, "merge")
        reminders.add(agent, soul, f"Call {number}")
        earlier = sessions.start(owner, soul, f"chat:{number}")[0]
        self.row("memory.Message", session=earlier)
        sessions.close(owner, soul, earlier.pk, summary="We had tea.", handoff="Buy more.")
        for text in (
            f"More tea, cup {number}. The PIN is {2024 + number}.",
            f"Off the record, I owe {number}.",
        ):
            sessions.add_message(agent, soul, self.session.pk, "user", text)
        memories.set_pinned(owner, soul, first.pk, True)
        memories.list_memories(owner, soul).filter(pk=first.pk).update(session=self.session)
        asked, said = (
            self.row("memory.Message", session=self.session, role=r) for r in ("user", "assistant")
        )
        turn = self.row("serving.Turn", session=self.session, message=asked, reply=said)
        self.row("serving.Surfacing", turn=turn, memory=first, cited=True)
        self.row("serving.Step", reply=self.row("serving.Reply", turn=turn, state="done"), message=said)
        run = self.row("serving.Run", state="done", text="News.", finished_at=timezone.now())
        self.row("serving.Told", run=run)
        self.row("serving.Source", run=run, memory=first)
        self.row("memory.HistoryImport", state="done")


def routes(patterns, namespace="", arguments=()):
    for pattern in patterns:
        names = (*arguments, *pattern.pattern.converters)
        if not isinstance(pattern, URLResolver):
            yield namespace + pattern.name, names
        elif pattern.namespace != "admin":
            yield from routes(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else "", names
            )


def addresses(world):
    ids = {subject: getattr(world, subject).pk for subject in ("proposal", "session", "memory", "entity")}
    known = {f"{subject}_id": pk for subject, pk in ids.items()}
    known |= {"slug": world.soul.slug, "path": NOTE, "number": 1, "platform": "codex", "kind": "portrait"}
    for name, arguments in routes(get_resolver().url_patterns):
        subject = name.removeprefix("api:").split("-")[0].replace("messages", "session")
        given = known | {"id": ids.get(subject, 1)}
        if name not in LEFT_OUT:
            address = reverse(name, kwargs={key: given.get(key, 1) for key in arguments})
            yield address
            if name == "memories" or name.endswith("search"):
                yield f"{address}?q=tea"
    yield reverse("admin:index")
    yield reverse("admin:identity_proposal_change", args=[world.proposal.pk])
    for model in admin.site._registry:
        yield reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")


@pytest.mark.slow
def test_no_page_or_route_takes_more_queries_for_a_longer_list(owner, agent, soul, secret, monkeypatch):
    monkeypatch.setattr(tokens, "LAST_USE_PRECISION", timedelta(days=1))
    owner.user.is_staff = owner.user.is_superuser = True
    owner.user.save()
    world, browser = World(owner, agent, soul), signed_in(owner)

    def queries(address):
        statements = Counter()

        def count(execute, sql, *rest):
            statements[sql[sql.find(" FROM ") :][:200]] += 1
            return execute(sql, *rest)

        cache.clear()
        with connection.execute_wrapper(count):
            status = browser.get(address, headers={"Authorization": f"Bearer {secret}"}).status_code
        return statements if status == 200 else None

    def rows():
        owned = (model for model in apps.get_models() if issubclass(model, Owned))
        return Counter({model._meta.label: model.objects.count() for model in owned})

    world.grow(2)
    short = {address: found for address in addresses(world) if (found := queries(address)) is not None}
    rows_before = rows()
    world.grow(4)
    assert set(rows_before) - set(rows() - rows_before) <= NOT_LISTED, "World.grow has to add to a new table"
    assert len(short) > 80
    longer = {address: queries(address) for address in short}
    grown = {
        page: longer[page] - short[page] for page in short if longer[page].total() > short[page].total() + 1
    }
    assert not grown, "\n".join(f"{page}: {more.most_common(2)}" for page, more in grown.items())
