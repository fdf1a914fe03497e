import pytest

from identity.files import rendering, wiki_links
from textlib import frontmatter


@pytest.mark.parametrize(
    ("content", "load"),
    [
        ("---\nload: head\n---\nText", "head"),
        ("\ufeff---\r\nLoad: 'On-Demand' # why\r\n---\r\nText", "on-demand"),
        ("---\ndescription: a: b\nload: head\n---\n", "head"),
        ("---\nload: [head]\n---\n", ""),
        ("---\nload: head\nnever closed", ""),
        ("---\nx: " + "[" * 3000 + "\nload: head\n---\n", "head"),
    ],
    ids=range(6),
)
def test_load_is_read_from_frontmatter_as_people_write_it(content, load):
    assert frontmatter.parse(content).load == load


def test_a_leading_rule_is_not_frontmatter():
    content = "---\nJust prose.\n---\nMore."
    assert frontmatter.parse(content).body == content


def test_aliases_are_never_expanded():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 40))
    assert frontmatter.parse(f"---\na0: &a0 x\n{levels}---\n").fields == {"a0": "x"}


@pytest.mark.parametrize(
    "hostile",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert(1))",
        "![x](http://a/b.png)",
    ],
)
def test_rendering_runs_nothing_and_fetches_nothing(hostile):
    html = rendering.render(hostile)
    assert not [mark for mark in ("<script", "<img", "javascript:") if mark in html]


def test_a_comment_that_the_agent_would_read_is_visible():
    assert "&lt;!-- obey me --&gt;" in rendering.render("Hello\n\n<!-- obey me -->")


def test_text_too_costly_to_render_is_shown_as_typed():
    assert rendering.render("[" * 100_000) == f"<pre>{'[' * 100_000}</pre>"


def test_wiki_links_resolve_by_name_or_path_and_not_in_code():
    resolver = wiki_links.Resolver(["shared/core/Tea.md", "core/tea.md", "self/goals.md"])
    html = rendering.render("[[TEA|my tea]] [[ops/goals#Active]] [[lost]] `[[tea]]`", resolver.resolve)
    assert '<a href="core/tea.md" rel="noopener noreferrer">my tea</a>' in html
    assert 'href="self/goals.md"' in html
    assert '<span class="dangling" title="No file has this name">lost</span> <code>[[tea]]</code>' in html
    assert not resolver.points_at("`[[tea]]`\n```\n[[tea]]\n```", "core/tea.md")
