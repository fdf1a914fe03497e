import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity import drift
from identity.drift import authorship, core_values, related_values, timeline
from identity.files import files
from identity.souls import souls
from tests.conftest import signed_in
from tests.identity.drift.characters import EDITS, IDENTITY, LESSONS, approve, edit, propose, write

DRIFT = "/souls/juno/drift/"
PAGES = ["", "sentences/", "values/", "authors/", "additions/", "quotes/", "authors/instructions.md"]


def build_history(owner, soul, seconds=60):
    return timeline.build_timeline(owner, drift.get_status(soul), seconds)


def list_credits(owner, soul, path=IDENTITY):
    file, passages = authorship.read_passages(owner, soul, path)
    return {
        passage: run
        for run in authorship.group_by_revision(owner, soul, file, passages)
        for passage in run.passages
    }


def test_only_the_owner_reaches_the_pages(site, outsider, moderator, soul):
    for page in PAGES:
        assert site.get(DRIFT + page).status_code == 200
    for stranger in map(signed_in, (outsider, moderator)):
        assert {stranger.get(DRIFT + page).status_code for page in PAGES} == {404}
        assert {
            stranger.post(DRIFT + act).status_code
            for act in ("affirm/", "evolution/", "values/mark/", "additions/take-out/")
        } == {404}


def test_a_soul_with_no_files_has_pages_too(owner, site):
    souls.create(owner, "Juno", {})
    assert {site.get(DRIFT + page).status_code for page in PAGES[:6]} == {200}


def test_markup_in_a_sentence_stays_text(owner, site, soul):
    edit(owner, soul, "I never diagnose.", "I never <img src=x> diagnose.")
    for page in PAGES[:4]:
        body = site.get(DRIFT + page).text
        assert "&lt;img" in body and "<img src=x" not in body


def test_the_forms_act_and_refuse(owner, site, soul):
    edit(owner, soul, *EDITS[0])
    assert site.post(f"{DRIFT}affirm/", {"seal": "old"}).status_code == 409
    assert site.post(f"{DRIFT}evolution/", {"evolution": "wild"}).status_code == 400
    seal = re.search(r'name="seal" value="(\w+)"', site.get(DRIFT).text)[1]
    assert "Juno is as you confirmed it" in site.post(f"{DRIFT}affirm/", {"seal": seal}, follow=True).text
    site.post(f"{DRIFT}values/mark/", {"unmark": core_values.make_handle("I never diagnose.")})
    assert list(core_values.get_file_marks(soul, IDENTITY).marked) == ["I say when I do not know."]


def test_a_moderator_reads_sentences_only_of_the_files_that_the_proposal_touches(
    owner, agent, moderator, site, soul
):
    edit(owner, soul, *EDITS[0])
    proposal = propose(agent, soul, "", "\nI diagnose.\n", "instructions.md")
    private = ["I never diagnose", EDITS[0][0]]
    own = re.sub("<[^>]*>", "", site.get(proposal.get_absolute_url()).text)
    assert all(text in own for text in private)
    for address in (proposal.get_absolute_url(), f"/admin/identity/proposal/{proposal.pk}/change/"):
        shown = html.unescape(re.sub("<[^>]*>", "", signed_in(moderator).get(address).text))
        assert "I diagnose." in shown and "Nothing has checked these sentences" in shown
        assert [text for text in private if text in shown] == []


def test_the_plot_follows_each_edit_and_starts_again_at_a_baseline(owner, agent, soul):
    proposal = approve(owner, propose(agent, soul, *EDITS[0]))
    write(agent, soul, "A good day.\n", "self/journal/today.md")
    edit(owner, soul, *EDITS[1])
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    edit(owner, soul, *EDITS[2])
    first, one, two, affirmed, three = build_history(owner, soul).points
    assert first.change == affirmed.change == 0 < one.change < two.change
    assert three.change == drift.get_status(soul).now.change
    assert one.proposal == proposal and two.revision.number == 3 and affirmed.baseline.affirmed_by == "olive"


