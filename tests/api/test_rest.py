from urllib.parse import quote

import pytest
from django.core.management import call_command
from django.test import Client

from identity.accounts import tokens
from identity.files import files
from identity.souls import souls
from tests.conftest import IDENTITY, Api

NOTE = "self/memory/note.md"


def refusal(answer):
    assert set(answer.json()["error"]) == {"code", "message"}
    return answer.status_code, answer.json()["error"]["code"]


@pytest.mark.parametrize(
    "path",
    [
        *(
            "self/identity.md",
            "Self/Identity.md",
            "ｓelf/identity.md",
            "instructions.md",
            "self/methodology.md",
        ),
        *(
            "ops/methodology/methodology.md",
            "core/new.md",
            "self/persona.md",
            "playbook/a.md",
            "index/new.md",
        ),
        *(
            "owner/portrait.md",
            "ops/derivation.md",
            "shared/instructions.md",
            "shared/core/a.md",
            "elsewhere.md",
        ),
    ],
)
def test_a_token_cannot_write_a_protected_file(api, path):
    before = api.prompt()
    for base in (None, 1):
        assert refusal(api.put(quote(path), "Mine", base)) == (403, "protected")
    for method in ("POST", "PATCH", "DELETE", "OPTIONS"):
        assert refusal(api.request(method, f"files/{quote(path)}", {})) == (405, "method_not_allowed")
    assert api.prompt() == before


def test_ordinary_text_is_kept_byte_for_byte(api):
    text = " 👩\u200d💻 می\u200cخواهم {{name}} {% x %} @someone <b>\r\n\te\u0301\n\n"
    assert api.put(NOTE, text).status_code == 201
    assert api.get(f"files/{NOTE}").json() == {
        "path": NOTE,
        "content": text,
        "revision": 1,
        "protected": False,
        "unreviewed": True,
    }


def test_the_second_writer_of_one_revision_gets_a_conflict(api):
    api.put(NOTE, "Start")
    assert api.put(NOTE, "A", 1).json()["revision"] == 2
    assert refusal(api.put(NOTE, "B", 1)) == refusal(api.put(NOTE, "B")) == (409, "stale_revision")
    assert api.get(f"files/{NOTE}").json()["content"] == "A"


def test_a_write_that_changes_load_needs_a_proposal(api, owner, soul):
    files.write(owner, soul, "index/map.md", "---\nload: on-demand\n---\nMap", None)
    assert refusal(api.put("index/map.md", "Map", 1)) == (403, "needs_proposal")
    assert api.put("index/map.md", "---\nload: on-demand\n---\n" + "Map " * 5000, 1).status_code == 200


def test_unreviewed_text_is_limited_across_files_and_writes(api, owner, soul):
    files.write(owner, soul, "index/map.md", "The owner's long map.\n" * 1000, None)
    assert api.put("self/relationships.md", "x" * 5000, 1).status_code == 200
    assert api.put("index/map.md", "The owner's long map.\n" * 1000 + "y" * 3000, 1).status_code == 200
    refused = api.put("self/relationships.md", "x" * 5001, 2)
    assert refusal(refused) == (403, "needs_proposal")
    assert "8,000" in refused.json()["error"]["message"]
    assert api.put(NOTE, "z" * 20_000).status_code == 201


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "names"),
    [
        ("PUT", f"files/{NOTE}", {"content": "x" * (2**20 + 1)}, 413, "1 MiB"),
        ("PUT", f"files/{NOTE}", {"content": "a\x00"}, 400, "content"),
        ("PUT", f"files/{NOTE}", {"content": "\ud800"}, 400, "content"),
        ("PUT", f"files/{NOTE}", ["content"], 400, "dictionary"),
        ("PUT", "files/self/memory/%2e%2e/identity.md", {"content": ""}, 400, '".."'),
        ("PUT", "files/self/memory/a%0Ab.md", {"content": ""}, 400, "U+000A"),
        ("POST", "goals", {"title": " "}, 400, "title"),
        ("PATCH", "goals/1", {"nextstep": "x"}, 400, "next_step"),
        ("PATCH", f"goals/{10**30}", {"status": "done"}, 404, "no goal"),
        ("POST", "observations", {"text": "x" * 20_000}, 413, "16 KiB"),
        ("POST", "proposals", {"path": "core/a.md", "content": "A"}, 400, "reason"),
        (
            "POST",
            "proposals",
            {"path": "a.md", "content": "", "reason": "r", "observations": [10**30]},
            400,
            "id",
        ),
        (
            "POST",
            "proposals",
            {"path": "a.md", "content": "", "reason": "r", "base_revision": 10**30},
            409,
            "no file",
        ),
        ("POST", "proposals", {"path": "ops/derivation.md", "content": "", "reason": "r"}, 403, "owner"),
        ("GET", "files?limit=0", None, 400, "limit"),
        ("GET", "goals/", None, 404, "trailing slash"),
    ],
    ids=lambda value: str(value)[:30] if str(value).isascii() else "",
)
def test_bad_input_gets_an_error_that_names_the_cause(api, method, route, body, status, names):
    answer = api.request(method, route, body)
    assert refusal(answer)[0] == status
    assert names in answer.json()["error"]["message"]


