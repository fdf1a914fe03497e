import random
import re
import shutil
import zipfile
from html import unescape
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection
from django.urls import reverse

from identity.accounts import tokens
from identity.files import files
from identity.models import AuditEntry, Revision, Secret
from identity.proposals import policies
from identity.souls import goals
from memory.forgetting import erasure
from memory.forgetting.traces import rewrite_file
from memory.models import Hiding, Memory, Session
from presets.wizard import drafts, seeds
from soulkeep.backups import disk, erasure_cleanup, restoring, saving
from tests.conftest import Api
from tests.memory.forgetting.test_erasure import traces
from tests.memory.talk import everything_for, found, read, say, talk
from tests.transfer.importers.samples import tree
from transfer.importers import applying, planning

LITHIUM = "I take lithium every morning."


@pytest.fixture(autouse=True)
def _no_backups_left_behind():
    yield
    shutil.rmtree(settings.SOULKEEP_HOME / "backups", ignore_errors=True)


def offered(site, url):
    """Each choice on the page, and whether it is ticked."""
    boxes = re.findall(r'name="also" value="([^"]+)"( checked| disabled)?', site.get(url).text)
    return {unescape(key): state == " checked" for key, state in boxes}


def confirm(site, url, also=None):
    """As a browser sends the page."""
    ticked = [key for key, on in offered(site, url).items() if on] if also is None else also
    assert site.post(url, {"sure": "on", "listed": "1", "also": ticked}).status_code == 302


def erase_url(soul, memory):
    return reverse("memory-erase", args=[soul.slug, memory])


def import_into(owner, soul, given):
    return applying.merge(owner, planning.build_plan(tree(given), is_new=False), soul)


def test_the_page_offers_what_else_says_the_same_and_erases_only_what_is_ticked(api, site, owner, soul):
    session = talk(
        api, f"{LITHIUM} My knee is better.", "Noted, lithium.", "Lithium batteries burn well", close=False
    )
    api.post(f"sessions/{session}/close", {"summary": "We chatted. Olive takes lithium every morning."})
    goals.add(owner, soul, "Take lithium every morning")
    files.write(owner, soul, "instructions.md", f"# Instructions\n\n- {LITHIUM}\n", 1)
    url = erase_url(soul, api.post("memories", {"text": "Olive takes lithium every morning"}).json()["id"])
    kinds = [(re.sub(r":\d+", "", key), ticked) for key, ticked in offered(site, url).items()]
    assert sorted(kinds) == [
        *(("file", False), ("goals", True), ("message", True), ("message", True)),
        *(("message:loose", False), ("session", True)),
    ]
    confirm(site, url)
    assert read(api, session) == ["[erased] My knee is better.", "[erased]", "Lithium batteries burn well"]
    assert api.get(f"sessions/{session}").json()["summary"] == "We chatted. [erased]"
    assert LITHIUM in files.read(owner, soul, "instructions.md").content
    assert "lithium" not in files.read(owner, soul, "self/goals.md").content


def test_erasing_from_a_file_rewrites_its_history_and_the_log_says_so(api, site, owner, soul):
    files.write(owner, soul, "instructions.md", f"# Instructions\n\n- {LITHIUM}\n- Be brief.\n", 1)
    files.write(owner, soul, "instructions.md", f"# Instructions\n\n- {LITHIUM}\n", 2)
    url = erase_url(soul, api.post("memories", {"text": LITHIUM}).json()["id"])
    assert "lithium" in api.prompt()
    confirm(site, url, list(offered(site, url)))
    assert traces("lithium") == []
    assert "lithium" not in api.prompt()
    assert Revision.objects.get(path="instructions.md", number=2).content.endswith(
        "- [erased]\n- Be brief.\n"
    )
    assert AuditEntry.objects.get(verb="file.history_erased").subject == "instructions.md"


def test_erasing_is_no_way_round_a_moderator(api, site, owner, soul):
    files.write(owner, soul, "instructions.md", "I never spend your money.\n", 1)
    policies.tighten(owner, soul, "moderator")
    url = erase_url(soul, api.post("memories", {"text": "I never spend your money."}).json()["id"])
    confirm(site, url, list(offered(site, url)))
    assert "I never spend your money." in api.prompt()


def test_erased_words_can_be_said_and_remembered_anew(api, owner, soul):
    erasure.erase_memory(owner, soul, int(api.post("memories", {"text": LITHIUM}).json()["id"]))
    assert read(api, talk(api, LITHIUM)) == [LITHIUM]
    assert api.post("memories", {"text": LITHIUM}).json()["text"] == LITHIUM


def test_an_import_leaves_out_what_was_erased_or_corrected_and_says_so(api, owner, soul):
    notes = {"MEMORY.md": f"# Health\n\n- {LITHIUM}\n- Anna lives in Porto.\n- I keep bees.\n"}
    import_into(owner, soul, notes)
    erasure.erase_memory(owner, soul, int(found(api, "lithium")[0]["id"]))
    api.patch(f"memories/{found(api, 'Porto')[0]['id']}", {"text": "Anna lives in Lisbon."})
    again = import_into(owner, soul, notes)
    assert (again.notes, Memory.objects.count()) == ([], 2)
    assert "left out: 2." in again.warnings[-1]


def test_a_guessed_secret_goes_with_its_session(api, owner, soul):
    erasure.erase_session(owner, soul, int(talk(api, "my password is hunter2")))
    assert not Secret.objects.exists()


