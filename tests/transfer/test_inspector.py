import pytest

from identity.files import files
from presets import self_space

PAGE = "/souls/juno/bootstrap/"


@pytest.mark.parametrize("mode", ["full", "catalog"])
@pytest.mark.parametrize("personality", [True, False])
def test_the_parts_add_up_to_the_prompt_and_each_file_among_them_opens(owner, site, soul, mode, personality):
    for path in ("playbook/tea.md", "shared/core/style.md", "index/map.md"):
        files.write(owner, soul, path, "Text.\n", None)
    self_space.switch(owner, soul, personality)
    shown = site.get(PAGE, {"mode": mode}).context
    assert sum(share.chars for share in shown["shares"]) == len(shown["bootstrap"].prompt)
    linked = [share.name for share in shown["shares"] if share.is_file]
    assert {site.get(f"/souls/juno/files/{path}").status_code for path in linked} == {200}
