from identity.models.accounts import AccountLink, User
from identity.models.audit import AuditEntry
from identity.models.base import Owned
from identity.models.baselines import Baseline, BaselineFile, Marking, Reading
from identity.models.comments import Comment, Dismissal
from identity.models.files import Revision, SelfFile
from identity.models.goals import Goal
from identity.models.opinions import Opinion
from identity.models.proposals import EarlierText, Evidence, Observation, Proposal, Step
from identity.models.secrets import Secret
from identity.models.souls import Soul, Token
from identity.models.webhooks import Delivery, Webhook

__all__ = [
    "AccountLink",
    "AuditEntry",
    "Baseline",
    "BaselineFile",
    "Comment",
    "Delivery",
    "Dismissal",
    "EarlierText",
    "Evidence",
    "Goal",
    "Marking",
    "Observation",
    "Opinion",
    "Owned",
    "Proposal",
    "Reading",
    "Revision",
    "Secret",
    "SelfFile",
    "Soul",
    "Step",
    "Token",
    "User",
    "Webhook",
]
