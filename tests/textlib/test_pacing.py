from itertools import count
from types import SimpleNamespace

import pytest

from textlib import pacing, secret_patterns


@pytest.mark.parametrize("wanted", [True, False])
def test_masking_rests_between_its_rules_only_in_a_paced_block(monkeypatch, wanted):
    rests = []
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=count().__next__, sleep=rests.append))
    with pacing.paced(wanted):
        secret_patterns.find("Nothing secret.")
    assert set(rests) == ({pacing.MAX_PAUSE_SECONDS} if wanted else set())
    rests.clear()
    secret_patterns.find("Nothing secret.")
    assert rests == []
