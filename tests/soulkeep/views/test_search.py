from identity.files import files
from identity.souls import goals
from memory import reminders
from memory.forgetting import hiding
from soulkeep.templatetags.excerpts import around
from tests.memory.stories import remember


def search(site, query):
    return site.get("/souls/juno/search/", {"q": query})


def test_one_box_finds_files_goals_reminders_and_memories(site, owner, agent, soul):
    files.write(owner, soul, "owner/portrait.md", "# You\n\nYou keep **bees** on a roof.\n", None)
    goals.add(owner, soul, "Winter the hives", "Feed the bees")
    goals.add(owner, soul, "File the taxes")
    reminders.add(owner, soul, "Order a bee suit")
    remember(agent, soul, "My bees swarmed in May")
    hiding.forget(agent, soul, remember(agent, soul, "Bees gave me a rash")[0].pk)

    page = search(site, "Bees").text
    for words in (
        "Who you are",
        "You keep bees on a roof.",
        "Winter the hives",
        "a bee suit",
        "swarmed in May",
    ):
        assert words in page
    assert "File the taxes" not in page and "a rash" not in page


def test_a_file_is_found_by_its_title(site, owner, soul):
    files.write(owner, soul, "owner/description.md", "Mostly taxes.\n", None)
    assert [hit.path for hit in search(site, "your description").context["found"].files][:1] == [
        "owner/description.md"
    ]


def test_no_match_and_no_query_are_told_apart(site, soul):
    assert "Nothing found" in search(site, "zyzzyva").text
    assert "Nothing found" not in search(site, " ").text


def test_a_query_that_is_too_long_is_refused_and_kept(site, soul):
    answer = search(site, "x" * 2_000_000)
    assert answer.status_code == 400 and "A query" in answer.text


def test_an_excerpt_starts_near_the_match():
    text = "filler " * 100 + "The hives are wintered. " + "more " * 100
    excerpt = around(text, "hive")
    assert excerpt.startswith("… filler") and "The hives are" in excerpt and len(excerpt) < 230
