"""The exceptions that services raise.

Pages, REST and commands show the message unchanged, so it should say what to do next.
"""


class Refusal(Exception):
    """The base class of errors that users see, with an HTTP status and a machine-readable code."""

    status = 400
    code = "invalid"

    def __init__(self, message: str, *, code: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code


class Invalid(Refusal):
    pass


class Unauthenticated(Refusal):
    status = 401
    code = "unauthenticated"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class Stale(Conflict):
    code = "stale_revision"


class Archived(Conflict):
    code = "archived"

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is archived. Bring it back in its settings first.")


class Unconfirmed(Conflict):
    code = "needs_confirmation"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class TooFast(Refusal):
    status = 429
    code = "rate_limited"

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unavailable(Refusal):
    """A temporary failure of the server. The same request may succeed later."""

    status = 503
    code = "database_unavailable"
    retry_after = 5


class DiskFull(Unavailable):
    status = 507
    code = "disk_full"
    retry_after = 60


class Proposed(Exception):
    """Not an error: the owner's change needs a moderator, and was stored as a proposal instead."""

    def __init__(self, proposal_id: int) -> None:
        self.proposal_id = proposal_id
        self.message = f"Sent as proposal {proposal_id}. Nothing changes until a moderator approves it."
        super().__init__(self.message)


def describe_cause(error: Exception) -> str:
    """Return only the first line of the error, because PostgreSQL's later lines quote the row."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(".")
