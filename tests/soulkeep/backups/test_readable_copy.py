import io
from datetime import UTC, datetime

from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.models import SelfFile, User
from identity.proposals import proposals
from identity.souls import goals, observations
from memory import reminders
from memory.forgetting import hiding
from memory.models import Message
from memory.sessions import sessions
from tests.conftest import IDENTITY, signed_in
from tests.lived_in import live
from tests.memory.stories import remember
from tests.soulkeep.backups.contents import members


def download(browser):
    file = io.BytesIO(b"".join(browser.get("/account/download/").streaming_content))
    return {name: data.decode() for name, data in members(file).items() if name.endswith(".md")}


def talk(agent, soul, *texts):
    session = sessions.start(agent, soul)[0]
    for role, text in zip(("user", "assistant"), texts, strict=False):
        sessions.add_message(agent, soul, session.pk, role, text)
    return session.pk


def test_a_download_has_each_part_of_a_soul_as_text(site, owner, agent, soul):
    goals.add(owner, soul, "Plan the trip")
    reminders.add(agent, soul, "Call Marta")
    remember(agent, soul, "Keeps bees & hens.\nIn Porto.")
    observations.add(agent, soul, "I ramble on.")
    proposals.propose(agent, soul, "instructions.md", "# Be brief", 1, "You asked for it.")

    found = download(site)

    assert "- Juno: [souls/juno]" in found["README.md"]
    assert found["souls/juno/files/self/identity.md"] == IDENTITY
    assert "- Plan the trip (active)" in found["souls/juno/goals.md"]
    assert "- Call Marta (due 20" in found["souls/juno/reminders.md"]
    assert "- Keeps bees & hens.\n  In Porto. (" in found["souls/juno/memories.md"]
    assert "- I ramble on." in found["souls/juno/observations.md"]
    assert "> You asked for it.\n\n**Proposed text**\n\n> # Be brief" in found["souls/juno/proposals.md"]
    assert "There are none." in found["souls/juno/hidden.md"]


def test_each_conversation_has_its_own_messages_in_the_owners_time(site, agent, soul):
    ids = [talk(agent, soul, *texts) for texts in [(), ("Hello", "Hi\n```"), (), ("Again",), ()]]
    User.objects.update(time_zone="Asia/Seoul")
    Message.objects.update(occurred_at=datetime(2026, 3, 1, 20, tzinfo=UTC))

    found = download(site)

    texts = [next(text for name, text in found.items() if name.endswith(f"-{pk}.md")) for pk in ids]
    assert [text.count("**") // 2 for text in texts] == [0, 2, 0, 1, 0]
    assert texts[1].endswith(
        "**You, 2026-03-02 05:00**\n\n> Hello\n\n**Juno, 2026-03-02 05:00**\n\n> Hi\n> ```\n\n"
    )


def test_hidden_words_stand_only_in_their_own_file(site, agent, soul):
    hiding.forget(agent, soul, remember(agent, soul, "I snore")[0].pk)
    assert [name for name, text in download(site).items() if "snore" in text] == ["souls/juno/hidden.md"]


def test_every_file_of_the_owners_is_there_and_nothing_of_another(owner, outsider):
    live(owner), live(outsider)
    found = download(signed_in(owner))
    own = SelfFile.objects.filter(owner=owner.user).exclude(head=None)
    assert len([name for name in found if "files/" in name]) == own.count()
    assert "otto" not in str(found)


def test_the_number_of_queries_does_not_grow_with_the_data(site, agent, soul):
    counts = []
    for number in range(3):
        talk(agent, soul, "Hello", "Hi")
        proposals.propose(agent, soul, f"core/{number}.md", "Text.", None, "Why.")
        with CaptureQueriesContext(connection) as queries:
            download(site)
        counts.append(len(queries))
    assert counts[1] == counts[2]
