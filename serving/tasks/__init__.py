from serving.tasks import unprompted, upkeep

__all__ = ["unprompted", "upkeep"]
