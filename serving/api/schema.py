"""What the OpenAPI document says of every route."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse
from rest_framework import serializers

from serving.api import idempotency

FAILURES = {
    "4XX": "A refusal.",
    "503": "The database is away or busy. Send the same again after `Retry-After`.",
    "507": "The disk is full. Send the same again when there is room.",
}


class Problem(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField(help_text="Says what to do.")


class Error(serializers.Serializer[Any]):
    error = Problem()


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "serving.api.access.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        about = "A repeat with the same key and body gets the first answer, and does nothing again."
        key = OpenApiParameter(idempotency.HEADER, str, OpenApiParameter.HEADER, description=about)
        return [key] if self.method == "POST" else []

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        failures = {
            code: self._get_response_for_code(
                OpenApiResponse(Error, meaning), code, ["application/json"], direction
            )
            for code, meaning in FAILURES.items()
        }
        return super()._get_response_bodies(direction) | failures
