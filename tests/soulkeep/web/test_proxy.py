"""A server under the settings that the manual gives. The proxy is whoever calls from 127.0.0.2."""

import json
import re
import secrets
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from django.conf import settings

from tests.servers import eventually

PROXY, OTHER = "127.0.0.2", "127.0.0.1"
PUBLIC = "soulkeep.example.org"


def documented():
    section = (settings.ASSETS / "docs/reference/deployment.md").read_text().split("## Behind a TLS proxy")[1]
    return dict(re.findall(r"^(\w+)=(\S+)", section.split("```")[1], re.MULTILINE))


@pytest.fixture(scope="module")
def proxied(module_installation):
    module_installation.env |= documented() | {
        "SOULKEEP_TRUSTED_PROXIES": PROXY,
        "SOULKEEP_LOG_FORMAT": "json",
    }
    return module_installation.serve("--no-worker", SOULKEEP_METRICS_TOKEN="scraper")


def call(server, source, path, body=None, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc, source_address=(source, 0))
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("POST" if body else "GET", path, body, headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    return response


def forwarded(server, source, path, client="192.0.2.1", **more):
    return call(server, source, path, Host=PUBLIC, X_Forwarded_Proto="https", X_Forwarded_For=client, **more)


def test_the_deployment_check_is_clean(proxied):
    command = [sys.executable, settings.ASSETS / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    result = subprocess.run(command, env=proxied.env, capture_output=True, text=True)
    assert result.stdout + result.stderr == "System check identified no issues (1 silenced).\n"
    assert settings.SILENCED_SYSTEM_CHECKS == ["oauth2_provider.W008"]


def test_only_a_trusted_proxy_can_say_that_a_request_was_secure(proxied):
    page = forwarded(proxied, PROXY, "/sign-in/")
    assert page.status == 200 and "Secure" in page.headers["Set-Cookie"]
    assert page.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    plain = forwarded(proxied, OTHER, "/sign-in/")
    assert (plain.status, plain.headers["Location"]) == (301, f"https://{PUBLIC}/sign-in/")


def test_probes_and_the_api_answer_plain_http(proxied):
    paths = ("/healthz", "/readyz", "/metrics", "/api/v1/status", "/mcp")
    assert [call(proxied, OTHER, path).status for path in paths] == [200, 200, 401, 401, 401]


def test_wrong_passwords_lock_out_one_client_and_not_all_behind_the_proxy(proxied):
    csrf = secrets.token_hex(16)

    def guess(client):
        form = urlencode({"username": "olive", "password": "wrong", "csrfmiddlewaretoken": csrf})
        headers = {"Cookie": f"soulkeep_csrf={csrf}", "Content_Type": "application/x-www-form-urlencoded"}
        return forwarded(
            proxied, PROXY, "/sign-in/", client, body=form, Origin=f"https://{PUBLIC}", **headers
        )

    # What the client itself put into the header stands to the left of what the proxy added.
    assert [guess(f"198.51.100.{number}, 192.0.2.7").status for number in range(5)][-1] == 429
    assert guess("192.0.2.8").status != 429


def test_logs_and_metrics_name_routes_and_nothing_private(proxied):
    link = urlsplit((proxied.home / "first-admin-link").read_text().strip()).path
    assert forwarded(proxied, PROXY, link, "192.0.2.9").status == 200
    forwarded(proxied, OTHER, "/api/v1/files/quetzal.md?q=quetzal", Authorization="Bearer soul_quetzal")
    forwarded(proxied, PROXY, "/quetzal")
    call(proxied, OTHER, "/mcp", "quetzal")
    # A line is written after its answer, and so not always in the order of the requests.
    for message in ("GET /welcome/", "GET /api/v1/files/", "GET other 404", "POST /mcp"):
        eventually(lambda start=message: start in proxied.output)

    lines = [json.loads(line) for line in proxied.output.splitlines()]
    assert {(line["route"], line["status"], line["client"]) for line in lines if "route" in line} >= {
        ("/welcome/<slug:secret>/", 200, "192.0.2.9"),
        ("/api/v1/files/<anypath:path>", 401, OTHER),
        ("other", 404, "192.0.2.1"),
        ("/mcp", 401, OTHER),
    }
    metrics = call(proxied, OTHER, "/metrics", Authorization="Bearer scraper").text
    assert (
        'soulkeep_requests_total{method="GET",route="/api/v1/files/<anypath:path>",status="401"} 1' in metrics
    )
    assert 'soulkeep_request_seconds_count{method="POST",route="/mcp"} 1' in metrics
    assert not re.search(f"quetzal|scraper|{link.split('/')[2]}", proxied.output + metrics)


@pytest.mark.parametrize(
    ("given", "believed"),
    [
        ({}, "[] False"),
        ({"SOULKEEP_PUBLIC_URL": f"https://{PUBLIC}"}, "['127.0.0.1', '::1'] False"),
        ({"SOULKEEP_ALLOWED_HOSTS": PUBLIC, "FORWARDED_ALLOW_IPS": "*"}, "['127.0.0.1', '::1'] False"),
    ],
)
@pytest.mark.slow
def test_unnamed_proxies_are_believed_only_on_loopback_and_with_a_public_address(proxied, given, believed):
    env = {name: value for name, value in proxied.env.items() if name not in documented()} | given
    program = (
        "from django.conf import settings as s; print(s.SOULKEEP_TRUSTED_PROXIES, s.SECURE_SSL_REDIRECT)"
    )
    env["DJANGO_SETTINGS_MODULE"] = "soulkeep.settings"
    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True).strip() == believed


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
def test_oauth_discovery_names_the_public_address_as_it_was_typed(proxied, path):
    site = f"https://{PUBLIC}"
    refused = forwarded(proxied, PROXY, path, body="{}")
    assert (refused.status, json.loads(refused.text)["error"]["code"]) == (401, "unauthenticated")
    named = re.search(rf'resource_metadata="{site}(/[^"]*)"', refused.headers["WWW-Authenticate"])[1]
    resource = json.loads(forwarded(proxied, PROXY, named).text)
    assert (resource["resource"], resource["authorization_servers"]) == (site + path, [site])
    server = json.loads(forwarded(proxied, PROXY, "/.well-known/oauth-authorization-server").text)
    assert (server["issuer"], server["token_endpoint"]) == (site, f"{site}/api/oauth/token")