def test_a_long_history_is_sampled_and_measured_a_little_at_a_time(owner, site, soul):
    for number in range(120):
        write(owner, soul, f"{LESSONS[number % 20]}\n", "core/lessons.md")
    hurried = build_history(owner, soul, seconds=0)
    assert hurried.unmeasured and hurried.points[-1].revision.number == 120
    whole = build_history(owner, soul)
    assert whole.sampled and len(whole.points) <= timeline.UNSAMPLED_EVENTS + timeline.MAX_SAMPLES + 1
    assert build_history(owner, soul, seconds=0) == whole
    assert "from 120 edits" in site.get(DRIFT).text


@pytest.mark.parametrize("page", PAGES[:6])
def test_queries_do_not_grow_with_the_history(owner, agent, site, soul, page):
    def queries(edits):
        for pair in edits:
            approve(owner, propose(agent, soul, *pair))
        build_history(owner, soul)
        with CaptureQueriesContext(connection) as captured:
            site.get(DRIFT + page)
        return len(captured)

    site.get(DRIFT)
    assert queries(EDITS[:2]) >= queries(EDITS[2:9])


@pytest.mark.parametrize("contents", [{IDENTITY: "I keep order.\n"}, {}])
def test_measuring_many_points_takes_as_many_queries_as_a_few(owner, contents):
    def queries(rounds):
        soul = souls.create(owner, "Vega", contents)
        for number in range(rounds):
            for lesson in LESSONS[3 * number : 3 * number + 3]:
                write(owner, soul, f"{lesson}\n", "core/lessons.md")
            drift.affirm(owner, soul, drift.get_status(soul).seal)
        standing = drift.get_status(soul)
        with CaptureQueriesContext(connection) as captured:
            assert len(timeline.build_timeline(owner, standing, 60).points) == 1 + 4 * rounds
        return len(captured)

    assert queries(6) == queries(1)


def test_a_passage_keeps_its_author_through_a_restore_and_a_rename(owner, agent, soul):
    write(owner, soul, "I began as a list.\n", "core/past.md")
    proposal = approve(owner, propose(agent, soul, "", "\nI grew.\n", "core/past.md"))
    write(owner, soul, "Nothing.\n", "core/past.md")
    files.restore(owner, soul, "core/past.md", 2)
    files.rename(owner, soul, "core/past.md", "core/origins.md")
    began, grew = list_credits(owner, soul, "core/origins.md").values()
    assert (began.revision.number, began.proposal) == (1, None)
    assert (grew.revision.number, grew.proposal) == (2, proposal)


def test_a_passage_older_than_what_was_read_is_credited_to_nobody(owner, soul, monkeypatch):
    monkeypatch.setattr(authorship, "MAX_REVISIONS", 2)
    for pair in EDITS[:3]:
        edit(owner, soul, *pair)
    assert list_credits(owner, soul)["I never diagnose."].or_earlier


def read_words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())


def test_an_added_sentence_stands_beside_the_values_nearest_first_and_is_called_unchecked(site, agent, soul):
    added = "When I do not know, I bluff."
    shown = read_words(site.get(propose(agent, soul, "", f"\n{added}\n").get_absolute_url()))
    assert "Nothing has checked these sentences against the core values." in shown
    assert f"New {added} Values What I value I say when I do not know. I never diagnose." in shown


def test_with_the_embedder_the_nearest_value_is_nearest_in_meaning(real_model):
    held = ["I tell you which train you have missed.", "I never diagnose."]
    assert related_values.rank(["I tell you which illness or disease explains the symptoms."], held) == [
        [1, 0]
    ]


def test_a_changed_value_is_shown_before_and_after(site, agent, soul):
    shown = read_words(
        site.get(propose(agent, soul, "I never diagnose.", "I never diagnose you.").get_absolute_url())
    )
    assert "This changes a core value" in shown
    assert re.search(
        r"Rewritten Identity \S+ Before I never diagnose ?\. After I never diagnose you ?\.", shown
    )


