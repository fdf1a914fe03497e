import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import requests

CHECKOUT = Path(__file__).parents[2]


def test_a_built_wheel_serves_with_its_templates_styles_and_presets(new_installation, tmp_path):
    installation = new_installation
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=CHECKOUT, check=True
    )
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv/bin/python"
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    # Lends the dependencies but not the checkout: a folder added this way has its .pth files ignored.
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    installation.command = [tmp_path / "venv/bin/soulkeep"]
    token = installation.init()["token"]
    installation.serve()
    assert "Create account" in requests.get(installation.first_admin_link).text
    assert ".prose" in requests.get(f"{installation.url}/static/soulkeep.css").text
    assert "self/identity.md" in installation.api(token, "GET", "bootstrap").text
