from serving.models.chat import Reply, Step
from serving.models.imports import Import
from serving.models.receipts import Receipt
from serving.models.turns import Surfacing, Turn
from serving.models.unprompted import Heartbeat, Run, Source, Told

__all__ = ["Heartbeat", "Import", "Receipt", "Reply", "Run", "Source", "Step", "Surfacing", "Told", "Turn"]
