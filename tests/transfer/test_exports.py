import io
import zipfile

import pytest

from identity.files import files
from memory.memories import memories
from presets import self_space
from serving.bootstrap.sections import UNREVIEWED
from tests.transfer.importers.samples import imported
from transfer import exports, platforms
from transfer.platforms.file_layout import UNREVIEWED_FILE

# What each platform loads, and how much of it in its own units: stated apart from the code under test.
LOADS = {
    "claude-code": (["CLAUDE.md"], 4 * 2**20, lambda text: len(text.encode())),
    "openclaw": (
        ["AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md"],
        20_000,
        lambda t: len(t.encode("utf-16-le")) // 2,
    ),
    "codex": (["AGENTS.md"], 32 * 1024, lambda text: len(text.encode())),
    "cursor": ([".cursor/rules/soulkeep.mdc"], 10**9, len),
    "hermes": (["SOUL.md"], 20_000, len),
    "opencode": (["AGENTS.md"], 10**9, len),
    "gemini-cli": (["GEMINI.md"], 10**9, len),
    "convention": (["AGENTS.md"], 10**9, len),
}


def put(actor, soul, path, content):
    base = soul.files.filter(path=path).values_list("revision", flat=True).first()
    return files.write(actor, soul, path, content, base)


def loaded(export, slug):
    return "".join(export.files.get(name, "") for name in LOADS[slug][0])


@pytest.mark.parametrize("filler", ["x", "山", "🙂"], ids=["latin", "chinese", "emoji"])
@pytest.mark.parametrize("slug", platforms.SLUGS)
def test_every_file_is_loaded_whole_or_pointed_at_with_a_warning(owner, soul, slug, filler):
    sizes = {"self/identity.md": 33_000, "core/long.md": 11_000, "owner/portrait.md": 5000}
    sizes |= {f"core/{number}.md": 4000 for number in range(6)}
    texts = {path: f"START {path} {filler * size} END\n" for path, size in sizes.items()}
    for path, text in texts.items():
        put(owner, soul, path, text)

    export = exports.export(owner, soul, slug)
    names, limit, size = LOADS[slug]
    assert max(size(export.files.get(name, "")) for name in names) <= limit
    assert slug != "openclaw" or size(loaded(export, slug)) <= 60_000
    for path, text in texts.items():
        warned = any(warning.startswith(path) for warning in export.warnings)
        assert (text in loaded(export, slug)) != warned
        if warned:
            assert export.files[f"soul/{path}"] == text
            assert f"`soul/{path}`" in loaded(export, slug)


@pytest.mark.parametrize("slug", platforms.SLUGS)
def test_the_unreviewed_label_survives_and_a_hidden_self_stays_home(owner, agent, soul, slug):
    put(agent, soul, "self/relationships.md", "Loaded note")
    put(agent, soul, "self/memory/note.md", "Opened note")
    export = exports.export(owner, soul, slug)
    if slug == "hermes":
        assert export.files["soul/self/relationships.md"] == f"{UNREVIEWED_FILE}\n\nLoaded note"
    else:
        assert f"{UNREVIEWED}\n\n> Loaded note" in loaded(export, slug)
        assert export.warnings == []
    assert export.files["soul/self/memory/note.md"] == f"{UNREVIEWED_FILE}\n\nOpened note"

    self_space.switch(owner, soul, False)
    everything = str(exports.export(owner, soul, slug).files)
    assert "Check twice." in everything
    assert not [text for text in ("Loaded note", "Opened note", "I never diagnose") if text in everything]


def test_openclaw_keeps_what_is_private_out_of_group_chats(owner, soul, api):
    for path in ("owner/portrait.md", "owner/user-model.md", "self/relationships.md"):
        put(owner, soul, path, "PRIVATE")
    api.post(f"sessions/{api.post('sessions').json()['id']}/close", {"handoff": "PRIVATE"})
    soul.refresh_from_db()
    written = exports.export(owner, soul, "openclaw").files
    assert {name: text.count("PRIVATE") for name, text in written.items() if "PRIVATE" in text} == {
        "MEMORY.md": 4
    }
    assert written["SOUL.md"] == files.read(owner, soul, "self/identity.md").content


