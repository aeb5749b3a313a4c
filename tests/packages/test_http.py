import gzip
import shutil
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pypi_registry import Registry

from sayso.core.errors import OfflineError, UnavailableError
from sayso.core.http import Http


def test_a_refusal_is_an_answer(registry):
    assert Http(5, False).get(registry.url + "example-absent/").status == 404
    assert [r.headers["User-Agent"][:6] for r in registry.requests] == ["sayso/"]


def test_offline_sends_nothing(registry):
    with pytest.raises(OfflineError):
        Http(5, True).get(registry.url)
    assert registry.requests == []


@pytest.mark.parametrize("status", [429, 500, 503])
def test_retries_are_few(registry, status):
    registry.fail(status, times=2)
    assert Http(5, False).get(registry.url).status == 200
    registry.fail(status)
    with pytest.raises(UnavailableError, match=str(status)):
        Http(5, False).get(registry.url)
    assert len(registry.requests) == 6


def test_retry_after_is_honoured(registry):
    registry.fail(lambda handler: handler.reply(429, headers={"Retry-After": "1"}), times=1)
    started = time.monotonic()
    assert Http(5, False).get(registry.url).status == 200
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_ends_the_attempt(registry, wait):
    registry.fail(lambda handler: handler.reply(429, headers={"Retry-After": wait}))
    with pytest.raises(UnavailableError, match="429"):
        Http(5, False).get(registry.url)
    assert len(registry.requests) == 1


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_dribbling_meets_a_deadline(registry, opening):
    def dribble(handler):
        handler.wfile.write(opening)
        while not registry.closing.wait(0.02):
            handler.wfile.write(b"x")

    registry.fail(dribble)
    with pytest.raises(UnavailableError, match="in time"):
        Http(0.3, False).get(registry.url)


@pytest.mark.parametrize(
    ("body", "headers", "message"),
    [
        (b"x" * 20_000, {}, "limit"),
        (gzip.compress(b"x" * 1_000_000), {"Content-Encoding": "gzip"}, "limit"),
        (b"cut", {"Content-Length": "50"}, "broke off"),
    ],
    ids=["large", "compressed", "cut short"],
)
def test_unusable_bodies(registry, body, headers, message):
    registry.fail(lambda handler: handler.reply(200, body, headers))
    with pytest.raises(UnavailableError, match=message):
        Http(5, False).get(registry.url, limit=10_000)


def test_credentials_stay_with_their_host(registry, tmp_path):
    http = Http(5, False)
    url = http.extract_credentials(registry.url.replace("//", "//me:s%40cret@"))
    with Registry(tmp_path) as other:
        registry.fail(lambda handler: handler.reply(302, headers={"Location": other.url}))
        assert http.get(url).url == other.url
    assert registry.requests[0].headers["Authorization"] == "Basic bWU6c0BjcmV0"
    assert "Authorization" not in other.requests[0].headers


def test_messages_hold_no_secret(tmp_path):
    with Registry(tmp_path) as closed:
        url = closed.url.replace("//", "//me:secret@") + "?token=secret"
    with pytest.raises(UnavailableError, match="could not be reached") as caught:
        Http(5, False).get(url)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("target", ["/simple/", "file:///example"])
def test_redirects_that_lead_nowhere(registry, target):
    registry.fail(lambda handler: handler.reply(302, headers={"Location": target}))
    with pytest.raises(UnavailableError):
        Http(5, False).get(registry.url)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_certificates_are_verified(registry, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=example"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}/"
        http = Http(5, False)
        with pytest.raises(UnavailableError, match="certificate"):
            http.get(url)
        http.trust(str(certificate))
        assert http.get(url).status == 204
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert Http(5, False).get(url).status == 204
        server.shutdown()
