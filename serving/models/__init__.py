from serving.models.chat import Reply, Step
from serving.models.receipts import Receipt
from serving.models.turns import Surfacing, Turn

__all__ = ["Receipt", "Reply", "Step", "Surfacing", "Turn"]
