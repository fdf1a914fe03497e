from django.apps import AppConfig


class PresetsConfig(AppConfig):
    name = "presets"

    def ready(self) -> None:
        from identity.files import apply
        from identity.models import Proposal
        from presets import self_space

        apply.FOLLOW_UPS[Proposal.Act.SELF_SPACE] = self_space.add_self_files_to_seed
