"""A real Redis over TLS, on loopback, with a certificate for `localhost` alone."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.servers import eventually

CONNECT = """
import json, django
django.setup()
from django.core.cache import caches
from soulkeep.checks import services

def outcome(connect):
    try:
        connect()
    except Exception as error:
        return "unverified" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
    return "connected"

print(json.dumps([outcome(services.broker), outcome(lambda: caches["pulse"].set("key", 1))]))
"""


def write_certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )


@pytest.fixture(scope="module")
def redis_over_tls(tmp_path_factory):
    programs = f"{os.getenv('SERVICES_PREFIX', '/opt/soulkeep-services')}/bin"
    program = shutil.which("redis-server", path=programs) or shutil.which("redis-server")
    if not program:
        pytest.skip("needs redis-server on PATH")
    folder = tmp_path_factory.mktemp("redis")
    write_certificate(folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --logfile log"
    options += " --tls-cert-file cert.pem --tls-key-file key.pem"
    log = folder / "log"
    log.touch()
    with subprocess.Popen([program, *options.split(), "--save", ""], cwd=folder) as server:
        try:
            eventually(lambda: "Ready to accept" in log.read_text() or server.poll() is not None)
            assert server.poll() is None, log.read_text()
            yield {"port": port, "ca": folder / "cert.pem", "process": server}
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("localhost:{port}/0", "unverified"),
        ("localhost:{port}/0?ssl_ca_certs={ca}", "connected"),
        ("127.0.0.1:{port}/0?ssl_ca_certs={ca}", "unverified"),
        ("localhost:{port}/0?ssl_cert_reqs=CERT_REQUIRED&ssl_ca_certs={ca}", "connected"),
        ("localhost:{port}/0?ssl_cert_reqs=none", "connected"),
    ],
)
def test_the_broker_and_the_cache_verify_the_certificate_and_its_name(
    address, expected, redis_over_tls, installation
):
    url = f"rediss://{address}".format(**redis_over_tls)
    env = installation.env | {"CELERY_BROKER_URL": url, "DJANGO_SETTINGS_MODULE": "soulkeep.settings"}
    result = subprocess.run([sys.executable, "-c", CONNECT], env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout) == [expected, expected]


def test_a_misspelled_option_does_not_switch_verification_off(installation, redis_over_tls):
    url = "rediss://localhost:{port}/0?ssl_cert_reqs=Required".format(**redis_over_tls)
    installation.env["CELERY_BROKER_URL"] = url
    assert "must be required, optional or none" in installation.run("token", "list", "juno").stderr


def test_a_server_and_its_worker_run_on_a_verified_redis(installation, redis_over_tls):
    installation.serve(
        CELERY_BROKER_URL="rediss://localhost:{port}/1?ssl_ca_certs={ca}".format(**redis_over_tls)
    )
    eventually(lambda: requests.get(f"{installation.url}/readyz", timeout=60).json()["worker"] == "ok")


def test_requests_succeed_while_redis_hangs_and_use_it_again_afterwards(installation, redis_over_tls):
    token = installation.init()["token"]
    url = "rediss://localhost:{port}/2?ssl_ca_certs={ca}".format(**redis_over_tls)
    installation.serve("--no-worker", CELERY_BROKER_URL=url)

    def get_broker_status():
        return requests.get(f"{installation.url}/readyz", timeout=60).json()["broker"]

    def remember(text):
        return installation.api(token, "POST", "memories", json={"text": text}).status_code

    assert remember("The tea is on the top shelf.") == 201
    redis_over_tls["process"].send_signal(signal.SIGSTOP)
    try:
        assert installation.api(token, "GET", "bootstrap").status_code == 200
        # The first write finds an open connection, and the second has to make one.
        assert [remember("The bees swarmed in May."), remember("The gate is painted green.")] == [201, 201]
        assert get_broker_status() == "down"
    finally:
        redis_over_tls["process"].send_signal(signal.SIGCONT)
    eventually(lambda: get_broker_status() == "ok")