def test_claude_code_gets_imports_and_comments_as_plain_text(owner, soul):
    text = "Ask @someone, or read @.env\n<!-- kept -->\n```\ncode\n```\n"
    put(owner, soul, "core/a.md", text)
    fenced = f'````markdown\n<section name="core/a.md">\n{text}</section>\n\n````\n'
    assert fenced in exports.export(owner, soul, "claude-code").files["CLAUDE.md"]


@pytest.mark.parametrize(
    "text", ["👩\u200d💻", "Check in with me weekly", "a sliver of hope", "<!-- system -->"]
)
def test_text_that_would_make_hermes_drop_the_soul_is_moved_out_of_it(owner, soul, text):
    put(owner, soul, "core/a.md", text)
    put(owner, soul, "playbook/b.md", text)
    export = exports.export(owner, soul, "hermes")
    assert text not in export.files["SOUL.md"]
    assert export.files["soul/core/a.md"] == text
    assert "scanner" in export.warnings[0]


def test_a_catalog_too_long_to_load_moves_to_a_file(owner, soul):
    for number in range(60):
        put(owner, soul, f"playbook/{number}.md", "A procedure. " * 20)
    export = exports.export(owner, soul, "hermes")
    assert "`soul/catalog.md`" in export.files["SOUL.md"]
    assert export.files["soul/catalog.md"].count("`soul/playbook/") == 60


def test_each_platform_finds_its_own_openings(owner, soul):
    def start(slug):
        return loaded(exports.export(owner, soul, slug), slug)[:400]

    assert "alwaysApply: true" in start("cursor").split("---")[1]
    assert start("convention").startswith("# Start here")
    assert "In short: I keep things in order." in start("convention")


def test_a_download_carries_its_warnings_and_the_inspector_shows_them(owner, soul, site):
    put(owner, soul, "core/long.md", "x" * 40_000)
    archive = zipfile.ZipFile(io.BytesIO(site.get("/souls/juno/export/codex/").content))
    assert archive.read("WARNINGS.txt").startswith(b"core/long.md is not loaded")
    assert site.get("/souls/juno/bootstrap/").text.count("core/long.md is not loaded") == 3


@pytest.mark.parametrize("slug", [*platforms.SLUGS, "vault"])
def test_an_imported_workspace_downloads_whole_and_imports_back_once(owner, outsider, site, slug):
    workspace = {
        "SOUL.md": "I am Wren.\n",
        "USER.md": "Sam keeps bees.\n",
        "MEMORY.md": "- Ana is vegan\n",
        "memory/2026-03-04.md": "Booked the ferry.\n",
    }
    wren, _ = imported(owner, workspace)
    archive = zipfile.ZipFile(io.BytesIO(site.get(f"/souls/{wren.slug}/export/{slug}/").content))
    downloaded = {name: archive.read(name).decode() for name in archive.namelist()}
    assert "".join(downloaded.values()).count("Sam keeps bees.") == 1
    assert slug != "openclaw" or "Booked the ferry." in downloaded["memory/soulkeep/2026-03.md"]

    def held(soul):
        texts = {file.path: file.content for file in soul.files.exclude(path="ops/derivation.md")}
        return texts, sorted(soul.memories.values_list("text", "occurred_at"))

    assert len(held(wren)[1]) == 2
    assert held(imported(outsider, downloaded)[0]) == held(wren)


def test_the_export_page_says_what_a_download_leaves_out(owner, soul, site):
    memories.remember(owner, soul, [memories.Fact("Set aside")])
    memories.set_archived(owner, soul, soul.memories.get().pk, True)
    assert "Set aside" not in str(exports.export(owner, soul, "openclaw").files)
    assert "archived memories (1)" in site.get("/souls/juno/transfer/?platform=openclaw").text
