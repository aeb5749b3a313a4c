"""TypeScript's native compiler, from its package for this platform. It runs without Node."""

import platform
import sys
from pathlib import Path

from sayso.core.errors import OfflineError, UnavailableError
from sayso.packages.npm.client import Npm
from sayso.packages.npm.registry import Tarball
from sayso.packages.npm.tarball import unpack

# Exact: the compiler's interface and its numbering of syntax change between releases.
VERSION = "7.1.2"

# It is the one download that is run, so its hash is pinned here.
_SHA512 = {
    "darwin-arm64": "ROVgh8dtipoZEPF/9iT0KXjmSYYqEvJkE0lZ04hCOXuJ"
    "M7aaZk/cqorkjTTxTg5flNNmgTkinIMKLso7xsqQAA==",
    "darwin-x64": "M6lYqP/RRk/R7qhC1/1w529Ta9j+xPmPC07VVqJffPRD"
    "cSeV6gapFu3z6kpjv8pt5D3ukjjonG7OZ+6laa4A9Q==",
    "linux-arm64": "zq0kYEeJC23DfgGqh8muxOJEAhNxbWpsHpjz1iSex7sO"
    "7mX5tGZsLPmIGQO7IkJPQYNLxSQRX4FHpvH094uT1w==",
    "linux-x64": "LSv/JtN5OWFCbptROBUlqgGaYF1f7oF8jDCvrZiGIUQJ"
    "ZZEfCWI6QPVzV3L/o8at0PavPSzrjVhfUPdpJvg0cg==",
    "win32-arm64": "rX04yghyJ/j+MHeTZ4tF+UEGxJd5ou3vN8/MhEP1HyiG"
    "wxDx+di6AWv7jfQppBW5L31d9eIraIgkI64SDwYiFA==",
    "win32-x64": "SNVdGaIOq1Ju3DwgbFp6ZgO3mLjR2Glav8VZkTVcfl3y"
    "rVVnU5XXKHLHzSNuuQzh/eB72A/+ekqeJ3vr8ofvgQ==",
}
_PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}


def fetch_compiler(npm: Npm) -> Path:
    """Return the path of `tsc`, downloaded if need be. Its `lib.d.ts` files are beside it."""
    machine = platform.machine().lower()
    target = f"{sys.platform}-{_PROCESSORS.get(machine, machine)}"
    if target not in _SHA512:
        # Like being offline, this is no outage: trying again will not help.
        raise OfflineError(f"sayso knows no TypeScript compiler for {target}")
    name = f"@typescript/typescript-{target}"
    program = "lib/tsc.exe" if sys.platform == "win32" else "lib/tsc"

    def fill(folder: Path) -> None:
        url = npm.tarball(name, VERSION).url
        tarball = Tarball(url, f"sha512-{_SHA512[target]}")
        if program not in unpack(npm.http, f"{name} {VERSION}", tarball, folder):
            raise UnavailableError(f"{name} {VERSION} holds no compiler")
        (folder / program).chmod(0o755)

    return npm.cache.folder("compilers", f"typescript-{VERSION}-{target}", fill) / program
