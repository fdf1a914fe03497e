"""The checks that run at startup and in `soulkeep doctor`.

Each check returns a message or raises `Problem`. Its function's name is the name that users see.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.db import DatabaseError

from identity.errors import describe_cause
from soulkeep.checks import database, isolation, services
from soulkeep.checks.problems import Problem


@dataclass(frozen=True)
class Result:
    check: str
    status: str
    message: str
    remedy: str = ""

    @property
    def failed(self) -> bool:
        return self.status == Problem.status


def open_database() -> list[Result]:
    """Connect and migrate. Each check needs the one before, so only the last result can be a failure."""
    results = []
    for check in (database.database, database.pgvector, database.migrations):
        results.append(_run_check(check))
        if results[-1].failed:
            break
    return results


def run(*, wait_for_embedder: bool = False) -> list[Result]:
    results = open_database()
    if not results[-1].failed:
        results += map(_run_check, (isolation.role, isolation.policies, isolation.isolation, services.routes))
    results += map(_run_check, (services.broker, services.secret_key, services.permissions))
    # A server loads its embedder after it starts serving, and logs any failure then.
    return [*results, _run_check(services.embedder)] if wait_for_embedder else results


def repair() -> list[Result]:
    results = open_database()
    return results if results[-1].failed else [_run_check(isolation.repair)]


def _run_check(check: Callable[[], str]) -> Result:
    try:
        return Result(check.__name__, "ok", check())
    except Problem as problem:
        return Result(check.__name__, problem.status, problem.message, problem.remedy)
    except (DatabaseError, OSError) as error:
        remedy = "Check that the disk has room, and that this account or role owns the database."
        return Result(
            check.__name__, Problem.status, f"The database cannot be used: {describe_cause(error)}.", remedy
        )
