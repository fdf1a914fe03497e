from serving.models import chat, turns, unprompted  # noqa: F401
from serving.models.receipts import Receipt

__all__ = ["Receipt"]
