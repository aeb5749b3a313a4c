"""The smallest project that depends on one package, so that a name can be checked by itself."""

import json
import re
from typing import Literal

from sayso.core.case import Case
from sayso.core.errors import InputError

Registry = Literal["pypi", "npm", "crates", "rubygems", "maven", "go"]

_WORD = r"[A-Za-z0-9_](?:[\w.-]*[A-Za-z0-9_])?"
_NAMES: dict[Registry, tuple[str, str]] = {
    "pypi": (rf"{_WORD}(?:\[[\w,.-]+\])?", "requests"),
    "npm": (rf"(?:@{_WORD}/)?{_WORD}", "@scope/name"),
    "crates": (r"[A-Za-z][\w-]*", "serde"),
    "rubygems": (_WORD, "rails"),
    "maven": (rf"{_WORD}:{_WORD}", "group:artifact"),
    "go": (r"[a-z0-9-]+(?:\.[a-z0-9-]+)+(?:/\w[\w.~-]*)*", "golang.org/x/text"),
}
_VERSION = r"v?\d[\w.+!-]*"
_MAX_LENGTH = 214


def package_case(name: str, version: str | None, registry: Registry) -> Case:
    """Return a case for one package. The name and the version cannot be a path or an address."""
    pattern, example = _NAMES[registry]
    if len(name) > _MAX_LENGTH or not re.fullmatch(pattern, name, re.ASCII):
        raise InputError(f"`{name[:80]}` is not a package name on {registry}, such as {example}")
    if version and (len(version) > _MAX_LENGTH or not re.fullmatch(_VERSION, version, re.ASCII)):
        raise InputError(f"`{version[:80]}` is not one exact version, such as 1.2.0")
    return Case(files=_files(name, (version or "").removeprefix("v"), registry))


def _files(name: str, version: str, registry: Registry) -> dict[str, str]:
    def pinned(joiner: str) -> str:
        return f"{name}{joiner}{version}" if version else name

    if registry == "pypi":
        return {"requirements.txt": pinned("==")}
    if registry == "npm":
        return {"package.json": json.dumps({"dependencies": {name: version or "*"}})}
    if registry == "maven":
        return {"build.gradle": f'dependencies {{\n  implementation "{pinned(":")}"\n}}'}
    commands = {
        "crates": f"cargo add {pinned('@=')}",
        "rubygems": f"gem install {pinned(' -v ')}",
        "go": f"go get {pinned('@v')}",
    }
    return {"install.sh": commands[registry]}