@pytest.mark.parametrize("body", [b"{", b"\xff", b"[" * 100_000, b'{"text": NaN}'], ids=range(4))
def test_a_body_that_is_not_json_is_refused(api, body):
    assert refusal(api.client.post("/api/v1/observations", body, "application/json")) == (400, "parse_error")


def test_goals_are_added_changed_and_listed_by_page(api):
    ids = [api.post("goals", {"title": f"Goal {number}"}).json()["id"] for number in range(3)]
    assert api.patch(f"goals/{ids[0]}", {"status": "done", "next_step": "Rest"}).json()["title"] == "Goal 0"
    first = api.get("goals?limit=2").json()
    second = api.client.get(first["next"]).json()
    assert [goal["id"] for goal in first["results"] + second["results"]] == ids
    assert second["next"] is None
    assert "Next: Rest" in api.prompt()


def test_a_proposal_is_flagged_when_it_reverses_a_core_value(api):
    def propose(content):
        body = {
            "path": "self/identity.md",
            "content": content,
            "base_revision": 1,
            "reason": "Why",
            "status": "approved",
        }
        answer = api.post("proposals", body)
        return answer.status_code, answer.json()["status"], answer.json()["flagged"]

    assert propose(IDENTITY + "More.\n") == (201, "pending", False)
    assert propose(IDENTITY.replace("never ", "")) == (201, "pending", True)
    newest = api.get("proposals").json()["results"][0]["id"]
    assert refusal(api.post(f"proposals/{newest}/approve")) == (404, "not_found")
    assert api.post(f"proposals/{newest}/withdraw").json()["status"] == "withdrawn"


def test_a_repeated_post_is_answered_again_and_done_once(api, owner):
    assert api.post("goals", {"title": ""}, Idempotency_Key="k").status_code == 400
    first, again = (api.post("goals", {"title": "Once"}, Idempotency_Key="k") for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json())
    assert len(api.get("goals").json()["results"]) == 1
    assert refusal(api.post("goals", {"title": "Other"}, Idempotency_Key="k")) == (
        409,
        "idempotency_key_reused",
    )

    sibling = Api(tokens.issue(owner, souls.create(owner, "Vesta", {}), "t"))
    assert sibling.post("goals", {"title": "Once"}, Idempotency_Key="k").json()["id"] != first.json()["id"]


def test_a_token_over_its_rate_is_told_how_long_to_wait(api, settings, monkeypatch):
    settings.SOULKEEP_RATE_LIMIT = 2
    monkeypatch.setattr("time.time", lambda: 6_000_000_045)
    *allowed, refused = (api.get("goals") for _ in range(3))
    assert [answer.status_code for answer in allowed] == [200, 200]
    assert (refusal(refused), refused["Retry-After"]) == ((429, "rate_limited"), "15")


@pytest.mark.parametrize("header", ["", "Bearer", "Basic abc", "Bearer soul_wrong", "Bearer é"])
def test_without_a_good_token_the_answer_is_401(db, header):
    answer = Client().get("/api/v1/bootstrap", headers={"Authorization": header})
    assert (refusal(answer), answer["WWW-Authenticate"]) == ((401, "unauthenticated"), "Bearer")


def test_the_openapi_document_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/files/{path}" in (tmp_path / "schema.yaml").read_text()
