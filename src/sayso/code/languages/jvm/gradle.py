"""The artifacts in Gradle's build scripts and version catalogs. A script is read, never run."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from msgspec.structs import replace

from sayso.code.dependencies.arguments import literal
from sayso.code.dependencies.model import (
    Collected,
    Dependency,
    DependencyList,
    DependencyOrigin,
    SourceText,
)
from sayso.code.dependencies.toml import Toml
from sayso.code.unknowns import NO_REGISTRY, UNREAD_REQUIREMENT
from sayso.input.lines import Line
from sayso.input.values import string, table

_STRING = r"""(?<!\\)"(?:[^"\\\n]|\\.)*+"|(?<!\\)'(?:[^'\\\n]|\\.)*+'"""
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))")
_BRACE = re.compile(rf"{_STRING}|(?:\b(\w++)\s*+(?:\([^()]*+\)\s*+)?)?(\{{)|(\}})")
_CONFIGURATION = (
    r"\b(\w*(?:[Ii]mplementation|[Cc]ompile(?:Only(?:Api)?)?|[Rr]untime(?:Only)?|Api"
    r"|[Aa]nnotationProcessor|[Pp]latform)|api|kapt\w*|ksp\w*|classpath|developmentOnly|mavenBom"
    r"|coreLibraryDesugaring)\s*+\(?\s*+"
)
_COORDINATES = re.compile(
    rf"""{_CONFIGURATION}["']([\w.-]++:[\w.-]++)(?::([^"':@]*+))?(?=["':@])"""
)
_BY_KEYS = re.compile(
    rf"""{_CONFIGURATION}group\s*+[:=]\s*+["']([\w.-]++)["']\s*+,\s*+name\s*+[:=]\s*+["']([\w.-]++)"""
    r"""["'](?:\s*+,\s*+version\s*+[:=]\s*+["']([^"']*+))?"""
)
_ASSIGNMENT = re.compile(
    r"""\b(\w++)(?:"\]|["'],|\s*+:\s*+String\s*+=|)\s*+=?\s*+(?<=[=,\s])["']([\w.+-]++)["'](?!\s*\+)"""
)
_PROPERTY = re.compile(r"(?m)^([\w.]++)\s*+=\s*+(\S++)")
_REPOSITORY = re.compile(r"\b(?:(?:maven|ivy)\s*+[({]|mavenLocal\b|flatDir\b|includeBuild\b)")
_ADDRESS = re.compile(r"""[^}]{0,300}?["'](https?://[^"']*+)""")
_GROUP = re.compile(
    r"""(?m)^[ \t]*+(?:group|namespace|applicationId)\s*+=?\s*+["']([\w.-]++)["']\s*$"""
)
_NOT_FOR_DEPENDENCIES = {"publishing", "pluginManagement", "uploadArchives"}


def read_gradle(material: Collected, reading: DependencyList) -> list[tuple[str, str]]:
    """Returns the repositories that the scripts add, each after its scope."""
    scripts = [(piece, _without_comments(piece.text)) for piece in material.of("Gradle")]
    assigned = [pair for _, code in scripts for pair in _ASSIGNMENT.findall(code)]
    for piece in material.of("gradle.properties"):
        assigned += _PROPERTY.findall(piece.text)
    values: dict[str, str] = {}
    for name, value in assigned:  # One that is set two ways could be either.
        values[name] = value if values.get(name, value) == value else ""
    if scripts and values.get("group"):
        reading.own.add(f"{values['group']}:")
    builds = [p.origin.scope for p, _ in scripts if "settings.gradle" in (p.origin.file or "")]
    repositories = []
    for piece, code in scripts:
        reading.own |= {f"{group}:" for group in _GROUP.findall(code)}
        # A repository that one script adds may serve the whole build.
        scope = min(filter(piece.origin.scope.startswith, [*builds, piece.origin.scope]), key=len)
        repositories += [(scope, address) for address in _repositories(code)]
        if re.search(r"""\bapply\W+from\W+http""", code):
            repositories.append((scope, ""))
        for plugin in re.finditer(r"""\bid\s*\(?["'][\w.-]+["']\)?\s+version\b""", code):
            place = piece.lines[code.count("\n", 0, plugin.start())].locate(piece.origin.file)
            reason = "sayso does not ask the plugin portal"
            note = NO_REGISTRY.entry("Gradle plugins", place, reason=reason)
            reading.unchecked.append((piece.origin, note))
        reading.dependencies += _dependencies(piece, code, values, reading)
    for piece in material.of("version catalog"):
        reading.dependencies += _catalog(piece, reading)
    return repositories


