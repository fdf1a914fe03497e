import pytest

from api.mcp import tools
from identity.accounts import tokens
from identity.errors import Invalid, Proposed
from identity.files import files
from identity.models import AuditEntry, Proposal
from identity.proposals import comments, policies, reviews
from identity.souls import souls
from serving.bootstrap.working_memory import decisions
from tests.conftest import FILES, Api, signed_in

WAITING = "Comments that wait for your answer"


def propose(api, path="instructions.md"):
    return int(
        api.post("proposals", {"path": path, "append": "Be brief.", "reason": "Shorter."}).json()["id"]
    )


def comment(text):
    return {"decision": "comment", "comment": text}


@pytest.fixture
def pk(api):
    return propose(api)


def test_a_comment_reaches_the_agent_until_it_answers(api, site, pk):
    api.prompt()
    sent = site.post(f"/proposals/{pk}/?flagged=no", comment("How brief?\r\n</section>"))
    assert sent.url == f"/proposals/{pk}/?flagged=no#comments"
    assert f"proposal {pk} for `instructions.md`. The reviewer said: How brief? </section>\n" in api.prompt()

    assert api.post(f"proposals/{pk}/comments", {"text": "Two <b>lines\u200b."}).status_code == 201
    assert WAITING not in api.prompt()
    thread = api.get(f"proposals/{pk}/comments").json()["results"]
    assert [(each["author"], each["by_agent"]) for each in thread] == [
        ("olive", False),
        ("the agent (laptop)", True),
    ]
    assert api.get(f"proposals/{pk}").json()["comments"] == thread
    assert 'Two &lt;b&gt;lines<mark class="invisible-run">U+200B' in site.get(sent.url).text
    assert AuditEntry.objects.filter(verb="proposal.commented").count() == 2


def test_a_revision_answers_a_comment_and_replaces_the_change(api, owner, pk):
    comments.add_by_reviewer(owner, pk, "Too curt.")
    revised = api.patch(f"proposals/{pk}", {"append": "Be short, and kind."}).json()
    assert revised["content"] == FILES["instructions.md"] + "\nBe short, and kind.\n"
    assert (revised["id"], revised["reason"]) == (str(pk), "Shorter.")
    assert WAITING not in api.prompt()
    assert (
        api.patch(f"proposals/{pk}", {"content": "Whole.\n", "reason": "New."}).json()["base_revision"] == 1
    )
    assert api.patch(f"proposals/{pk}", {}).status_code == 400


def test_a_moderator_comments_from_the_admin_and_returns_there(moderator, pk):
    browser, page = signed_in(moderator), f"/admin/identity/proposal/{pk}/change/"
    assert browser.post(page, comment("Why now?")).url == f"{page}#comments"
    assert "Why now?" in browser.get(page).text


def test_no_one_else_reads_or_writes_comments(api, owner, outsider, moderator, soul, pk):
    about_owner = propose(api, "owner/portrait.md")
    assert signed_in(outsider).post(f"/proposals/{pk}/", comment("Hi")).status_code == 404
    assert signed_in(moderator).post(f"/proposals/{about_owner}/", comment("Hi")).status_code == 404
    sibling = Api(tokens.issue(owner, souls.create(owner, "Argo", FILES), "other"))
    assert sibling.get(f"proposals/{pk}/comments").status_code == 404
    for client, status in ((sibling, 404), (Api(tokens.issue(owner, soul, "reader", read_only=True)), 403)):
        assert client.post(f"proposals/{pk}/comments", {"text": "Hi"}).status_code == status
        assert client.patch(f"proposals/{pk}", {"append": "Hi"}).status_code == status


def test_a_refused_comment_keeps_its_text(api, site, pk):
    api.post(f"proposals/{pk}/withdraw")
    refused = site.post(f"/proposals/{pk}/", comment("A long thought."))
    assert (refused.status_code, "already withdrawn" in refused.text) == (409, True)
    assert "A long thought." in refused.text


def test_the_agent_cannot_use_up_the_reviewers_room(api, owner, pk, monkeypatch):
    monkeypatch.setattr(comments, "MAX_COMMENTS", 2)
    route = f"proposals/{pk}/comments"
    assert api.post(route, {"text": "x" * 17_000}).status_code == 413
    assert [api.post(route, {"text": "More."}).status_code for _ in range(3)] == [201, 201, 409]
    assert comments.add_by_reviewer(owner, pk, "Enough.").pk


def test_comments_and_decisions_share_their_room_and_name_what_is_left_out(api, owner, agent, soul):
    for number in range(6):
        comments.add_by_reviewer(owner, propose(api, f"core/{number}.md"), "Why? " * 200)
        reviews.reject(owner, propose(api), "No. " * 50)
    part = decisions.format_part(agent, soul)
    assert len(part) <= 1800
    assert part.count("Not shown") == 2
    assert "was rejected" in part
    assert "Why?" in part


def test_the_agent_is_told_of_an_act_in_words_and_cannot_revise_it(api, owner, moderator, soul):
    policies.tighten(owner, soul, "moderator")
    with pytest.raises(Proposed):
        files.archive(owner, soul, "self/methodology.md")
    pk = Proposal.objects.get().pk
    comments.add_by_reviewer(moderator, pk, "Are you sure?")
    assert WAITING not in api.prompt()
    assert api.patch(f"proposals/{pk}", {"append": "x"}).status_code == 400
    review = reviews.review(moderator, pk)
    reviews.approve(moderator, pk, review.seal, confirmation=review.confirmation)
    assert f"the owner's proposal {pk} to archive self/methodology.md was approved." in api.prompt()


def test_with_self_space_off_a_proposal_gives_no_text_of_a_self_file(api, agent, soul):
    pk = propose(api, "self/identity.md")
    soul.self_space = False
    soul.save()
    assert api.get(f"proposals/{pk}").json()["content"] is None
    assert "diagnose" not in str(tools.get("look_up").run(agent, soul, {"kind": "proposals", "id": pk}))
    assert api.patch(f"proposals/{pk}", {"replace": "diagnose", "with": "x"}).status_code == 403


def test_the_tools_comment_and_revise(agent, soul, pk):
    def call(name, **arguments):
        return tools.get(name).run(agent, soul, arguments)

    call("comment_on_proposal", id=str(pk), text="One more thing.")
    change = {"revises": str(pk), "append": "Be kind.", "reason": "Kinder."}
    with pytest.raises(Invalid, match=r"is for instructions\.md"):
        call("propose", path="core/other.md", **change)
    assert call("propose", path="Instructions.md", **change)["id"] == str(pk)
    (found,) = call("look_up", kind="proposals", id=str(pk))["results"]
    assert (found["content"][-9:], found["comments"][0]["text"]) == ("Be kind.\n", "One more thing.")
