"""Receive a large upload into the data folder. The system's temporary folder is often small, or in memory."""

import tempfile
from typing import Any

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, StopUpload, TemporaryFileUploadHandler

from transfer.importers import storage


class SpooledUpload(TemporaryUploadedFile):
    def __init__(self, name: str | None, content_type: str | None) -> None:
        file = tempfile.NamedTemporaryFile(suffix=".part", dir=storage.create_folder())  # noqa: SIM115
        UploadedFile.__init__(self, file, name, content_type, 0)


class DataFolderUploadHandler(TemporaryFileUploadHandler):
    def new_file(self, *args: Any, **kwargs: Any) -> None:
        # The CSRF check reads the body before anything asks who sent it.
        if not (self.request and self.request.user.is_authenticated):
            raise StopUpload(connection_reset=True)
        FileUploadHandler.new_file(self, *args, **kwargs)
        self.file = SpooledUpload(self.file_name, self.content_type)
