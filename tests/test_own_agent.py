"""The agent loop in the docs, run as it is printed, against a real server and a scripted model."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.language_models import calling

PAGE = Path(__file__).parents[1] / "docs/reference/own-agent.md"


@pytest.fixture
def token(server):
    return server.init("Juno", "--describe", "I live in Zanzibar.")["token"]


def run_agent(server, token, endpoint, typed):
    [program] = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    env = {"SOULKEEP_URL": server.url, "SOULKEEP_TOKEN": token, "OPENAI_BASE_URL": endpoint.url}
    env |= {"OPENAI_API_KEY": "none", "MODEL": "scripted"}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, input=typed, env=env, capture_output=True, text=True, timeout=120)


def close_session(request):
    session = re.search(r"session_id is (\d+)", request["messages"][0]["content"])[1]
    return calling(
        ("close_session", {"session_id": session, "summary": "We met.", "handoff": "Book a flight."})
    )


def test_the_loop_wakes_as_the_soul_calls_tools_and_hands_over_to_its_next_run(server, token, endpoint):
    remember = calling(
        ("remember", {"text": "The owner's sister Ines lives in Porto."}), ("no_such_tool", {})
    )
    endpoint.says(remember, "Noted.", close_session, "Bye.")
    result = run_agent(server, token, endpoint, "My sister Ines lives in Porto.\n\n")
    assert (result.stdout, result.stderr, result.returncode) == ("Noted.\n", "", 0)
    first, second = endpoint.requests[:2]
    assert "Zanzibar" in first["messages"][0]["content"]
    assert {"remember", "recall", "close_session"} <= {tool["function"]["name"] for tool in first["tools"]}
    stored, refused = second["messages"][-2:]
    assert json.loads(stored["content"])["id"] and "no such tool" in refused["content"]

    [session] = server.api(token, "GET", "sessions").json()["results"]
    assert (session["status"], session["summary"]) == ("closed", "We met.")
    said = server.api(token, "GET", f"sessions/{session['id']}/messages").json()["results"]
    assert [message["text"] for message in said] == ["My sister Ines lives in Porto.", "Noted."]

    endpoint.requests.clear()
    endpoint.says("In Porto.")
    assert run_agent(server, token, endpoint, "Where does my sister Ines live?\n").stdout == "In Porto.\n"
    system, asked = endpoint.requests[0]["messages"]
    assert "Book a flight." in system["content"] and "lives in Porto" in asked["content"]


def test_a_model_that_fails_in_a_turn_leaves_the_soul_free(server, token, endpoint):
    endpoint.says(400)
    assert "BadRequestError" in run_agent(server, token, endpoint, "Hello there\n").stderr
    endpoint.says("Hello.")
    assert run_agent(server, token, endpoint, "Hello again\n").stdout == "Hello.\n"
