"""Lays a source archive out as the wheel that it would build. None of its code is run."""

import lzma
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from sayso.packages import limits
from sayso.packages.pypi import names
from sayso.packages.pypi.layout import NON_PACKAGE_FOLDERS
from sayso.packages.pypi.listing import PLACEHOLDER

_BUILD_FILES = ("setup.py", "setup.cfg", "pyproject.toml")
_KEPT = (".py", ".pyi", ".pyx", "py.typed", "PKG-INFO", "top_level.txt", "requires.txt")
_TOOLING = {"conftest", "distribute_setup", "ez_setup", "noxfile", "setup", "tasks", "versioneer"}
_SOURCE_FOLDER = re.compile(
    r"""package[_-]dir\W+?(?:["']{2}\s*[:=]|=)\s*["']?([\w./-]+)"""
    r"""|\b(?:where|from|python-source)\s*=\s*\[?\s*["']?([\w./-]+)"""
)
_RENAMED_FOLDER = re.compile(r"""["']([\w.]+)["']\s*:\s*["']([\w./-]+)["']""")
_EXTENSION = re.compile(r"""Extension\(\s*(?:name\s*=\s*)?["']([\w.]+)["']""")

_Entry = tuple[str, int, Callable[[], bytes] | None]
"""A path, its size, and how to read it; a link is never read."""


def repack(name: str, filename: str, sdist: Path, wheel: Path) -> None:
    try:
        with tempfile.TemporaryFile(dir=wheel.parent) as spool:
            # The layout is known only at the end, and a tar file is read only forwards.
            with zipfile.ZipFile(spool, "w") as kept:
                _copy_sources(filename, sdist, kept)
            with zipfile.ZipFile(spool) as kept, zipfile.ZipFile(wheel, "w") as built:
                _arrange(name, kept, built)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError) as error:
        raise limits.refused(filename, "it is damaged") from error
    except RuntimeError as error:
        raise limits.refused(filename, "it is encrypted or packed in an unknown way") from error


def _entries(sdist: Path) -> Iterator[_Entry]:
    with sdist.open("rb") as stream:
        is_zip = stream.read(2) == b"PK"
    if is_zip:
        with zipfile.ZipFile(sdist) as zipped:
            for entry in zipped.infolist():
                is_link = stat.S_ISLNK(entry.external_attr >> 16)
                read = None if is_link else partial(zipped.read, entry)
                yield entry.filename, entry.file_size, read
        return
    with tarfile.open(sdist) as tar:
        for member in tar:
            content = tar.extractfile(member) if member.isfile() else None
            yield member.name, member.size, content.read if content else None


def _copy_sources(filename: str, sdist: Path, kept: zipfile.ZipFile) -> None:
    scanned = copied = 0
    for count, (path, size, read) in enumerate(_entries(sdist), 1):
        scanned += size
        limits.check_path(filename, path)
        limits.check_limit(filename, count, limits.MEMBERS, "its number of files")
        limits.check_limit(filename, scanned, limits.SCANNED_BYTES, "its unpacked size")
        inner = "/".join(PurePosixPath(path).parts[1:])
        if (inner.endswith(_KEPT) or inner in _BUILD_FILES) and inner not in kept.NameToInfo:
            copied += size
            limits.check_limit(filename, size, limits.FILE_BYTES, "a file's size")
            limits.check_limit(filename, copied, limits.UNPACKED_BYTES, "its unpacked size")
            kept.writestr(inner.encode(errors="replace").decode(), read() if read else PLACEHOLDER)


def _arrange(name: str, kept: zipfile.ZipFile, built: zipfile.ZipFile) -> None:
    paths = kept.namelist()

    def text(path: str) -> str:
        return kept.read(path).decode(errors="replace") if path in kept.NameToInfo else ""

    egg_infos = {path.rpartition("/")[0] for path in paths if ".egg-info/" in path}
    egg_info = min(sorted(egg_infos), key=lambda path: path.count("/"), default="")
    settings = "\n".join(map(text, _BUILD_FILES))
    listed = text(f"{egg_info}/top_level.txt").split()
    places = _places(name, paths, listed, egg_info, settings)

    binaries = {module.replace(".", "/") for module in _EXTENSION.findall(settings)}
    for path in paths:
        place = next((p for p in places if path.startswith((f"{p}/", f"{p}.py"))), None)
        if place is not None:
            installed = places[place] + path.removeprefix(place)
            if path.endswith(".pyx"):
                binaries.add(installed.removesuffix(".pyx"))
            elif installed not in built.NameToInfo:
                built.writestr(installed, kept.read(path))
    # A listed name with no source is built from another language.
    binaries |= set(listed) - set(places.values())
    for binary in sorted(binaries):
        if all(map(str.isidentifier, binary.split("/"))):
            built.writestr(f"{binary}.so", b"")

    metadata = text("PKG-INFO")
    if "\nRequires-Dist:" not in metadata:
        metadata = "".join(_requires_dist(text(f"{egg_info}/requires.txt"))) + metadata
    built.writestr("sdist.dist-info/METADATA", metadata)


def _places(
    name: str, paths: list[str], listed: list[str], egg_info: str, settings: str
) -> dict[str, str]:
    """Where each top-level package or module lies in the archive, and what it is installed as."""
    stated = ["".join(found).strip("./") for found in _SOURCE_FOLDER.findall(settings)]
    folders = [egg_info.rpartition("/")[0], *stated, "src", "lib", "python", ""]
    own = {*map(names.canonical, names.modules_of(name)), name}
    guesses: list[dict[str, str]] = []
    places: dict[str, str] = {}
    for folder in dict.fromkeys(folders):
        prefix = f"{folder}/" if folder else ""
        inside = {p.removeprefix(prefix) for p in paths if p.startswith(prefix) and ".py" in p}
        tops = {path.partition("/")[0].partition(".py")[0] for path in inside}
        for top in sorted(tops):
            sure = top in listed if listed else names.canonical(top) in own
            if sure and top not in places.values():
                places[prefix + top] = top
        tops = {top for top in tops - NON_PACKAGE_FOLDERS - _TOOLING if not top.startswith("test_")}
        packages = {top for top in tops if f"{top}/__init__.py" in inside} - {"src", "lib"}
        modules = {top for top in tops if f"{top}.py" in inside} - {"__init__"}
        guesses.append({prefix + top: top for top in sorted(packages or modules)})
    for mapping in re.findall(r"package_dir\s*=\s*\{([^}]*)\}", settings):
        for package, folder in _RENAMED_FOLDER.findall(mapping):
            if f"{folder.strip('./')}/__init__.py" in paths:
                places[folder.strip("./")] = package.replace(".", "/")
    return places if places or listed else next(filter(None, guesses), {})


def _requires_dist(requires: str) -> Iterator[str]:
    """setuptools' `requires.txt`, whose sections are `[extra:marker]`, as metadata fields."""
    condition = ""
    for line in filter(None, map(str.strip, requires.splitlines())):
        if line.startswith("["):
            extra, _, marker = line.strip("[]").partition(":")
            clauses = [marker and f"({marker})", extra and f'extra == "{extra}"']
            condition = " and ".join(filter(None, clauses))
        else:
            yield f"Requires-Dist: {line}{condition and '; ' + condition}\n"
