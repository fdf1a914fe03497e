from identity.models import baselines, comments, webhooks  # noqa: F401
from identity.models.accounts import AccountLink, User
from identity.models.audit import AuditEntry
from identity.models.base import Owned
from identity.models.files import Revision, SelfFile
from identity.models.goals import Goal
from identity.models.proposals import Evidence, Observation, Proposal
from identity.models.souls import Soul, Token

__all__ = [
    "AccountLink",
    "AuditEntry",
    "Evidence",
    "Goal",
    "Observation",
    "Owned",
    "Proposal",
    "Revision",
    "SelfFile",
    "Soul",
    "Token",
    "User",
]