def in_the_data_folder(marker):
    """The files that hold it. On PostgreSQL the database is not among them, so its tables are read."""
    home, database = settings.SOULKEEP_HOME, Path(connection.settings_dict["NAME"])
    held = traces(marker)
    for path in {*filter(Path.is_file, home.glob("backups/*")), *home.glob(f"{database.name}*")}:
        data = path.read_bytes()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                data = b"".join(map(archive.read, archive.namelist()))
        held += [path.name] * (marker.encode() in data.lower())
    return held


def finish_erasures():
    assert erasure_cleanup.rewrite_backups() == []
    assert rewrite_file()


def by_memory(kind):
    def erase(api, site, soul, session, statement):
        memory = (
            Memory.objects.filter(kind=kind, text__contains=statement[:-1])
            .exclude(speaker="assistant")
            .first()
        )
        confirm(site, erase_url(soul, memory.pk))

    return erase


def hidden_by(hide):
    def erase(api, site, soul, session, statement):
        hide(api, session, statement)
        saving.save(saving.choose_path(disk.get_folder(), "before-restore"))
        while each := Hiding.objects.order_by("pk").first():
            confirm(site, reverse("hidden-erase", args=[soul.slug, each.pk]))

    return erase


def by_session(api, site, soul, session, statement):
    site.post(reverse("session-erase", args=[soul.slug, session]))
    by_memory("fact")(api, site, soul, session, statement)


WAYS = {
    "fact": by_memory("fact"),
    "passage": by_memory("passage"),
    "session": by_session,
    "forget": hidden_by(lambda api, _, said: api.post(f"memories/{found(api, said)[0]['id']}/forget")),
    "request": hidden_by(lambda api, _, said: talk(api, f"Please forget that {said}", "I will.")),
    "taken back": hidden_by(lambda api, session, _: say(api, session, "Forget I said that")),
}
STATEMENTS = ["I take {} every morning.", "my therapist is called {} btw.", "Ich habe seit März {} im Knie."]
CHATTER = ["I keep bees in Leeds.", "Can you fix the cart?", "Der Zug war zu spät.", "thanks, that works"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.slow
def test_a_marker_that_is_erased_is_nowhere_and_does_not_come_back(
    way, seed, api, site, owner, soul, tmp_path
):
    chance = random.Random(f"{way} {seed}")
    marker = "".join(chance.choices("bcdfgkmpqvxz", k=11))
    statement = STATEMENTS[seed].format(chance.choice([marker, marker.title()]))
    before, after = chance.sample(CHATTER, 2)
    notes = {"MEMORY.md": f"- {before}\n- {statement}\n"}
    bystander = talk(api, *CHATTER)

    session = talk(api, before, "I see.", close=False, key="terminal")
    message = {"message": f"Remember that {statement}", "key": "m"}
    turn = api.post(f"sessions/{session}/turns", message, Idempotency_Key="turn").json()["id"]
    api.post(f"sessions/{session}/turns/{turn}/finish", {"reply": f"Noted: {marker}. What else?"})
    api.post("memories", {"text": statement, "source": "chat"}, Idempotency_Key="fact")
    import_into(owner, soul, notes)
    closing = {"handoff": f"{after} {statement}"} if chance.random() < 0.5 else {}
    api.post(f"sessions/{session}/close", closing, Idempotency_Key="close")
    api.post("bootstrap", {}, Idempotency_Key="bootstrap")
    evidence = [{"id": f"memory:{Memory.objects.filter(kind='fact').first().pk}"}]
    claims = {"claims": [{"text": f"The owner says: {statement}", "evidence": evidence}]}
    assert api.post("relationship/portrait/drafts", claims).status_code < 500
    saving.save(tmp_path / "mine.zip")
    saving.save(saving.choose_path(disk.get_folder(), "before-restore"))
    if connection.vendor == "sqlite":
        saving.copy_before_upgrade()
    assert len(in_the_data_folder(marker)) > 3

    WAYS[way](api, site, soul, session, statement)
    finish_erasures()

    def check():
        assert in_the_data_folder(marker) == []
        assert marker not in everything_for(api) + str(found(api, f"{statement} {marker}")).lower()
        assert read(api, bystander) == CHATTER

    check()
    resent = api.post("sessions", {"key": "terminal"}).json()["id"]
    say(api, resent, message["message"], key="m")
    api.post(f"sessions/{resent}/close", {} if way == "session" else closing)
    api.post("memories", {"text": statement, "source": "chat"}, Idempotency_Key="fact")
    import_into(owner, soul, notes)
    check()
    for backup in (tmp_path / "mine.zip", min(disk.get_folder().glob("*.zip"))):
        with restoring.open_checked(backup) as checked:
            restoring.restore(checked, overwrite=True)
        check()
    assert Session.objects.filter(pk=session).exists() == (way != "session")


@pytest.mark.django_db(transaction=True)
def test_erasing_a_goal_also_erases_the_wizards_copies_of_it_here_and_in_backups(owner, site):
    answers = {"name": "Wren", "preset": "personal-assistant", "goals": [LITHIUM, "Plan the move"]}
    soul = seeds.create_soul(owner, seeds.derive(answers))
    drafts.resume(owner, soul)
    saving.save(saving.choose_path(disk.get_folder(), "before-restore"))
    if connection.vendor == "sqlite":
        saving.copy_before_upgrade()
    api = Api(tokens.issue(owner, soul, "t"))
    url = erase_url(soul, api.post("memories", {"text": LITHIUM}).json()["id"])
    confirm(site, url, list(offered(site, url)))
    finish_erasures()
    assert in_the_data_folder("lithium") == []
    assert drafts.resume(owner, soul).answers["goals"] == ["[erased]", "Plan the move"]
