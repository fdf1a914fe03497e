"""An owner with a row in every table of owners' data, for tests that must miss none."""

from datetime import UTC, datetime, time, timedelta

import numpy as np
from django.utils import timezone

from identity import masking, scope
from identity.accounts import tokens
from identity.actors import Actor
from identity.drift import core_values, set_baseline, snapshots
from identity.files import files
from identity.models import Delivery, Opinion, Reading
from identity.proposals import comments, proposals
from identity.souls import goals, observations, recurring_observations, souls
from inference.embeddings import embedder
from memory import reminders
from memory.curation import findings
from memory.memories import activity_days, entities, links, memories
from memory.memories.memories import Fact
from memory.models import (
    Citation,
    Claim,
    Draft,
    Embedding,
    EmbeddingCursor,
    Facet,
    Finding,
    HistoryImport,
    Survey,
)
from memory.search import segments
from memory.sessions import sessions
from presets.models import Seed, Tailoring
from presets.wizard import drafts
from serving.models import Heartbeat, Import, Receipt, Reply, Run, Source, Step, Told
from serving.turns import lifecycle
from tests.identity.deciding import approve, sent, under

IDENTITY = "# {name}\n\nI keep things in order.\n\n## What I value\n\n- I never diagnose.\n"
MOMENT = datetime(2024, 2, 29, 23, 59, 58, 123456, tzinfo=UTC)


def live(actor):
    """Returns the new soul. Its texts name their owner, so that a leak can be told by its words."""
    who = actor.user.username
    with scope.owner(actor.user.pk):
        name = f"Muse of {who}"
        contents = {
            "self/identity.md": IDENTITY.format(name=name),
            "instructions.md": f"# Instructions\n\nHelp {who}.\n",
            "playbook/tea.md": f"# Tea\n\nHow {who} takes it: 温かいお茶 🍵\r\n",
        }
        soul = souls.create(actor, name, contents)
        agent = Actor.agent(tokens.find(tokens.issue(actor, soul, f"laptop of {who}")))
        proposal = _changes(actor, agent, soul, who)
        memory = _memories(actor, agent, soul, who)
        _conversation(agent, soul, who, proposal)
        _relationship(soul, who, memory)
        _unprompted(soul, who, memory)
        _wizard(actor, soul, who)
    return soul


def _row(model, soul, /, **fields):
    """For what only a language model, an embedder or another server would bring about."""
    return model.objects.create(owner_id=soul.owner_id, **fields)


def _changes(actor, agent, soul, who):
    files.write(actor, soul, "shared/instructions.md", f"# Shared\n\nAll of the souls of {who}.\n", None)
    goals.add(agent, soul, f"Plan a garden for {who}", "Measure the beds")
    noticed = observations.add(agent, soul, f"I ramble when {who} is in a hurry.")
    recurring_observations.dismiss(actor, soul, [observations.add(agent, soul, f"I hum at {who}.").pk])

    text = IDENTITY.format(name=soul.name) + "- I am brief.\n"
    approve(actor, proposals.propose(agent, soul, "self/identity.md", text, 1, "Brevity helps."))
    baseline = snapshots.list_baselines(soul)[-1]
    core_values.store_marks(soul, core_values.get_marks(soul))
    _row(Opinion, soul, soul=soul, subject="the additions", state="failed", error=f"No model answered {who}.")
    set_baseline.affirm(
        actor,
        soul,
        set_baseline.compute_seal(
            baseline, snapshots.load_current(soul, snapshots.load_baseline(soul, baseline))
        ),
    )
    _row(Reading, soul, soul=soul, digest="0" * 64, change=0.1 + 0.2, growth=1e-9)

    pending = proposals.propose(
        agent, soul, "instructions.md", f"Serve {who}.\n", 1, "Shorter.", [noticed.pk]
    )
    proposals.revise(
        agent, soul, pending.pk, f"# Instructions\n\nAssist {who}.\n", 1, "Kinder.", [noticed.pk]
    )
    comments.add_by_reviewer(actor, pending.pk, f"Why? asks {who}.")
    Delivery.objects.get_or_create(owner_id=soul.owner_id, proposal=pending, defaults={"due_at": None})
    sent(files.archive, actor, under("moderator", soul), "playbook/tea.md")
    under("either", soul)
    return pending


