import pytest

from identity import souls
from tests.conftest import FILES
from tests.identity.baselines.characters import CHARACTER, IDENTITY


@pytest.fixture
def soul(owner):
    return souls.create(owner, "Juno", {**FILES, IDENTITY: CHARACTER})
