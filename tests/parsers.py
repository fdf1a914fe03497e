"""What holds of each parser for any bytes. The suite tries a few, and benchmarks/faults/fuzz.py very many."""

import io
import json
import tempfile
from contextlib import suppress
from pathlib import Path

from identity import limits
from identity.errors import Refusal
from identity.files import roles, wiki_links
from memory.memories import memories
from tests.transfer.importers import samples
from textlib import frontmatter
from textlib.control_characters import UNSTORABLE
from transfer.history.readers import claude_code
from transfer.importers import archive_reader, planning

NEXT_FILE = b"\n=====\n"


def check_frontmatter(data):
    content = data.decode(errors="replace")
    document = frontmatter.parse(content)
    assert content.endswith(document.body) and document.head in content
    assert document.head or (document.body, document.fields) == (content, {})
    for text in (*document.fields, *document.fields.values()):
        assert "\0" in content or not UNSTORABLE.search(text)


def check_links(data):
    content = data.decode(errors="replace")
    resolver = wiki_links.Resolver(["self/identity.md", "self/goals.md", "shared/core/tea.md"])
    for link in wiki_links.find_links(content):
        assert link.target in content and link.label in content and not set("[]|#\n") & set(link.target)
        assert resolver.resolve(link.target) in (
            None,
            "self/identity.md",
            "self/goals.md",
            "shared/core/tea.md",
        )


def check_transcript(data):
    with tempfile.NamedTemporaryFile() as file:
        file.write(data)
        file.flush()
        typed = claude_code.list_typed(Path(file.name))
        assert claude_code.count_tool_calls(Path(file.name)) >= 0
    assert len({message.id for message in typed}) == len(typed)
    assert all(message.text and message.text == message.text.strip() for message in typed)


def check_import(data):
    """`data` is a zip, or files as `packed` joins them."""
    with suppress(Refusal):
        if data.startswith(b"PK"):
            tree = archive_reader.read_zip(io.BytesIO(data))
        else:
            parts = (part.partition(b"\n") for part in data.split(NEXT_FILE))
            named = {name.decode(errors="replace"): content for name, _, content in parts}
            tree = archive_reader.read_zip(
                io.BytesIO(samples.zipped({name[:300].strip("\0") or "a": named[name] for name in named}))
            )
        _check_plan(tree, planning.build_plan(tree))


def _check_plan(tree, plan):
    assert sorted([*plan.imported, *plan.skipped]) == sorted(
        {*tree.files, *tree.unread} - set(tree.real_paths)
    )
    try:
        for file in plan.files.values():
            assert roles.canonicalize(file.path) == file.path
            limits.validate_text(file.text, "A file", limits.MAX_FILE_BYTES, required=False)
        for note in plan.notes:
            limits.validate_text(note.text, "A memory", memories.MAX_TEXT_BYTES)
        for text in (plan.name, *(goal.title + goal.next_step for goal in plan.goals)):
            limits.validate_text(text, "A name", limits.MAX_FILE_BYTES, required=False)
    except Refusal as refusal:
        raise AssertionError(f"The plan holds what cannot be stored: {refusal}") from refusal


def packed(files):
    return NEXT_FILE.join(
        b"%s\n%s" % (path.encode(), data) for path, data in samples.tree(files).files.items()
    )


def _transcript():
    said = [
        {"type": "user", "message": {"content": "Remember the <system-reminder>x</system-reminder> tea."}},
        {"type": "assistant", "message": {"content": [{"type": "tool_use"}]}, "isSidechain": False},
        {"type": "user", "message": {"content": [{"type": "text", "text": "Thanks."}]}},
    ]
    lines = (entry | {"uuid": str(n + 1), "parentUuid": str(n)} for n, entry in enumerate(said))
    return "\n".join(map(json.dumps, lines)).encode()


_MOMENT = "2025-03-01T09:30:00+00:00"
_MANIFEST = {
    "version": 1,
    "self_space": True,
    "evolution": "stable",
    "memories": "Memories",
    "files": {"self/identity.md": {"locked": True}, "self/goals.md": {}, "core/a.md": {"text": "Calm."}},
    "goals": [{"title": "Map the routes", "status": "done"}],
    "seed": None,
    "observations": [{"text": "I hurry.", "created_at": _MOMENT}],
}
_VAULT = {
    ".soulkeep/vault.json": json.dumps(_MANIFEST),
    "self/identity.md": "# Juno\n",
    "self/goals.md": samples.GOALS,
    "Memories/2025-03.md": f"## Memory 1\n\n> Tea.\n\n- date: {_MOMENT}\n"
    "- importance: 0.5\n- link: relates 2\n",
}
_AGENTS = (
    *(samples.OPENCLAW, samples.ARSCONTEXTA, samples.NAMED, _VAULT),
    *({"a.json": samples.card(3)}, {"a.png": samples.png(chara=samples.card(2))}),
    {"a.af": json.dumps(samples.LETTA)},
)

# Each check, with well-formed inputs to start from.
PARSERS = {
    "frontmatter": (
        check_frontmatter,
        [b'---\nload: head\ndescription: "Tea \\u00e9"\ntags: [&a b, *a]\n---\nText', b"---\na: b: c\n...\n"],
    ),
    "links": (check_links, [b"See [[goals|mine]], [[core/tea#Green]] and `[[no]]`.\n```\n[[no]]\n```\n"]),
    "transcript": (check_transcript, [_transcript()]),
    "import": (
        check_import,
        [*map(packed, _AGENTS), samples.zipped({"SOUL.md": "# Wren", "a/b.md": "Tea."})],
    ),
}
# Pieces that mean something to one of the parsers.
WORDS = [
    *(b"\n---\n", b"\r\n", b"[[", b"]]", b"```", b"\n# ", b"\n- ", b"&a ", b"*a", b"!!binary ", b"../", b"/"),
    *(
        b"\\u0000",
        b"\\ud800",
        b"\\U99999999",
        b"\0",
        b"\xff\xfe",
        b"\xef\xbb\xbf",
        b"null",
        b"[]",
        b"{}",
        b'"',
    ),
    *(b"9999-12-31", b"0001-01-01", b"2024-02-30", b"1e999", b"9" * 5000, NEXT_FILE, "İ²\u2028".encode()),
]