def _memories(actor, agent, soul, who):
    facts = [
        Fact(f"{who} keeps bees in Lisbon.", MOMENT, "diary"),
        Fact(f"{who} drinks green tea."),
        Fact(f"Green tea is what {who} drinks."),
        Fact(f"{who} has two hives."),
    ]
    bees, tea, twin, hives = memories.remember(agent, soul, facts)
    memories.correct(actor, soul, hives.pk, f"{who} has three hives.")
    masking.mask(soul, f"The PIN of {who} is 2024.")
    links.add(agent, soul, hives.pk, "refines", bees.pk)
    entities.add(actor, soul, "Lisbon")
    finding = _row(Finding, soul, soul=soul, kind="duplicate", reason="Alike.", memory=tea, other=twin)
    findings.judge(actor, soul, finding.pk, "merge", prefer=tea.pk)
    Survey.objects.get_or_create(owner_id=soul.owner_id, store=soul.store)
    reminders.add(agent, soul, f"Remind {who} of the hives.", timezone.now() - timedelta(hours=1))
    activity_days.mark_today(actor.user)

    space = {"soul": soul, "model": "a tiny model", "dimensions": 4, "version": bees.version}
    vector = np.array([0.1, -1 / 3, 1e-30, 0.9374], np.float32)
    _row(Embedding, soul, memory=bees, passage=0, vector=vector, **space)
    _row(EmbeddingCursor, soul, after=bees.pk, **space)
    segments.save(soul, embedder.get_embedder(), [bees.pk])
    return bees


def _conversation(agent, soul, who, proposal):
    session, _ = sessions.start(agent, soul, "first", "garden")
    turn = lifecycle.start(agent, soul, session.pk, "Where do I keep bees, in Lisbon?")
    bees = soul.memories.earliest("pk")
    turn = lifecycle.finish(agent, soul, session.pk, turn.pk, f"In Lisbon, {who}.", [bees.pk])
    reply = _row(Reply, soul, turn=turn, state="done")
    _row(Step, soul, reply=reply, round=1, tool="propose", arguments=f'"{who}"', proposal=proposal)
    sessions.add_message(agent, soul, session.pk, "user", f"Off the record, {who} cannot swim.")
    sessions.close(
        agent, soul, session.pk, summary=f"We spoke of the bees of {who}.", handoff="Order frames."
    )
    _row(Receipt, soul, token=agent.token, key="once", fingerprint="0" * 64, status=201, body=f'"{who}"')
    _row(HistoryImport, soul, soul=soul, state="done", sources="ChatGPT", left_out=["chatgpt:1"])
    _row(
        Import,
        soul,
        soul=soul,
        name=soul.name,
        creates_soul=False,
        state="finished",
        total=0,
        held_until=timezone.now(),
    )


def _relationship(soul, who, memory):
    facet, _ = Facet.objects.get_or_create(
        owner_id=soul.owner_id, soul=soul, kind="portrait", defaults={"active_day": 1, "seen_at": MOMENT}
    )
    draft = _row(Draft, soul, facet=facet, author="the agent")
    claim = _row(Claim, soul, draft=draft, text=f"{who} is a beekeeper.", digest="0" * 64)
    _row(Citation, soul, claim=claim, memory=memory)


def _unprompted(soul, who, memory):
    _row(Heartbeat, soul, soul=soul, quiet_from=time(21, 30))
    done = {"soul": soul, "state": "done", "finished_at": MOMENT}
    beat = _row(Run, soul, kind="heartbeat", text=f"The hives of {who} are due.", topics=["reminder"], **done)
    _row(Told, soul, run=beat, topic="reminder", number=soul.reminders.get().pk, since=MOMENT)
    question = _row(Run, soul, kind="question", given=f"What does {who} keep?", text="Bees.", **done)
    _row(Source, soul, run=question, memory=memory)


def _wizard(actor, soul, who):
    draft = drafts.resume(actor)
    drafts.save_answers(actor, draft, name=f"Second of {who}", preset="personal-assistant")
    drafts.get_derivation(draft)
    draft.refresh_from_db()
    _row(Seed, soul, soul=soul, derivation=draft.derivation, files={"instructions.md": f"Help {who}.\n"})
    _row(Tailoring, soul, draft=draft, state="failed", message=f"No model answered {who}.")
