from django.apps import AppConfig


class PresetsConfig(AppConfig):
    name = "presets"

    def ready(self) -> None:
        from identity import acts
        from identity.models import Proposal
        from presets import self_space

        acts.FOLLOW_UPS[Proposal.Act.SELF_SPACE] = self_space.note_first_self
