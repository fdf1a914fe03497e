"""The parts of the OpenAPI document that every route shares: authentication, errors and parameters."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse, PolymorphicProxySerializer
from rest_framework import serializers

from api.rest import idempotency
from api.rest.formats import PATH_RULES
from memory.relationship import kinds
from serving.models import Receipt

FAILURES = {
    "4XX": "A refusal.",
    "503": "The database is away or busy. Send the same again after `Retry-After`.",
    "507": "The disk is full. Send the same again when there is room.",
}
MASKED = {
    "type": "object",
    "properties": {"masked": {"type": "integer", "description": "How many secrets were masked, if any."}},
}
# Schema constraints for path parameters, by name.
PATH_PARAMETER_RULES = {
    "id": {"minimum": 1},
    "turn_id": {"minimum": 1},
    "path": PATH_RULES,
    "kind": {"enum": list(kinds.ALL)},
}


class Problem(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField(help_text="Says what to do.")


class Error(serializers.Serializer[Any]):
    error = Problem()


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "api.rest.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def _add_rules(schema: Any, part: object, direction: Direction) -> Any:
    rules = getattr(part, "schema_rules", None)
    return schema | rules if rules and direction == "request" else schema


class Schema(AutoSchema):
    """A request's serializer or field may have `schema_rules`, to describe what a service will check."""

    def get_override_parameters(self) -> list[Any]:
        about = "A repeat with the same key and body gets the first answer, and does nothing again."
        text = {"type": "string", "pattern": r"\S", "maxLength": Receipt.KEY_CHARS}
        key = OpenApiParameter(idempotency.HEADER, text, OpenApiParameter.HEADER, description=about)
        return [key] if self.method == "POST" else []

    def _resolve_path_parameters(self, variables: Any) -> list[Any]:
        return [
            parameter | {"schema": parameter["schema"] | PATH_PARAMETER_RULES[parameter["name"]]}
            for parameter in super()._resolve_path_parameters(variables)
        ]

    def _map_serializer_field(self, field: Any, direction: Direction, bypass_extensions: bool = False) -> Any:
        return _add_rules(
            super()._map_serializer_field(field, direction, bypass_extensions), field, direction
        )

    def _map_basic_serializer(self, serializer: Any, direction: Direction) -> Any:
        return _add_rules(super()._map_basic_serializer(serializer, direction), serializer, direction)

    def _get_request_for_media_type(self, serializer: Any, direction: Direction = "request") -> Any:
        """Also mark a body as required when it has a choice of fields or of shapes."""
        schema, required = super()._get_request_for_media_type(serializer, direction)
        has_choice = hasattr(serializer, "schema_rules") or isinstance(serializer, PolymorphicProxySerializer)
        return schema, required or has_choice

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        failures = {
            code: self._get_response_for_code(
                OpenApiResponse(Error, meaning), code, ["application/json"], direction
            )
            for code, meaning in FAILURES.items()
        }
        responses = super()._get_response_bodies(direction)
        if self.method != "GET":
            for response in responses.values():
                if body := response.get("content", {}).get("application/json"):
                    body["schema"] = {"allOf": [body["schema"], MASKED]}
        return responses | failures
