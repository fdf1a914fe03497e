import pytest

from memory.memories.memories import MAX_TEXT_BYTES
from tests.transfer.importers.samples import tree
from transfer.importers import goal_lists, planning, splitting


def dated(path, text):
    return [
        (note.text, note.occurred_at and str(note.occurred_at.date()))
        for note in splitting.split_note(path, text)
    ]


@pytest.mark.parametrize(
    "name",
    [
        "2024-03-19",
        "2024_03_19-swarm",
        "20240319",
        "2024/03/19",
        "2024年3月19日",
        "March 19th, 2024",
        "19.03.2024",
    ],
)
def test_a_daily_note_has_the_date_of_its_name(name):
    assert dated(f"memory/{name}.md", "## Plans for 2031-01-01\n\nSwarm.")[0][1] == "2024-03-19"


@pytest.mark.parametrize("name", ["2024-02-30", "0001-01-01", "03-04-2024", "build 123420240319"])
def test_what_is_not_clearly_a_date_dates_nothing(name):
    assert dated(f"{name}.md", "Swarm.")[0][1] is None


def test_a_date_that_reads_two_ways_is_reported():
    assert (
        "day or month first"
        in planning.build_plan(tree({"SOUL.md": "Me", "03-04-2024.md": "Swarm."})).warnings[0]
    )


def test_old_line_endings_and_pasted_spaces_read_the_same():
    text = "---\rdate: 2020-01-01\r---\r-\xa0One\r-\xa0Two\r"
    assert dated("notes.md", text) == [("One", "2020-01-01"), ("Two", "2020-01-01")]


def test_an_entry_has_the_nearest_date_and_the_headings_above_it():
    text = (
        "---\ncreated: 2020-01-01\n---\n# Garden\nClay soil.\n\n## 5 May 2021\n### Beds\n"
        "- Dug two.\n  - by hand\n- **2022-06-07** Dug a third.\n\n## Tools\nTo buy:\n- twine\n- a sieve\n\n"
        "```sh\n# no heading\n\n- no item\n```\n"
    )
    assert dated("garden.md", text) == [
        ("Garden\nClay soil.", "2020-01-01"),
        ("Garden › 5 May 2021 › Beds\nDug two.\n  - by hand", "2021-05-05"),
        ("Garden › 5 May 2021 › Beds\n**2022-06-07** Dug a third.", "2022-06-07"),
        (
            "Garden › Tools\nTo buy:\n- twine\n- a sieve\n\n```sh\n# no heading\n\n- no item\n```",
            "2020-01-01",
        ),
    ]


@pytest.mark.parametrize("unit", ["Word {} goes here. ", "第{}句话。", "🐝{}", "- item {}\n", "line {}\n"])
def test_a_long_note_is_split_under_the_limit_and_loses_nothing(unit):
    text = "".join(unit.format(number) for number in range(4000))
    parts = [note.text for note in splitting.split_note("2024-03-09.md", text)]
    assert len(parts) > 5 and max(len(part.encode()) for part in parts) <= MAX_TEXT_BYTES
    assert "".join("".join(parts).split()) == "".join(text.replace("- ", "").split())


@pytest.mark.parametrize(
    ("text", "goals"),
    [
        (
            "## Active\n### Ship it\nSoon.\n- detail\n### Rest\nNext: sleep\n",
            [("Ship it", ""), ("Rest", "sleep")],
        ),
        ("* [ ] Pack\n\t* [ ] Socks\n* ~~Book~~\n\nAreas: [[trips]]\n", [("Pack", "Socks"), ("Book", "")]),
        ("- Paint\n  the shed\nTopics:\n- [[home]]\n", [("Paint the shed", "")]),
        ("- " + "x" * 600, [("x" * 499 + "…", "")]),
        ("## This quarter\n### Learn Spanish\nA little each day.\n", [("Learn Spanish", "")]),
        ("Nothing but prose.", []),
    ],
)
def test_goals_are_read_from_the_lists_that_people_keep(text, goals):
    assert [(entry.title, entry.next_step) for entry in goal_lists.read(text)] == goals


@pytest.mark.parametrize(
    ("heading", "status"),
    [("What I want to get done", "active"), ("Open-source, someday", "deferred"), ("Done for now", "done")],
)
def test_a_heading_gives_the_status_that_it_means(heading, status):
    assert [entry.status for entry in goal_lists.read(f"## {heading}\n- A goal\n")] == [status]
