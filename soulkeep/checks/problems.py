class Problem(Exception):
    """What a check found, and what to do about it. It stops the server from starting."""

    status = "failure"

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(f"{message} {remedy}")
        self.message, self.remedy = message, remedy


class Caution(Problem):
    """The server starts all the same."""

    status = "warning"
