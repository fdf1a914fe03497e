from serving.tasks import chat, unprompted, upkeep

__all__ = ["chat", "unprompted", "upkeep"]
