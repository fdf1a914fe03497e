from pathlib import Path

import pytest
from packaging.requirements import Requirement

LINES = (Path(__file__).parent.parent / "constraints.txt").read_text().splitlines()
PINS = [Requirement(line) for line in LINES if not line.startswith("#")]


@pytest.mark.parametrize(
    ("machine", "name", "last_with_a_wheel"),
    [
        ("x86_64", "onnxruntime", "1.23.2"),
        ("x86_64", "cryptography", "48.0.1"),
        ("arm64", "onnxruntime", "1.23.2"),
    ],
)
def test_an_older_mac_may_install_the_last_version_made_for_it(machine, name, last_with_a_wheel):
    environment = {"sys_platform": "darwin", "platform_machine": machine}
    [pin] = [pin for pin in PINS if pin.name == name and (not pin.marker or pin.marker.evaluate(environment))]
    assert last_with_a_wheel in pin.specifier
