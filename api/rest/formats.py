"""The REST API's JSON parser, Markdown renderer, serializer fields and pagination."""

from collections.abc import Mapping
from datetime import datetime
from typing import IO, Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import pagination, parsers, renderers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from identity.errors import NotFound
from identity.files import paths

MAX_INTEGER = 2**63 - 1
# The orders, both newest first, that a page keeps. Any other list is paged from its lowest id.
BY_ID, BY_DATE = ("-pk",), ("-created_at", "-pk")
# The OpenAPI schema's approximation of the rules for a file's path.
PATH_RULES = {"maxLength": paths.MAX_CHARS, "pattern": r"^([^/\\\x00-\x1f]+/)*[^/\\\x00-\x1f]+\.[mM][dD]$"}


class JSONParser(parsers.JSONParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply. Send a flat object.") from error


class MarkdownRenderer(renderers.BaseRenderer):
    media_type = "text/markdown"
    format = "markdown"

    def render(
        self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None
    ) -> bytes:
        return str(data.get("prompt", "")).encode() if isinstance(data, Mapping) else b""


@extend_schema_field({"type": "string", "pattern": "^[1-9][0-9]{0,17}$"})
class Id(serializers.IntegerField):
    """A row's number, which the API writes as a string."""

    default_error_messages = {"invalid": "This is not an id that the API gave."}

    def to_internal_value(self, data: Any) -> int:
        number = super().to_internal_value(data)
        if not 0 < number <= MAX_INTEGER:
            self.fail("invalid")
        return number

    def to_representation(self, value: int) -> Any:
        return str(value)


class Text(serializers.CharField):
    """Text that is kept byte for byte.

    `limit` is that of the service that stores it, which also refuses mere white space unless the text may be
    blank. It only goes into the schema, since the service's refusal says more.
    """

    def __init__(self, limit: int | None = None, **kwargs: Any) -> None:
        super().__init__(trim_whitespace=False, **kwargs)
        self.schema_rules: dict[str, Any] = {}
        if limit:
            self.schema_rules = {"maxLength": limit} | ({} if self.allow_blank else {"pattern": r"\S"})


class OptionalText(Text):
    """Left out, null and empty all mean that there is none."""

    def __init__(self, limit: int | None = None, **kwargs: Any) -> None:
        super().__init__(limit, default="", allow_blank=True, allow_null=True, **kwargs)

    def run_validation(self, data: Any = serializers.empty) -> str:
        return super().run_validation(data) or ""


class FilePath(Text):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.schema_rules = PATH_RULES


class Revision(serializers.IntegerField):
    """A number that no revision has is refused as stale, with the present one."""

    schema_rules = {"minimum": 1}

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(default=None, allow_null=True, **kwargs)


def require_any_of(*names: str) -> dict[str, Any]:
    return {"anyOf": [{"required": [name]} for name in names]}


class Moment(serializers.DateTimeField):
    """A time, or a date alone. Without an offset it is in the owner's time zone, as are all answers."""

    default_error_messages = {"invalid": "Give a date as 2027-03-01, or a time as 2027-03-01T09:30:00Z."}

    def enforce_timezone(self, value: datetime) -> datetime:
        # Years at the calendar's very ends overflow when they are moved to another zone.
        if not 1 < value.year < 9999:
            self.fail("invalid")
        return super().enforce_timezone(value)


@extend_schema_field({"type": "string", "pattern": "^[0-9]{2}:[0-9]{2}$"})
class ClockTime(serializers.TimeField):
    """Hours and minutes. OpenAPI's `time` would promise seconds and an offset."""

    format = "%H:%M"


class PageQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    after = Id(required=False, help_text="Set by `next`.")


def _filter_after(rows: QuerySet[Any], after: int) -> QuerySet[Any]:
    if rows.query.order_by != BY_DATE:
        return rows.filter(pk__lt=after) if rows.query.order_by == BY_ID else rows.filter(pk__gt=after)
    date = rows.filter(pk=after).values_list("created_at", flat=True).first()
    if date is None:
        raise NotFound(f"This list no longer has the id {after}. Start again without `after`.")
    return rows.filter(Q(created_at__lt=date) | Q(created_at=date, pk__lt=after))


class Pagination(pagination.BasePagination):
    """Pages by id, so that rows added in between are neither skipped nor repeated."""

    def paginate_queryset(self, queryset: QuerySet[Any], request: Request, view: Any = None) -> list[Any]:
        query = view.query(PageQuery)
        rows = queryset if queryset.query.order_by in (BY_ID, BY_DATE) else queryset.order_by("pk")
        if after := query.get("after"):
            rows = _filter_after(rows, after)
        found = list(rows[: query["limit"] + 1])
        page = found[: query["limit"]]
        more = len(found) > len(page)
        self.next = replace_query_param(request.build_absolute_uri(), "after", page[-1].pk) if more else None
        return page

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        next_page = {"type": "string", "format": "uri", "nullable": True}
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": next_page},
        }
