from django.contrib.auth.views import LogoutView
from django.urls import include, path

from identity.views import (
    accounts,
    activity,
    bulk_reviews,
    drift,
    file_editor,
    files,
    goals,
    moderation,
    proposal_groups,
    proposals,
    queue,
    recurring_observations,
    souls,
    tokens,
)

soul_patterns = [
    path("settings/", souls.settings, name="soul-settings"),
    path("settings/archive/", souls.archive, name="soul-archive"),
    path("first-meeting/skip/", souls.skip_first_meeting, name="first-meeting-skip"),
    path("files/", files.listing, name="files"),
    path("files/<path:path>", files.detail, name="file"),
    path("history/<path:path>", files.history, name="file-history"),
    path("revision/<int:number>/<path:path>", files.history, name="file-revision"),
    path("restore/<int:number>/<path:path>", files.restore, name="file-restore"),
    path("archive/<path:path>", files.archive, name="file-archive"),
    path("protect/<path:path>", files.protect, name="file-protect"),
    path("new-file/", file_editor.place, name="file-place"),
    path("edit/<path:path>", file_editor.edit, name="file-edit"),
    path("rename/<path:path>", file_editor.rename, name="file-rename"),
    path("preview/", file_editor.preview, name="file-preview"),
    path("review/<path:path>", activity.judge_write, name="judge-write"),
    path("observations/", activity.observed, name="observations"),
    path("tokens/", tokens.listing, name="tokens"),
    path("tokens/<int:token_id>/revoke/", tokens.revoke, name="token-revoke"),
]

urlpatterns = [
    path("souls/<slug:slug>/", include(soul_patterns)),
    path("proposals/", queue.queue, name="proposals"),
    path("proposals/<int:proposal_id>/", proposals.detail, name="proposal"),
    path("proposals/selected/", bulk_reviews.detail, name="proposal-selection"),
    path("proposals/groups/<int:group_id>/", proposal_groups.detail, name="proposal-group"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:secret>/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    *drift.urlpatterns,
    *goals.urlpatterns,
    *moderation.urlpatterns,
    *recurring_observations.urlpatterns,
]
