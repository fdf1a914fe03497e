from identity.actors import Actor
from identity.models import Soul


def part(actor: Actor, soul: Soul) -> str:
    return ""
