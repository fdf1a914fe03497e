import pytest

from tests.api.oauth.apps import App


@pytest.fixture
def app(site, soul):
    return App(site)
