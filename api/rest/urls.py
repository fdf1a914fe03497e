from django.urls import path, register_converter
from django.urls.converters import PathConverter

from api.rest import (
    background,
    bootstrap,
    comments,
    curation,
    files,
    first_meeting,
    goals,
    health,
    memories,
    proposals,
    relationship,
    search,
    self_knowledge,
    sessions,
    sync,
    token,
    turns,
)


class AnyPath(PathConverter):
    """Also matches line breaks, so that such a path gets a clear validation error instead of a 404."""

    regex = r"[\s\S]+"


register_converter(AnyPath, "anypath")

app_name = "api"
urlpatterns = [
    path("bootstrap", bootstrap.BootstrapView.as_view(), name="bootstrap"),
    path("files", files.FileList.as_view(), name="files"),
    path("files/<anypath:path>", files.FileDetail.as_view(), name="file"),
    path("goals", goals.GoalList.as_view(), name="goals"),
    path("goals/<int:id>", goals.GoalDetail.as_view(), name="goal"),
    path("observations", proposals.ObservationList.as_view(), name="observations"),
    path("proposals", proposals.ProposalList.as_view(), name="proposals"),
    path("proposals/<int:id>", proposals.ProposalDetail.as_view(), name="proposal"),
    path("proposals/<int:id>/withdraw", proposals.ProposalWithdrawal.as_view(), name="withdraw"),
    path("memories", memories.MemoryList.as_view(), name="memories"),
    path("memories/<int:id>", memories.MemoryDetail.as_view(), name="memory"),
    path("memories/<int:id>/forget", memories.MemoryForgetting.as_view(), name="memory-forget"),
    path("token", token.TokenView.as_view(), name="token"),
    path("sync", sync.SyncView.as_view(), name="sync"),
    *self_knowledge.urlpatterns,
    *first_meeting.urlpatterns,
    *search.urlpatterns,
    *curation.urlpatterns,
    *sessions.urlpatterns,
    *turns.urlpatterns,
    *comments.urlpatterns,
    *health.urlpatterns,
    *relationship.urlpatterns,
    *background.urlpatterns,
]
