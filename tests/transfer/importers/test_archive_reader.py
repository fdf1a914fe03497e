import stat
import struct
import zipfile

import pytest

from identity.errors import Invalid, TooLarge
from tests.transfer.importers.samples import OPENCLAW, on_disk, tree, under, zipped
from transfer.importers import archive_reader, planning

LAUGHS = "a0: &a0 [ha, ha]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.fixture
def read_zip(tmp_path):
    def read(data):
        (tmp_path / "agent.zip").write_bytes(data if isinstance(data, bytes) else zipped(data))
        return archive_reader.read(tmp_path / "agent.zip")

    return read


def test_a_folder_and_its_zip_give_the_same_files_without_git(tmp_path, read_zip):
    given = under("wren", OPENCLAW | {".git/HEAD": "ref"})
    assert archive_reader.read(on_disk(tmp_path / "in", given)).files == tree(under("wren", OPENCLAW)).files
    from_windows = {path.replace("/", "\\"): text for path, text in given.items()}
    assert read_zip(from_windows).files == tree(under("wren", OPENCLAW)).files


def test_links_inside_the_folder_work_in_a_folder_and_in_a_zip(tmp_path, read_zip):
    given = {"kept/me.md": "I am Wren.", "kept/deep/story.md": "Once.", ".env": "KEY=1"}
    links = {"SOUL.md": "kept/me.md", "core": "kept/deep", "loop": ".", "gone.md": "x", "keys.md": ".env"}
    folder = on_disk(tmp_path / "in", given)
    for name, target in links.items():
        (folder / name).symlink_to(target)
    for found in (
        archive_reader.read(folder),
        read_zip(given | {link(name): to for name, to in links.items()}),
    ):
        plan = planning.build_plan(found)
        assert {file.path: file.text for file in plan.files.values()} == {
            "self/identity.md": "I am Wren.",
            "core/story.md": "Once.",
        }
        assert set(plan.imported) == {"SOUL.md", "kept/me.md", "kept/deep/story.md"}
        assert set(plan.skipped) == {".env", "loop", "gone.md", "keys.md"}


def test_a_link_out_of_the_folder_is_refused_unless_it_is_an_installed_packages(tmp_path):
    folder = on_disk(tmp_path / "in", {"SOUL.md": "Me.", ".venv/bin/activate": ""})
    (tmp_path / "private.md").write_text("Private.")
    (folder / ".venv/bin/python").symlink_to(tmp_path / "private.md")
    assert list(archive_reader.read(folder).unread) == [".venv/bin/python"]
    (folder / "USER.md").symlink_to("../private.md")
    with pytest.raises(Invalid, match=r"USER\.md is a link that leads out"):
        archive_reader.read(folder)


@pytest.mark.parametrize(
    "members",
    [{"../a.md": ""}, {"a/../../b.md": ""}, {"/a.md": ""}, {"C:\\a.md": ""}, {"..\\a.md": ""}]
    + [{link("a.md"): target} for target in ("../b.md", "/b.md")],
)
def test_a_zip_that_reaches_outside_itself_is_refused(read_zip, members):
    with pytest.raises(Invalid, match=r"(?i)nothing was imported"):
        read_zip({"SOUL.md": "Me."} | members)


def test_too_much_is_refused_whatever_the_headers_say(tmp_path, read_zip, monkeypatch):
    with (tmp_path / "large.md").open("wb") as sparse:
        sparse.truncate(archive_reader.MAX_BYTES + 1)
    for path in (tmp_path, tmp_path / "large.md"):
        with pytest.raises(TooLarge, match="200 MiB"):
            archive_reader.read(path)
    with pytest.raises(TooLarge, match="20,000 files"):
        read_zip({f"{number}.md": "" for number in range(20_001)})

    monkeypatch.setattr(archive_reader, "MAX_BYTES", 2**20)
    honest = zipped({"SOUL.md": "x" * 3_000_000})
    with pytest.raises(TooLarge):
        read_zip(honest)
    with pytest.raises(Invalid, match="damaged"):
        read_zip(honest.replace(struct.pack("<I", 3_000_000), struct.pack("<I", 10)))
    with pytest.raises(Invalid, match="damaged"):
        read_zip(honest[:100])


@pytest.mark.parametrize(
    "bomb",
    [
        {"SOUL.md": f"---\n{LAUGHS}---\nMe."},
        {"notes/a.md": f"---\n{LAUGHS}---\nA note."},
        {"ops/config.yaml": LAUGHS},
        {"config.yml": "a: &a [*a]"},
    ],
)
def test_yaml_that_expands_without_bound_is_refused(bomb):
    with pytest.raises(Invalid, match="expand without bound"):
        planning.build_plan(tree(OPENCLAW | bomb))


def test_an_ordinary_alias_is_no_bomb():
    assert planning.build_plan(tree({"SOUL.md": "---\na: &a [1, 2]\nb: *a\n---\nR&D *matters*."})).files
