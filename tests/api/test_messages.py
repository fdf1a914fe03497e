import pytest

from api.mcp import tools
from memory.models import Memory, Message
from tests.memory.talk import found, read, talk


def numbered(count, **more):
    roles = ("user", "assistant")
    return [{"role": roles[n % 2], "text": f"Line {n}", **more} for n in range(count)]


@pytest.fixture
def session(api):
    return talk(api, close=False)


def test_a_list_of_messages_is_stored_in_order_as_if_each_were_sent_alone(api, session):
    said = [
        {"role": "assistant", "text": "Any allergies?", "occurred_at": "2026-03-01T10:00:00Z"},
        {"role": "user", "text": "yeah peanuts, pretty bad", "key": "a"},
        {"role": "user", "text": "yeah peanuts, pretty bad", "key": "a"},
        {"role": "user", "text": "Remember that I keep bees"},
        {"role": "user", "text": "Off the record, I have a hernia."},
    ]
    answer = api.post(f"sessions/{session}/messages", said)
    results = answer.json()["results"]
    stored = [each["id"] for each in api.get(f"sessions/{session}/messages").json()["results"]]
    assert (answer.status_code, [each["id"] for each in results]) == (201, [*stored[:2], *stored[1:]])
    assert [len(each["memories"]) for each in results] == [0, 0, 0, 1, 0]
    assert "hernia" not in " ".join(read(api, session))
    assert "Assistant: Any allergies?\nUser: yeah peanuts, pretty bad" in [
        each["text"] for each in found(api, "peanuts")
    ]
    assert api.post(f"sessions/{session}/messages", said[1:2]).json()["results"][0]["id"] == stored[1]


@pytest.mark.parametrize(
    ("last", "status", "told"),
    [
        ([{"role": "user", "text": " "}], 400, "Message 3: "),
        ([{"role": "user", "text": "x" * (2**20 + 1)}], 413, "Message 3: "),
        ([{"role": "robot", "text": "Hi"}], 400, "Choose user"),
        (["Hi"], 400, "dictionary"),
        (numbered(999), 400, "1,001"),
    ],
    ids=["blank", "large", "role", "shape", "many"],
)
def test_a_list_with_one_bad_message_stores_none(api, session, last, status, told):
    answer = api.post(f"sessions/{session}/messages", numbered(2) + last)
    assert (answer.status_code, told in answer.json()["error"]["message"]) == (status, True)
    assert (Message.objects.count(), Memory.objects.count()) == (0, 0)


def test_the_agent_reads_around_a_message_over_rest_and_mcp(api, session, agent, soul):
    route = f"sessions/{session}/messages"
    ids = [each["id"] for each in api.post(route, numbered(30)).json()["results"]]

    def around(place, more=""):
        return api.get(f"{route}?around={ids[place]}{more}").json()

    assert [each["id"] for each in around(15)["results"]] == ids[10:21]
    assert around(15)["next"].endswith(f"?after={ids[20]}")
    assert [each["id"] for each in around(0, "&limit=3")["results"]] == ids[:3]
    assert ([each["id"] for each in around(29, "&limit=3")["results"]], around(29)["next"]) == (
        ids[28:],
        None,
    )
    assert api.get(f"sessions/{talk(api, 'Hi')}/messages?around={ids[0]}").status_code == 404
    shown = tools.get("read_conversation").run(agent, soul, {"message": ids[15]})
    assert (shown["session"], shown["results"]) == (session, around(15)["results"])
