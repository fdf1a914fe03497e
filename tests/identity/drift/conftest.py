import pytest

from identity.souls import souls
from tests.conftest import FILES
from tests.identity.drift.characters import CHARACTER, IDENTITY


@pytest.fixture
def soul(owner):
    return souls.create(owner, "Juno", {**FILES, IDENTITY: CHARACTER})