def _without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda m: re.sub(".", " ", m[0]) if m[1] else m[0], text)


def _repositories(code: str) -> Iterator[str]:
    """The address of each, or an empty one where it is computed or is a folder."""
    blocks: list[str] = []
    at = 0
    for found in _REPOSITORY.finditer(code):
        for brace in _BRACE.finditer(code, at, found.start()):
            if brace[2]:
                blocks.append(brace[1])
            elif brace[3] and blocks:
                blocks.pop()
        at = found.start()
        if not _NOT_FOR_DEPENDENCIES.intersection(blocks):
            address = _ADDRESS.match(code, found.end()) if found[0][-1] in "({" else None
            yield address[1] if address else ""


def _dependencies(
    piece: SourceText, code: str, values: dict[str, str], reading: DependencyList
) -> Iterator[Dependency]:
    starts = [0, *accumulate(len(line.text) + 1 for line in piece.lines)]

    def place_of(start: int, end: int) -> Line:
        row = bisect_right(starts, start) - 1
        return piece.lines[row].slice(start - starts[row], end - starts[row])

    defined = {m[1]: m.span(2) for m in _ASSIGNMENT.finditer(code)}
    found = [(m, m[2], m[3], m.span(2)) for m in _COORDINATES.finditer(code)]
    found += [(m, f"{m[2]}:{m[3]}", m[4], m.span(3)) for m in _BY_KEYS.finditer(code)]
    for match, name, written, span in found:
        version = re.sub(r"\$\{?([\w.]+)\}?", lambda m: values.get(m[1]) or m[0], written or "")
        if "$" in version:
            place = piece.lines[code.count("\n", 0, match.start())].locate(piece.origin.file)
            reason = "the variable is set elsewhere"
            note = UNREAD_REQUIREMENT.entry(f"version {version} of {name}", place, reason=reason)
            reading.unchecked.append((piece.origin, note))
        if re.match(r"""["']\s*\+""", code[match.end() : match.end() + 20]):
            if written is None:
                continue  # The name goes on in another string.
            version = ""
        each = _dependency(name, version, place_of(*span), piece.origin, match[1] == "classpath")
        if definition := defined.get((written or "").strip("${}")):
            each = replace(each, version_at=place_of(*definition).locate(piece.origin.file))
        yield each


def _catalog(piece: SourceText, reading: DependencyList) -> Iterator[Dependency]:
    toml = Toml(piece.lines, piece.origin.file)
    if toml.error:
        reading.unreadable(piece, toml.error, is_certain=True)
    for key, entry in table(toml.data, "libraries").items():
        details = table(entry)
        module = string(details.get("module")) or string(entry)
        parts = module.split(":") if module else [string(details.get(k)) for k in ("group", "name")]
        version = details.get("version", "".join(parts[2:3]))
        ref = string(table(version).get("ref"))
        version = table(toml.data, "versions").get(ref, version)
        rich = table(version)
        version = string(version) or string(rich.get("strictly") or rich.get("require"))
        if len(parts) > 1 and all(parts[:2]):
            name, place = ":".join(parts[:2]), toml.find(key, "libraries")
            each = _dependency(name, version, place, piece.origin, "plugin" in key.lower())
            yield replace(each, version_at=toml.locate(ref, "versions")) if ref else each


def _dependency(
    name: str, version: str, place: Line, origin: DependencyOrigin, is_plugin: bool
) -> Dependency:
    return Dependency(
        name=name,
        requirement=literal(version.partition("!!")[0]),
        location=place.locate(origin.file),
        origin=origin,
        why_inconclusive="it may come from Gradle's plugin portal" if is_plugin else None,
    )
