"""What a project's virtual environment holds, read from its metadata and never by running it."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from posixpath import dirname

from sayso.core import limits
from sayso.core.case import Installed

_VERSION = re.compile(r"^version(?:_info)? *= *(\d+\.\d+)", re.MULTILINE)
_MODULE_ROW = re.compile(r"\n(\w+)(?:/[^\n,]*|\.[^\n,/]*)?\.(?:pyi?|so|pyd),")


def find_environment(root: Path, files: Iterable[str]) -> Path | None:
    """The one that is nearest above the files. Where theirs differ, only the root's will do."""

    @cache
    def nearest(folder: str) -> Path | None:
        # A link named `.venv` could lead anywhere.
        own = [root / folder / name for name in (".venv", "venv")]
        here = (each for each in own if not each.is_symlink() and _read(each / "pyvenv.cfg"))
        return next(here, None) or (nearest(dirname(folder)) if folder else None)

    found = {nearest(dirname(file)) for file in files} - {None}
    if found or nearest(""):
        return found.pop() if len(found) == 1 else nearest("")
    active = os.environ.get("VIRTUAL_ENV")
    return Path(active).resolve() if active and _read(Path(active, "pyvenv.cfg")) else None


def version_of(environment: Path) -> str | None:
    found = _VERSION.search(_read(environment / "pyvenv.cfg"))
    return found[1] if found else None


def installed_in(environment: Path) -> list[Installed]:
    folders = [*environment.glob("lib/*/site-packages"), environment / "Lib" / "site-packages"]
    return [
        _describe(metadata)
        for folder in folders
        if folder.resolve().is_relative_to(environment)
        for metadata in sorted(folder.glob("*-*.dist-info"))
        if not metadata.is_symlink()
    ]


def _describe(metadata: Path) -> Installed:
    name, _, version = metadata.stem.rpartition("-")
    listed = _read(metadata / "top_level.txt").split()
    listed = listed or _MODULE_ROW.findall("\n" + _read(metadata / "RECORD"))
    modules = sorted({each.partition("/")[0] for each in listed if not each.startswith("__")})
    # conda builds its packages from folders, and leaves that address behind.
    is_direct = bool(_read(metadata / "direct_url.json"))
    private = is_direct and "conda" not in _read(metadata / "INSTALLER")
    return Installed(name=name.replace("_", "-"), version=version, modules=modules, private=private)


def _read(path: Path) -> str:
    try:
        if path.is_symlink() or not path.is_file():
            return ""
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(limits.TEXT_BYTES)
    except OSError:
        return ""
