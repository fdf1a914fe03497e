from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import Text
from memory.sessions import projects
from transfer import platforms, sync
from transfer.local_edits import Edit
from transfer.platforms.file_layout import Span, Target

MAX_REVISION = 2**31 - 1


class FileSpan(serializers.Serializer[Span]):
    path = Text()
    revision = serializers.IntegerField(min_value=1, max_value=MAX_REVISION)
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    quoted = serializers.BooleanField()
    framed = serializers.BooleanField()


class LocalEdit(serializers.Serializer[Any]):
    name = Text(max_length=1000)
    base = Text(
        allow_blank=True, allow_null=True, help_text="As last written; null for a file that was added."
    )
    text = Text(allow_blank=True)
    spans = FileSpan(many=True, default=list)
    notebook = serializers.BooleanField(
        default=False, help_text="The agent's own notes, to take memories from."
    )


class EarlierNames(serializers.Serializer[Any]):
    paths = serializers.ListField(child=Text(), max_length=10)
    folder = Text(allow_blank=True)
    session_keys = serializers.ListField(child=Text(), max_length=10_000)


class SyncRequest(serializers.Serializer[Any]):
    platform = serializers.ChoiceField(platforms.SLUGS)
    mode = serializers.ChoiceField(["project", "user"])
    base = Text(default="", allow_blank=True, max_length=1000, help_text="What pointers start with.")
    project = Text(default="", allow_blank=True)
    earlier = EarlierNames(required=False, help_text="Earlier names of the project.")
    others = serializers.DictField(
        child=Text(allow_blank=True), default=dict, help_text="Text that is not ours."
    )
    tracked = serializers.ListField(child=Text(), default=list, help_text="Files that git follows.")
    loaded = serializers.DictField(child=serializers.IntegerField(max_value=MAX_REVISION), default=dict)
    edits = LocalEdit(many=True, default=list)


class SyncedFile(serializers.Serializer[Any]):
    text = serializers.CharField()
    spans = FileSpan(many=True)


class EditOutcome(serializers.Serializer[Any]):
    name = serializers.CharField()
    stored = serializers.BooleanField()
    messages = serializers.ListField(child=serializers.CharField())


class Synced(serializers.Serializer[sync.SyncResult]):
    soul = serializers.CharField(source="soul.slug")
    files = serializers.DictField(child=SyncedFile())
    outcomes = EditOutcome(many=True)
    absorbed = serializers.ListField(child=serializers.CharField())
    repeated = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
    warnings = serializers.ListField(child=serializers.CharField())
    briefing = serializers.CharField(help_text="What a start hook says.")


class SyncView(AgentView):
    serializer_class = Synced

    @extend_schema(request=SyncRequest)
    def post(self, request: Request) -> Response:
        """Internal, for `soulkeep sync`: stores local edits, and returns a platform's files."""
        body = self.body(SyncRequest)
        platform = platforms.get(body["platform"])
        target = Target(
            platform, body["mode"], platform.folder, body["base"], body["others"], frozenset(body["tracked"])
        )
        edits = [
            Edit(**{**edit, "spans": [Span(**span) for span in edit["spans"]]}) for edit in body["edits"]
        ]
        projects.move_from_earlier_names(
            self.actor, self.soul, body["project"], projects.EarlierProjectNames(**body.get("earlier", {}))
        )
        return self.answer(sync.sync(self.actor, self.soul, target, edits, body["loaded"], body["project"]))
