from django.urls import path

from memory.views import curation, entities, erasure, links, memories, memory_search

urlpatterns = [
    path("memories/", memory_search.listing, name="memories"),
    path("memories/progress/", memory_search.progress, name="memory-progress"),
    path("memories/new/", memories.add, name="memory-add"),
    path("memories/<int:memory_id>/", memories.detail, name="memory"),
    path("memories/<int:memory_id>/edit/", memories.edit, name="memory-edit"),
    path("memories/<int:memory_id>/state/", memories.set_state, name="memory-state"),
    path("memories/<int:memory_id>/erase/", erasure.erase_memory, name="memory-erase"),
    path("memories/<int:memory_id>/links/new/", links.add, name="memory-link"),
    path("memories/<int:memory_id>/links/<int:link_id>/remove/", links.remove, name="memory-unlink"),
    path("hidden/", erasure.hidden, name="hidden"),
    path("hidden/<int:hiding_id>/erase/", erasure.erase_hidden, name="hidden-erase"),
    path("hidden/<int:hiding_id>/restore/", erasure.restore, name="hidden-restore"),
    path("entities/", entities.listing, name="entities"),
    path("entities/<int:entity_id>/", entities.detail, name="entity"),
    path("entities/<int:entity_id>/dismiss/", entities.set_dismissed, name="entity-dismiss"),
    path("entities/<int:entity_id>/aliases/<int:alias_id>/split/", entities.split_off, name="entity-split"),
    path("curation/", curation.queue, name="curation"),
    path("curation/judged/", curation.judged, name="curation-judged"),
    path("curation/<int:finding_id>/", curation.judge, name="curation-judge"),
    path("curation/<int:finding_id>/undo/", curation.undo, name="curation-undo"),
]
