"""Find and delete one account's rows, in the tables of this release or an earlier one."""

from typing import Any

from django.apps import apps as installed
from django.apps.registry import Apps
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import models
from django.db.models.functions import Cast

from identity.accounts import revocations
from identity.models import User
from identity.models.accounts import Revocation
from soulkeep.backups import tables


def list_sign_in_logs(user: User, apps: Apps = installed) -> list[models.QuerySet[Any]]:
    """List the user's rows in each django-axes table. They have a username and no foreign key."""
    # Another account's name may differ only by case.
    others = apps.get_model(User._meta.label)._base_manager.exclude(pk=user.pk).values("username")
    return [
        model._base_manager.filter(username__iexact=user.username).exclude(username__in=others)
        for model in apps.get_models()
        if model._meta.app_label == "axes" and hasattr(model, "username")
    ]


def delete(user: User, state: tables.State) -> None:
    """Delete the account's rows. Call this in a transaction, which checks foreign keys when it commits.

    Uses SQL, since the ORM would load every row, and the audit log and `RESTRICT` keys would refuse it.
    """
    account = state.apps.get_model(User._meta.label)
    keys = [
        field
        for model in state.tables.values()
        for field in model._meta.concrete_fields
        if isinstance(field, models.ForeignKey) and field.related_model is account
    ]
    owned = [key for key in keys if key.remote_field.on_delete is not models.SET_NULL]
    if Revocation._meta.db_table in state.tables:
        revocations.record_erasure(user)
    _delete_admin_log(user, state, owned)
    for found in list_sign_in_logs(user, state.apps):
        found.delete()
    sessions = state.tables["django_session"]._base_manager
    for key, data in list(sessions.values_list("session_key", "session_data")):
        if SessionStore().decode(data).get(SESSION_KEY) == str(user.pk):
            sessions.filter(pk=key).delete()
    for field in keys:
        if field in owned:
            _delete(field, user.pk)
        else:
            field.model._base_manager.filter(**{field.attname: user.pk}).update(**{field.attname: None})
    _delete(account._meta.pk, user.pk)


def _delete(field: models.Field[Any, Any], value: int) -> None:
    table, column = tables.quote_name(field.model._meta.db_table), tables.quote_name(field.column)
    tables.run(f"DELETE FROM {table} WHERE {column} = %s", value)


def _delete_admin_log(user: User, state: tables.State, owned: list[Any]) -> None:
    """Delete the admin log's entries about the account and its rows, since they contain names."""
    log = state.tables["django_admin_log"]._base_manager
    for field in (*owned, User._meta.pk):
        meta = field.model._meta
        ids = field.model._base_manager.filter(**{field.attname: user.pk})
        log.filter(
            content_type__app_label=meta.app_label,
            content_type__model=meta.model_name,
            object_id__in=ids.values(id_as_text=Cast("pk", models.TextField())),
        ).delete()
