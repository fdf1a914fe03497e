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

    # Insert the route first, so that URL resolution adds no time to the bare view.
    urls.urlpatterns.insert(0, path(ROUTE, Bare.as_view()))


if __name__ == "__main__":
    database.load_django()
    add_route()
    main()
