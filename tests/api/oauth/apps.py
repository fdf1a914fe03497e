"""An app that signs in with OAuth, through Django's test client."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client, RequestFactory

from api.oauth import grants
from identity.errors import Unauthenticated

CALLBACK = "https://app.example.org/callback"
RESOURCE = "http://testserver/mcp"
VERIFIER = "a-verifier-" * 5
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def register(address="127.0.0.1", **metadata):
    body = {"client_name": "Notes", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    client = Client(enforce_csrf_checks=True, REMOTE_ADDR=address)
    return client.post("/api/oauth/register", body | metadata, "application/json")


def read_query(url):
    return dict(parse_qsl(urlsplit(url).query))


def present(access_token, **request):
    """Return the token that `/mcp` would act as, or None."""
    headers = {"Authorization": f"Bearer {access_token}"}
    try:
        return grants.authenticate(RequestFactory().post("/mcp", headers=headers, **request))
    except Unauthenticated:
        return None


def get_error(response):
    assert response.status_code in (400, 401)
    return response.json()["error"]


class App:
    def __init__(self, browser, client_id=None, callback=CALLBACK):
        self.browser, self.callback = browser, callback
        self.client_id = client_id or register().json()["client_id"]

    def build_url(self, **changes):
        asked = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.callback,
            "state": "a state&=",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": RESOURCE,
        } | changes
        return "/oauth/authorize?" + urlencode({k: v for k, v in asked.items() if v is not None}, doseq=True)

    def ask(self, **changes):
        return self.browser.get(self.build_url(**changes))

    def allow(self, soul="juno", access="read-write", **changes):
        return self.browser.post(self.build_url(**changes), {"soul": soul, "access": access})

    def get_code(self, **choices):
        return read_query(self.allow(**choices)["Location"])["code"]

    def post(self, route, **form):
        body = urlencode({k: v for k, v in ({"client_id": self.client_id} | form).items() if v is not None})
        client = Client(enforce_csrf_checks=True)
        return client.post(f"/api/oauth/{route}", body, "application/x-www-form-urlencoded")

    def exchange(self, code, **changes):
        form = {"code": code, "redirect_uri": self.callback, "code_verifier": VERIFIER, "resource": RESOURCE}
        return self.post("token", **{"grant_type": "authorization_code"} | form | changes)

    def connect(self, **choices):
        response = self.exchange(self.get_code(**choices))
        assert response.status_code == 200, response.text
        return response.json()

    def refresh(self, issued, **changes):
        return self.post(
            "token", grant_type="refresh_token", refresh_token=issued["refresh_token"], **changes
        )
