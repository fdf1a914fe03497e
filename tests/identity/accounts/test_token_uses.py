"""Recording a token's use makes no read wait."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from identity import scope
from identity.models import Token


@pytest.mark.django_db(transaction=True)
def test_a_bootstrap_is_answered_during_a_write_and_its_use_is_stored_afterwards(api, soul):
    def fetch(tool):
        try:
            return api.get("bootstrap", X_Soulkeep_Tool=tool).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, scope.all_owners(), transaction.atomic():
        Token.objects.update(name="renamed")
        # The write cannot end before the answers come, so a request that waited would time out.
        assert list(pool.map(fetch, ["codex", "cursor", "codex"], timeout=20)) == [200] * 3
    for thread in threading.enumerate():
        if thread.name == "token-uses":
            thread.join()
    token = soul.tokens.get()
    assert (token.name, set(token.uses)) == ("renamed", {"codex", "cursor"})
    assert token.last_used_at and token.last_fetched_at


def test_a_warm_bootstrap_from_a_named_tool_is_one_query(api, django_assert_num_queries):
    for _ in range(2):
        api.get("bootstrap", X_Soulkeep_Tool="codex")
    with django_assert_num_queries(1):
        assert api.get("bootstrap", X_Soulkeep_Tool="codex").status_code == 200


@pytest.mark.django_db(transaction=True)
def test_later_transactions_still_take_the_write_lock_at_their_start(api):
    api.get("bootstrap")
    with CaptureQueriesContext(connection) as queries, transaction.atomic():
        pass
    assert queries[0]["sql"] == ("BEGIN IMMEDIATE" if connection.vendor == "sqlite" else "BEGIN")
