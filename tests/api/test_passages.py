import pytest

from identity.errors import Invalid
from identity.files import files
from identity.files.passage_edits import Edit
from identity.proposals import proposals
from presets import self_space
from tests.conftest import IDENTITY

PATH = "self/identity.md"


def propose(api, **change):
    return api.post("proposals", {"path": PATH, "reason": "Why", **change})


def proposed(api, **change):
    answer = propose(api, **change)
    assert answer.status_code == 201, answer.json()
    return api.get(f"proposals/{answer.json()['id']}").json()


@pytest.mark.parametrize(
    ("text", "edit", "result"),
    [
        ("a b c\n", Edit(replace="b", replacement=r"\1 $& 爬山"), "a \\1 $& 爬山 c\n"),
        ("a\nb\nc\n", Edit(replace="b\n", replacement=""), "a\nc\n"),
        ("a\r\nb\r\nc\r\n", Edit(replace="a\nb", replacement="x\ny"), "x\r\ny\r\nc\r\n"),
        ("", Edit(append="New"), "New\n"),
        ("One.", Edit(append="Two."), "One.\n\nTwo.\n"),
        ("One.\n\n", Edit(append="Two.\n"), "One.\n\nTwo.\n"),
        ("- one\n", Edit(append="- two"), "- one\n- two\n"),
        ("One.\r\n", Edit(append="Two."), "One.\r\n\r\nTwo.\r\n"),
    ],
)
def test_an_edit_changes_its_passage_and_nothing_else(text, edit, result):
    assert edit.applied_to(text) == result


def test_a_passage_that_overlaps_itself_is_ambiguous():
    with pytest.raises(Invalid, match="more than once"):
        Edit(replace="aa", replacement="b").applied_to("aaa")


def test_replacing_a_value_is_a_flagged_proposal_of_the_whole_text(api):
    proposal = proposed(api, replace="never diagnose", **{"with": "often diagnose"})
    assert proposal["content"] == IDENTITY.replace("never", "often")
    assert (proposal["flagged"], proposal["base_revision"]) == (True, 1)
    assert api.get(f"files/{PATH}").json()["content"] == IDENTITY


def test_appending_to_no_file_proposes_a_new_one(api):
    proposal = proposed(api, path="core/habits.md", append="I ask first.")
    assert (proposal["content"], proposal["base_revision"]) == ("I ask first.\n", None)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({}, "invalid"),
        ({"content": "a", "append": "b"}, "invalid"),
        ({"replace": "Juno"}, "invalid"),
        ({"append": "a", "with": "b"}, "invalid"),
        ({"append": "a\x00"}, "invalid"),
        ({"replace": "absent", "with": ""}, "no_such_passage"),
        ({"replace": "- I ", "with": ""}, "ambiguous_passage"),
        ({"replace": "Juno", "with": "Juno"}, "no_change"),
        ({"append": "a", "base_revision": 10**30}, "stale_revision"),
        ({"append": "a" * 2**20}, "too_large"),
    ],
)
def test_a_change_that_cannot_apply_is_refused_with_its_reason(api, agent, soul, change, code):
    assert propose(api, **change).json()["error"]["code"] == code
    assert not proposals.list_proposals(agent, soul)


def test_a_passage_goes_into_the_file_as_it_is_now(api, owner, soul):
    newer = IDENTITY.replace("mornings", "evenings")
    files.write(owner, soul, PATH, newer, 1)
    assert proposed(api, append="More.", base_revision=1)["content"] == f"{newer}\nMore.\n"
    assert propose(api, replace="mornings", base_revision=1, **{"with": "x"}).status_code == 409


def test_a_refusal_does_not_tell_what_a_hidden_file_holds(api, owner, soul):
    self_space.switch(owner, soul, on=False)
    answers = [propose(api, replace=passage, **{"with": "x"}).json() for passage in ("diagnose", "absent")]
    assert answers[0] == answers[1]
    assert answers[0]["error"]["code"] == "self_space_off"
