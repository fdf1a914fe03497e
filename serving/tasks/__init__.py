from serving.tasks import unprompted

__all__ = ["unprompted"]
