import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.files import files, roles
from identity.models import SelfFile
from identity.souls import souls
from identity.views import file_groups
from presets import self_space

FILES = "/souls/juno/files/"


def list_groups(site):
    return {group.title: [file.path for file in group.files] for group in site.get(FILES).context["groups"]}


def test_the_page_opens_with_the_identitys_first_words_as_text(owner, site):
    identity = "---\ndescription: Hidden\n---\n# Juno\n\nI am **Juno** <b>.\n\n## Values\n\n- I keep order.\n"
    souls.create(owner, "Juno", {"self/identity.md": identity})
    assert ">I am Juno &lt;b&gt;. I keep order.</blockquote>" in site.get(FILES).text


def test_a_soul_with_no_identity_is_offered_one(owner, site):
    souls.create(owner, "Juno", {})
    assert "Write its identity" in site.get(FILES).text


def test_with_personality_off_the_identity_is_set_aside_and_the_page_says_why(owner, site, soul):
    self_space.switch(owner, soul, False)
    page = site.get(FILES)
    assert "Turn personality on" in page.text and "<blockquote" not in page.text
    assert "self/identity.md" in [file.path for file in page.context["aside"].files]


def test_files_are_grouped_by_what_they_mean_to_the_owner(owner, site):
    paths = ["core/past.md", "self/identity.md", "playbook/tea.md", "owner/portrait.md", "self/memory/a.md"]
    souls.create(owner, "Juno", dict.fromkeys(paths, "Text.\n"))
    assert list_groups(site) == {
        "Who Juno is": ["self/identity.md", "core/past.md"],
        "What Juno does": ["self/goals.md", "playbook/tea.md"],
        "What Juno knows about you": ["owner/portrait.md"],
        "Notes that Juno keeps": ["self/memory/a.md"],
    }


@pytest.mark.parametrize("role", roles.ALL, ids=lambda role: role.pattern)
def test_a_file_of_any_role_is_in_exactly_one_group(role):
    file = SelfFile(path=role.pattern.replace("*", "a") or "other.md")
    assert [group.files for group in file_groups.build_groups("{Juno}", [file])] == [[file]]


def test_the_latest_notes_come_first_and_the_rest_are_folded_at_no_cost_in_queries(agent, site, soul):
    def count_queries(numbers):
        for number in numbers:
            files.write(agent, soul, f"self/journal/day {number}.md", "A good day.\n", None)
        with CaptureQueriesContext(connection) as captured:
            site.get(FILES)
        return len(captured)

    site.get(FILES)
    assert count_queries(range(1)) >= count_queries(range(1, 12))
    page = site.get(FILES).text
    shown, folded = page.partition("Notes that Juno keeps")[2].split(" more</summary>")
    assert ">Day 11<" in shown and ">Day 0<" in folded


def test_a_message_names_a_file_by_its_title(agent, site, soul):
    files.write(agent, soul, "self/memory/be-brief.md", "Two lines.\n", None)
    page = site.post("/souls/juno/protect/self/memory/be-brief.md", {"locked": "yes"}, follow=True)
    assert "Juno must now ask before it changes “Be brief”." in page.text
