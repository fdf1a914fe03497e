from django.apps import AppConfig


class ServingConfig(AppConfig):
    name = "serving"

    def ready(self) -> None:
        from memory.forgetting import removal
        from memory.relationship.forgetting import clear_drafts
        from memory.search.embedding import drop_segments
        from presets.wizard.forgetting import clear_answers
        from serving import forgetting
        from serving.backups.erasure import erase_from_backups
        from transfer.importers.uploads import clear_after_erasure

        removal.CLEANERS[:] = [
            clear_drafts,
            clear_answers,
            clear_after_erasure,
            forgetting.clear_copies,
            erase_from_backups,
            lambda removed: drop_segments(removed.soul, removed.memory_ids),
        ]
