"""Whether an index that the checked text names is the public one. None is ever contacted."""

from typing import get_args

from sayso.packages.pypi import vendors
from sayso.packages.pypi.addresses import public_address
from .requirement import Provenance

_OPENNESS: tuple[Provenance, ...] = get_args(Provenance)
INDEX_OPTIONS: dict[str, Provenance] = {
    **dict.fromkeys(("-i", "--index-url", "--default-index", "--no-index"), "private index"),
    **dict.fromkeys(("--extra-index-url", "--index", "-f", "--find-links"), "extra index"),
}


def stricter(first: Provenance, second: Provenance) -> Provenance:
    return max(first, second, key=_OPENNESS.index)


def unless_public(address: str, otherwise: Provenance) -> Provenance:
    if address and _host(address) == _host(public_address()):
        return "index"
    return "vendor index" if vendors.is_vendor_index(address) else otherwise


def _host(address: str) -> str:
    host = address.strip("'\"").rpartition("://")[2].partition("/")[0].rpartition("@")[2].lower()
    # The public index began as a subdomain of the language's site, which still redirects.
    return host.replace(".python.", ".").removeprefix("www.")
