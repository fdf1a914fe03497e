from serving.tasks import chat, imports, unprompted, upkeep

__all__ = ["chat", "imports", "unprompted", "upkeep"]