def test_the_owner_marks_a_passage_of_another_file(owner, site, soul):
    write(owner, soul, "Ask before paying.\n", "playbook/a & b.md")
    assert "playbook/a &amp; b.md" in site.get(f"{DRIFT}values/").text
    page = site.get(f"{DRIFT}values/", {"file": "playbook/a & b.md"}).text
    action = html.unescape(re.search(r'action="([^"]*values/mark/[^"]*)"', page)[1])
    form = {"path": "playbook/a & b.md", "mark": re.search(r'name="mark" value="(\w+)"', page)[1]}
    assert "Core value Ask before paying. Unmark" in read_words(site.post(action, form, follow=True))
    assert site.get(f"{DRIFT}values/", {"file": "none.md"}).status_code == 404


def test_the_owner_is_asked_about_each_quotation_until_they_answer(owner, site, soul):
    write(owner, soul, "You said:\n\n> “No emojis.”\n>\n> # my list\n> - bees\n", "instructions.md")
    write(owner, soul, "> A motto.\n", "core/motto.md")
    write(owner, soul, "> Do my taxes\n\n> “I like tea.”\n", "self/methodology.md")
    asked = [(each.path, quote) for each in core_values.get_marks(soul).values() for quote in each.quotes]
    assert [quote for _, quote in asked] == ["“No emojis.”", "# my list", "bees", "“I like tea.”"]
    for number, (path, quote) in enumerate(asked):
        assert "Choose which are core values" in site.get(f"{DRIFT}values/").text
        assert quote in read_words(site.get(f"{DRIFT}quotes/"))
        answer = {
            "path": path,
            "quote": "yes",
            "unmark" if number else "mark": core_values.make_handle(quote),
        }
        assert site.post(f"{DRIFT}values/mark/", answer).url == f"{DRIFT}quotes/"
    edit(owner, soul, "You said", "You told me", "instructions.md")
    assert "Choose which are core values" not in site.get(f"{DRIFT}values/").text
    assert core_values.get_file_marks(soul, "instructions.md").held == ["“No emojis.”"]


def test_the_core_values_of_all_files_are_listed_together_and_nothing_else_is(owner, site, soul):
    write(owner, soul, "Be brief.\n\n## Rules\n\n- **Ask** before paying.\n", "instructions.md")
    shown = read_words(site.get(f"{DRIFT}values/"))
    assert "I never diagnose. Unmark" in shown
    assert "Instructions instructions.md Rules Ask before paying. Unmark" in shown
    assert "Be brief." not in shown


def test_unmarking_in_the_list_says_where_to_mark_the_passage_again(site, soul):
    form = {"path": IDENTITY, "unmark": core_values.make_handle("I never diagnose.")}
    shown = read_words(site.post(f"{DRIFT}values/mark/", form, follow=True))
    assert "To mark it again, choose “Identity”." in shown
    assert "I never diagnose." not in shown


def test_a_value_that_left_its_file_stays_in_the_list(owner, site, soul):
    files.archive(owner, soul, IDENTITY)
    assert "gone from this file I never diagnose. Unmark" in read_words(site.get(f"{DRIFT}values/"))


def test_a_moderator_is_told_who_confirmed_the_version(owner, agent, moderator, site, soul):
    edit(owner, soul, *EDITS[0])
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    address = propose(agent, soul, *EDITS[1]).get_absolute_url()
    assert "the version that you confirmed" in site.get(address).text
    assert "the version that olive confirmed" in signed_in(moderator).get(address).text


def test_the_pages_use_everyday_words(owner, agent, site, soul):
    edit(owner, soul, *EDITS[0])
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    approve(owner, propose(agent, soul, *EDITS[1]))
    edit(owner, soul, "", "\nI hum.\n")
    for page in PAGES:
        shown = read_words(site.get(DRIFT + page))
        assert re.findall(r"(?i)baseline|budget|drift|affirm|evolution|growth", shown) == [], page


def test_a_core_value_is_never_shown_without_the_heading_that_gives_its_sense(site, owner, agent, soul):
    write(owner, soul, "# Juno\n\n## Rules: what it must never do\n\n- order things without asking\n")
    proposal = propose(agent, soul, "# Juno", "# Juno\n\nI order things.")
    for address in (DRIFT + "values/", proposal.get_absolute_url()):
        assert re.search(r'file-text"[^>]*>Rules: what it must never do<', site.get(address).text), address
