import io

from oauth2_provider.models import RefreshToken

from identity.accounts import tokens
from identity.rls.policies import list_oauth_models
from soulkeep.backups.account_data import account_deletion, account_export
from tests.api.oauth.apps import App, get_error, present
from tests.conftest import PASSWORD
from tests.soulkeep.backups.contents import members


def test_a_restore_keeps_an_unchanged_grant_and_revives_nothing_spent(command, site, owner, soul):
    app = App(site)
    kept, revoked, refreshed, code = app.connect(), app.connect(), app.connect(), app.get_code()
    saved = command("backup")["file"]
    tokens.revoke(owner, present(revoked["access_token"]))
    assert (app.refresh(refreshed).status_code, app.exchange(code).status_code) == (200, 200)

    notes = command("restore", saved, "--overwrite")["carried_over"]
    assert notes == [
        "The token Notes (app.example.org) of juno stays revoked.",
        "The app Notes (app.example.org) must be connected to juno again.",
    ]
    for _ in range(2):
        for issued in (revoked, refreshed):
            assert (present(issued["access_token"]), get_error(app.refresh(issued))) == (
                None,
                "invalid_grant",
            )
        assert get_error(app.exchange(code)) == "invalid_grant"
        assert soul.tokens.get(revoked_at=None) == present(kept["access_token"])
        command("restore", saved, "--overwrite")
    assert app.refresh(kept).status_code == 200


def test_an_accounts_grants_are_exported_without_hashes_and_erased_with_it(command, site, owner, soul):
    app = App(site)
    issued = app.refresh(app.connect()).json()
    app.get_code()
    file, row = io.BytesIO(), RefreshToken.objects.get(revoked=None)
    account_export.write(owner, file)
    exported = b"".join(members(file).values()).decode()
    assert exported.count(str(row.token_family)) == 3
    assert row.token_checksum not in exported

    account_deletion.erase(owner, PASSWORD, "erase olive")
    assert present(issued["access_token"]) is None
    assert [model for model in list_oauth_models() if model.objects.filter(user__isnull=False)] == []
