"""Which headers cross the proxy, and what they say about a body."""

import zlib
from collections.abc import Iterable
from urllib.parse import parse_qs

from sayso.core.errors import UnavailableError
from sayso.core.limits import MEGABYTE
from sayso.server.access import COOKIE

Pairs = list[tuple[bytes, bytes]]

MAX_BODY_BYTES = 64 * MEGABYTE
TOO_LONG = f"the body is over the limit of {MAX_BODY_BYTES // MEGABYTE} MB"
UNKNOWN_ENCODING = "the body is compressed in a way that sayso cannot read"
REDIRECTED = "the upstream redirects past the proxy; give --upstream its final address"

_HOP_BY_HOP = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer "
    b"transfer-encoding upgrade".split()
)
_READABLE = (b"gzip", b"deflate", b"identity")
_KEY_HEADERS = (b"authorization", b"x-api-key", b"api-key", b"x-goog-api-key", b"x-sayso-token")
_MIN_KEY_LENGTH = 16
"""Local servers are given words such as `ollama` for a key, which answers may well use."""


def for_upstream(headers: Pairs) -> list[tuple[str, str]]:
    passed = []
    for name, value in _end_to_end(headers):
        if name == b"accept-encoding":  # Only those that can be read for the check.
            offered = (each.strip() for each in value.split(b","))
            value = b", ".join(e for e in offered if e.lower().startswith(_READABLE)) or b"identity"
        elif name == b"cookie":
            cookies = (each.strip() for each in value.split(b";"))
            value = b"; ".join(each for each in cookies if not each.startswith(COOKIE.encode()))
        is_ours = name in (b"host", b"content-length", b"expect") or name.startswith(b"x-sayso-")
        if value and not is_ours:
            passed.append((name.decode("latin-1"), value.decode(errors="replace")))
    return passed


def for_client(headers: Iterable[tuple[bytes, bytes]]) -> Pairs:
    # An upstream's page must not act as the dashboard, whose origin it shares here.
    return [*_end_to_end(headers), (b"content-security-policy", b"sandbox")]


def keys_in(headers: Pairs, query: str) -> set[str]:
    """Return the API keys that the caller sent, so that they can be masked."""
    values = [value.decode("latin-1") for name, value in headers if name in _KEY_HEADERS]
    values += parse_qs(query).get("key", [])
    return {word for value in values for word in value.split() if len(word) >= _MIN_KEY_LENGTH}


def decompress(body: bytes, encoding: str) -> bytes:
    if (encoding := encoding.strip().lower()) in ("", "identity"):
        return body
    if encoding not in ("gzip", "x-gzip", "deflate"):
        raise UnavailableError(UNKNOWN_ENCODING)
    for window in (32 + zlib.MAX_WBITS, -zlib.MAX_WBITS):  # Some servers leave the wrapper out.
        try:
            whole = zlib.decompressobj(window).decompress(body, MAX_BODY_BYTES + 1)
        except zlib.error:
            continue
        if len(whole) > MAX_BODY_BYTES:
            raise UnavailableError(TOO_LONG)
        return whole
    raise UnavailableError("the compressed body is damaged")


def _end_to_end(headers: Iterable[tuple[bytes, bytes]]) -> Pairs:
    lowered = [(name.lower(), value) for name, value in headers]
    listed = (value.lower().split(b",") for name, value in lowered if name == b"connection")
    dropped = _HOP_BY_HOP | {name.strip() for names in listed for name in names}
    return [(name, value) for name, value in lowered if name not in dropped]
