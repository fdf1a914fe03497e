from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.base import AgentView
from api.rest.formats import MarkdownRenderer, OptionalText
from identity.accounts import tokens
from serving.bootstrap import bootstrap


class BootstrapQuery(serializers.Serializer[Any]):
    mode = serializers.ChoiceField(
        [mode.value for mode in bootstrap.Mode],
        default="full",
        error_messages={"invalid_choice": "Choose full or catalog."},
    )
    project = OptionalText(help_text="Whose handoff to show. Left out: the latest.")


class Overlay(BootstrapQuery):
    project_instructions = OptionalText()


class Section(serializers.Serializer[Any]):
    path = serializers.CharField()
    load = serializers.ChoiceField(["whole", "pointer"])
    chars = serializers.IntegerField(help_text="These add up to the length of the prompt.")


class Bootstrap(serializers.Serializer[Any]):
    prompt = serializers.CharField()
    sections = Section(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


RENDERERS: list[type[BaseRenderer]] = [JSONRenderer, MarkdownRenderer]
RESPONSES = {(200, "application/json"): Bootstrap, (200, "text/markdown"): str}


class BootstrapView(AgentView):
    renderer_classes = RENDERERS
    serializer_class = Bootstrap

    def get_renderers(self) -> list[BaseRenderer]:
        """Sort the renderers by preference, since DRF ignores `Accept`'s weights."""
        renderers = super().get_renderers()
        if not self.request:
            return renderers
        preferred = self.request.get_preferred_type([each.media_type for each in renderers])
        return sorted(renderers, key=lambda renderer: renderer.media_type != preferred)

    @extend_schema(
        parameters=[BootstrapQuery], responses={**RESPONSES, 304: OpenApiResponse(description="No change.")}
    )
    def get(self, request: Request) -> HttpResponseBase:
        """The prompt to load at the start. `Accept: text/markdown` gives the prompt alone."""
        built = self._build(**self.query(BootstrapQuery))
        etag = f'"{built.digest}-{request.accepted_renderer.format}"'
        not_modified = get_conditional_response(request, etag=etag)
        response = not_modified or self._render_cached(built, request.accepted_renderer)
        response["ETag"] = etag
        return response

    @extend_schema(request=Overlay, responses=RESPONSES)
    def post(self, request: Request) -> Response:
        """The same, with the caller's project instructions as the last section. They are not stored."""
        return self.answer(self._build(**self.body(Overlay)))

    def _render_cached(self, built: bootstrap.Bootstrap, renderer: BaseRenderer) -> HttpResponse:
        content_type = renderer.media_type + (f"; charset={renderer.charset}" if renderer.charset else "")
        if content_type not in built.encoded:
            built.encoded[content_type] = renderer.render(self.get_serializer(built).data)
        return HttpResponse(built.encoded[content_type], content_type=content_type)

    def _build(self, mode: str, project: str, project_instructions: str = "") -> bootstrap.Bootstrap:
        tokens.record_fetch(self.actor)
        return bootstrap.build(
            self.actor, self.soul, bootstrap.Mode(mode), project_instructions, project=project
        )
