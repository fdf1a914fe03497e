"""Export all of one owner's data as a zip file: every row, and a copy that a person can read."""

import zipfile
from typing import IO

from identity import scope
from identity.actors import Actor
from identity.models import Token, User
from identity.rls.policies import list_oauth_models, list_owned_models
from soulkeep.backups import archive_format, tables
from soulkeep.backups.account_data import readable_copy
from soulkeep.backups.account_data.rows import list_sign_in_logs


def write(actor: Actor, file: IO[bytes]) -> None:
    """Write the user's rows in the backup format, without the hashes of their password and tokens."""
    actor.require_person()
    user = actor.user
    with scope.owner(user.pk), tables.snapshot():
        rows = {User._meta.db_table: tables.read(User.objects.filter(pk=user.pk), without=["password"])}
        for model in list_owned_models():
            if model._meta.db_table not in tables.REBUILT_TABLES:
                # Use the base manager, since `objects` leaves out hidden memories.
                own = model._base_manager.filter(owner=user)
                rows[model._meta.db_table] = tables.read(own, ["digest"] if model is Token else [])
        for oauth_model in list_oauth_models():
            granted = oauth_model._base_manager.filter(user=user)
            rows[oauth_model._meta.db_table] = tables.read(granted, ["code", "token_checksum"])
        for found in list_sign_in_logs(user):
            # What was typed at a failed sign-in may be close to the password.
            rows[found.model._meta.db_table] = tables.read(found, ["session_hash", "get_data", "post_data"])
        archive_format.write(file, "soulkeep-owner-data", tables.State().migrations, rows)
        with zipfile.ZipFile(file, "a") as archive:
            readable_copy.write(user, archive)
