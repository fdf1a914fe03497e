"""The `soulkeep` command, with one more route: a DRF view that checks the token and does nothing else."""

from soulkeep.cli import database, main

ROUTE = "api/v1/bare"


def add_route() -> None:
    from django.urls import path
    from rest_framework.request import Request
    from rest_framework.response import Response
    from rest_framework.views import APIView

    from soulkeep import urls

    class Bare(APIView):
        def get(self, request: Request) -> Response:
            return Response({})

    # First, so that no part of the time to find a route counts against it.
    urls.urlpatterns.insert(0, path(ROUTE, Bare.as_view()))


if __name__ == "__main__":
    database.load_django()
    add_route()
    main()
