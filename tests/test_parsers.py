import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity.errors import Refusal
from tests.parsers import PARSERS, WORDS
from tests.sizes import examples
from tests.transfer.importers import samples
from transfer.importers import archive_reader, planning

EDITS = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 12), st.sampled_from(WORDS) | st.binary(max_size=6)),
    max_size=6,
)


@pytest.mark.parametrize("parser", PARSERS)
@settings(max_examples=examples(200), derandomize=True, deadline=None, database=None)
@given(choice=st.integers(0, 99), edits=EDITS)
def test_a_parser_reads_damaged_input_or_refuses_it_clearly(parser, choice, edits):
    check, seeds = PARSERS[parser]
    data = seeds[choice % len(seeds)]
    for place, removed, inserted in edits:
        start = place % (len(data) + 1)
        data = data[:start] + inserted + data[start + removed :]
    check(data)


def test_an_escape_in_frontmatter_spells_nothing_that_cannot_be_served(api):
    content = '---\ndescription: "Tea \\ud83c\\udf75, half \\ud800, none \\0"\n---\n'
    assert api.put("self/memory/I like tea.md", content).status_code == 201
    assert "Tea 🍵, half \ufffd, none \ufffd" in api.prompt()


@pytest.mark.parametrize("path", ["card.json", ".soulkeep/vault.json"])
def test_json_with_too_many_values_is_refused_before_it_is_built(path):
    with pytest.raises(Refusal, match="at most 3,000,000 values"):
        planning.build_plan(samples.tree({path: b"[" + b"{}," * 2_000_000}))


def test_a_zip_with_far_too_many_entries_is_refused_before_they_are_read():
    with pytest.raises(Refusal, match="at most 20,000 files"):
        archive_reader.read_zip(io.BytesIO(b"PK\1\2" * 300_000))
