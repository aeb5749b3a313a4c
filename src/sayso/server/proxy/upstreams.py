"""The providers that the operator named. A request cannot reach any other address."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

from msgspec import Struct
from yarl import URL

from sayso.core.errors import InputError
from sayso.server.access import is_loopback

_VERSION = re.compile(r"/v\d\w*$")


class Upstream(Struct, frozen=True):
    name: str
    url: str
    through: str | None
    """The network's own proxy, from the usual variables."""

    def address_of(self, path: str, query: str) -> URL:
        """Return the upstream URL for the client's raw `path` and `query`."""
        if ".." in re.split(r"[/\\;]", unquote(path)):
            raise InputError("a path cannot lead out of its upstream")
        # Some SDKs expect the version in their base address, and others add it themselves.
        version = _VERSION.search(urlsplit(self.url).path)
        if version and f"{path}/".startswith(f"{version[0]}/"):
            path = path.removeprefix(version[0])
        return URL(f"{self.url}{path}" + (f"?{query}" if query else ""), encoded=True)


def read_upstreams(given: Sequence[str]) -> dict[str, Upstream]:
    upstreams: dict[str, Upstream] = {}
    for each in given:
        name, _, address = each.partition("=")
        if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII) or not address:
            raise InputError("--upstream takes NAME=URL, as in openai=https://api.openai.com/v1")
        if name in upstreams:
            raise InputError(f"the upstream `{name}` is given twice")
        upstreams[name] = _upstream(name, address)
    return upstreams


def _upstream(name: str, address: str) -> Upstream:
    try:
        parts = urlsplit(address)
        url = str(URL(address)).rstrip("/")
    except ValueError:
        raise InputError(f"the upstream `{name}` is not at a usable address") from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise InputError(f"the address of `{name}` must start with http:// or https://")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"the address of `{name}` takes no login or query; clients send the keys")
    is_direct = is_loopback(parts.hostname) or proxy_bypass(parts.hostname)
    return Upstream(name, url, None if is_direct else getproxies().get(parts.scheme))
