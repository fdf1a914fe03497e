from typing import Any

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import PageQuery, Revision, Text
from api.rest.health import Hinted
from identity import limits
from identity.files import files, paths
from identity.models import SelfFile
from serving import health


class FileEntry(serializers.Serializer[SelfFile]):
    path = serializers.SerializerMethodField()
    revision = serializers.IntegerField()
    protected = serializers.BooleanField()
    unreviewed = serializers.BooleanField(help_text="The agent changed it, and no person has reviewed that.")

    def get_path(self, file: SelfFile) -> str:
        return paths.get_display_path(file.path, self.context["view"].soul.self_space)


class File(FileEntry):
    content = serializers.CharField()


class WrittenFile(Hinted, File):
    pass


class FileQuery(PageQuery):
    prefix = Text(
        default="", allow_blank=True, help_text="Only paths that start so, such as `self/journal/`."
    )


class FileWrite(serializers.Serializer[Any]):
    content = Text(limits.MAX_FILE_BYTES, allow_blank=True)
    base_revision = Revision(help_text="The revision that you read; null for a new file.")


class FileList(AgentView):
    serializer_class = FileEntry

    @extend_schema(operation_id="files_list", parameters=[FileQuery], responses=FileEntry(many=True))
    def get(self, request: Request) -> Response:
        """The soul's files and the shared layer."""
        prefix = paths.make_key(self.query(FileQuery)["prefix"])
        alternates = [
            path
            for path in paths.ALTERNATE_PATHS
            if paths.get_display_path(path, self.soul.self_space).startswith(prefix)
        ]
        matching = Q(key__startswith=prefix) & ~Q(key__in=paths.ALTERNATE_PATHS) | Q(key__in=alternates)
        return self.answer_page(files.list_in_use(self.actor, self.soul).filter(matching))


class FileDetail(AgentView):
    serializer_class = File

    def get(self, request: Request, path: str) -> Response:
        """One file."""
        return self.answer(files.read(self.actor, self.soul, path))

    @extend_schema(request=FileWrite, responses={200: WrittenFile, 201: WrittenFile})
    def put(self, request: Request, path: str) -> Response:
        """Write a file. 403 if it is protected, 409 if `base_revision` is stale."""
        body = self.body(FileWrite)
        before = health.read_current_text(self.actor, self.soul, path)
        file = files.write(self.actor, self.soul, path, **body)
        hints = health.list_file_hints(self.actor, self.soul, file.path, file.content, before)
        written = WrittenFile(file, context={"view": self, "hints": hints})
        return Response(written.data, 201 if body["base_revision"] is None else 200)
