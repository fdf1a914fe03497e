"""The actor that is passed to every service, and its permission checks."""

from dataclasses import dataclass

from identity.errors import Forbidden, NotFound
from identity.models import Soul, Token, User
from identity.scope import Role


@dataclass(frozen=True)
class Actor:
    """A person, an agent with a token, or a background job. Agents and jobs never have a person's rights."""

    user: User
    token: Token | None = None
    job: str = ""

    @classmethod
    def agent(cls, token: Token) -> "Actor":
        return cls(token.owner, token)

    def __str__(self) -> str:
        return f"the agent ({self.token.name})" if self.token else self.job or self.user.username

    @property
    def is_person(self) -> bool:
        return not self.token and not self.job

    @property
    def role(self) -> Role:
        """The account's role for an active person. Any other actor has the lowest role, "owner"."""
        return self.user.role if self.is_person and self.user.is_active else "owner"

    @property
    def is_moderator(self) -> bool:
        return self.role != "owner"

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    def require_reader(self, soul: Soul) -> None:
        if soul.owner_id != self.user.pk or (self.token and self.token.soul_id != soul.pk):
            raise NotFound("There is no such soul.")

    def require_writer(self, soul: Soul) -> None:
        self.require_reader(soul)
        if self.token and self.token.read_only:
            raise Forbidden(
                "This token is read-only. Ask the owner for one that can write.", code="read_only"
            )

    def require_person(self) -> None:
        if not self.is_person:
            raise Forbidden("Only a person can do this. Ask the owner, or send a proposal.")

    def require_owner(self, soul: Soul) -> None:
        self.require_reader(soul)
        self.require_person()

    def require_owner_or_admin(self, soul: Soul) -> None:
        if not self.is_admin:
            self.require_owner(soul)

    def require_admin(self) -> None:
        if not self.is_admin:
            raise Forbidden("Only an admin can do this.")
