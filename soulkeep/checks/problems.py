"""The exceptions that a check raises."""


class Problem(Exception):
    """A failed check and its remedy. It stops the server from starting."""

    status = "failure"

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(f"{message} {remedy}")
        self.message, self.remedy = message, remedy


class CheckWarning(Problem):
    """A warning, which does not stop the server from starting."""

    status = "warning"
