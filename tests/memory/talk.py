"""Conversations as an agent sends them."""

from urllib.parse import urlencode


def talk(api, *said, close=True, **session):
    """The user and the assistant take turns. Returns the session's id."""
    session_id = api.post("sessions", session).json()["id"]
    for number, text in enumerate(said):
        if text:
            say(api, session_id, text, "assistant" if number % 2 else "user")
    if close:
        assert api.post(f"sessions/{session_id}/close", {}).status_code == 200
    return session_id


def say(api, session_id, text, role="user", **more):
    answer = api.post(f"sessions/{session_id}/messages", {"role": role, "text": text, **more})
    assert answer.status_code == 201, answer.text
    return answer.json()


def found(api, query, **filters):
    return api.get(f"memories/search?{urlencode({'q': query, **filters})}").json()["results"]


def read(api, session_id):
    return [message["text"] for message in api.get(f"sessions/{session_id}/messages").json()["results"]]


def everything_for(api):
    """All that the token can read of what was said and remembered."""
    routes = [
        "bootstrap",
        "sessions",
        "memories",
        "memories?kind=passage",
        "entities",
        "curation",
        "reminders",
    ]
    routes += ["goals", "observations", "relationship/portrait", "unprompted/runs"]
    routes += [f"sessions/{each['id']}/messages" for each in api.get("sessions").json()["results"]]
    routes += [f"memories/{each['id']}" for each in api.get("memories").json()["results"]]
    answers = [api.get(route) for route in routes]
    assert {answer.status_code for answer in answers} == {200}
    return " ".join(answer.text for answer in answers).lower()
