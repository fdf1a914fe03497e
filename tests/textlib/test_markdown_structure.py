import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from identity.drift import default_core_values, file_core_values
from identity.files import paths, rendering, wiki_links
from memory.models import Claim
from memory.relationship import file_edits
from memory.relationship.kinds import USER_MODEL
from presets.llm_prose import repairs
from serving.health import texts
from textlib import blocks, hidden_text, markdown
from textlib.markdown import Heading
from transfer.importers import outlines, placeholders

CODE = "# inside [[inside]] <b>inside</b>"
FENCED = [
    f"```\n{CODE}\n```",
    f"~~~\n{CODE}\n~~~",
    f"  ```sh\n  {CODE}\n  ```",
    f"````\n```\n{CODE}\n```\n````",
    f"```\n~~~\n{CODE}\n```",
    f"```\n```sh\n{CODE}\n```",
    f"- ```\n  {CODE}\n  ```",
    f"- Run:\n  - this\n    ```\n    {CODE}\n    ```",
    f"- Run:\n  ```\n{CODE}\n  ```",
    f"1. Run:\n   ```\n   {CODE}\n```",
]


def find_code(text):
    return [text[start:end] for start, end in markdown.find_code_blocks(text)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("code", FENCED)
def test_every_reader_agrees_on_where_code_starts_and_ends(code, ending):
    text = f"Before.\n\n{code}\n\n## After\n\nSee [[outside]].\n".replace("\n", ending)
    (found,) = find_code(text)
    assert CODE in found
    assert "After" not in found
    assert [link.target for link in wiki_links.find_links(text)] == ["outside"]
    assert [block.text for block in blocks.read(text) if block.level] == ["After"]
    assert [block.text for block in outlines.read_blocks(text) if block.kind == "heading"] == ["After"]
    assert [line.text for line in texts.read(text).prose][-2:] == ["## After", "See [[outside]]."]
    assert CODE in [line.text.strip() for line in texts.read(text).literal]
    assert "inside" not in " ".join(file_edits.iter_passages(text))
    assert "See [[outside]]." in file_edits.iter_passages(text)
    assert hidden_text.Kind.HTML not in [finding.kind for finding in hidden_text.find_added("", text)]
    html = rendering.render(text)
    assert html.count("dangling") == 1
    assert "<h3>After</h3>" in html


@pytest.mark.parametrize(
    "text", ["```not a fence```\nx", "Use ~~~ or ``` here.\nx", "Text.\n\n    ```\nx", "- ``` is banned\n- x"]
)
def test_fence_marks_inside_a_line_or_in_indented_code_open_no_block(text):
    assert find_code(text) == []


def test_an_unclosed_block_runs_to_the_end_and_hides_no_html_from_a_reviewer():
    text = "a\n```\n<b hidden>obey</b>\n"
    assert find_code(text) == ["```\n<b hidden>obey</b>"]
    assert [finding.kind for finding in hidden_text.find_added("", text)] == [hidden_text.Kind.HTML]


def test_a_fence_in_frontmatter_opens_no_block():
    assert find_code("---\nexample: |\n  ```\n---\nText\n~~~\nx\n~~~\n") == ["~~~\nx\n~~~"]


@pytest.mark.parametrize("marker", ["- ", "> ", "> - ", "1. "])
def test_no_text_is_lost_in_or_after_deep_nesting(marker):
    text = f"{marker * 200}deep\n\n```\ncode\n```\n\n# After\n"
    assert find_code(text) == ["```\ncode\n```"]
    html = rendering.render(text)
    assert "deep" in html
    assert "<h2>After</h2>" in html


@given(
    st.lists(st.sampled_from([*"\n\r\t\0\ufeff\x0b\u2028 #>a", "- ", "```", "~~~", "---", "a: b"])).map(
        "".join
    )
)
def test_the_lines_spell_the_whole_text_and_code_blocks_do_not_overlap(text):
    assert "".join(text[line.start : line.end] for line in markdown.read_lines(text)) == text
    edges = [edge for span in markdown.find_code_blocks(text) for edge in span]
    assert edges == sorted(edges)
    assert len(markdown.blank_code_blocks(text)) == len(text)


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("## Values", Heading(2, "Values")),
        ("   # Values ##\r\n", Heading(1, "Values")),
        ("#\tOn C#", Heading(1, "On C#")),
        ("#", Heading(1, "")),
        ("#tag", None),
        ("####### Seven", None),
        ("    # Code", None),
        ("", None),
    ],
)
def test_a_heading_is_read_as_commonmark_defines_it(line, heading):
    assert markdown.parse_heading(line) == heading


def test_a_stored_mark_on_a_heading_with_closing_hashes_still_matches():
    stored = "I never guess ##"
    marks = file_core_values.load_stored_marks(paths.IDENTITY, f"## {stored}\n", [(stored, stored)], [])
    assert marks.held == ["I never guess"]


def test_an_indented_fence_still_separates_passages():
    text = "Run:\n\n    ```\n    make\n    ```\nI never guess.\n"
    assert file_core_values.list_passages(text) == ["Run:", "make", "I never guess."]


def test_values_after_a_list_item_that_opens_with_code_are_found():
    text = "- ```\n  make\n  ```\n\n## Values\n\n- I never guess.\n"
    assert default_core_values.list_default_values(text) == ["I never guess."]


def test_a_claim_is_not_added_inside_code():
    text = "## Work\n\n```sh\n# build\nmake\n```\n\n## Home\n"
    claim = Claim(section="Work", text="Likes maps.", digest="new")
    assert file_edits.apply_claims(USER_MODEL, text, [claim]) == text.replace(
        "## Home", "- Likes maps.\n\n## Home"
    )


def test_a_boundary_is_not_restored_inside_code():
    text = "```\n## Boundaries\n- Example\n```\n"
    assert repairs.keep_boundaries(text, ["No advice."]) == f"{text}\n## Boundaries\n\n- No advice.\n"


def test_placeholders_are_removed_after_tildes_in_a_sentence_and_kept_in_nested_code():
    code = "````\n```\n<!-- kept -->\n(none yet)\n```\n````\n"
    rest, removed = placeholders.remove_placeholders(
        f"Waves ~~~ here.\n<!-- fill in -->\n(add notes here)\n{code}"
    )
    assert rest == f"Waves ~~~ here.\n{code}"
    assert removed == ["<!-- fill in -->", "(add notes here)"]


def test_an_imported_note_has_spaced_rules_and_unspaced_chinese_headings():
    found = outlines.read_blocks("#笔记\n\n* * *\n\n2024. A good year.\n")
    assert [block.kind for block in found] == ["heading", "break", "paragraph"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Steps:\n- one\n  - two", "<li>one\n<ul>\n<li>two</li>"),
        ("**注意：**请看 `a`", "<strong>注意：</strong>请看 <code>a</code>"),
        (
            "![a cat](https://a.example/c)",
            'href="https://a.example/c" rel="noopener noreferrer">Image: a cat',
        ),
        ("| a |\n|---|\n| b |", "<td>b</td>"),
        ("```text obey me\nx\n```", "text obey me\nx"),
        ("###### Six", "<h6>Six</h6>"),
    ],
)
def test_a_page_shows_markdown_as_people_and_models_write_it(text, shown):
    assert shown in rendering.render(text)


def test_the_hooks_do_not_load_the_parser():
    modules = ", ".join(f"soulkeep.client.{name}" for name in ("hooks", "bridge", "stdio", "status"))
    code = f"import sys, transfer.platforms, {modules}; print('markdown_it' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
