"""Lock files: the exact version of everything, and where each came from."""

import json
import re
from collections.abc import Iterator

from sayso.code.dependencies.toml import Toml
from sayso.code.facts.apis import BadSyntax
from sayso.core.parsing import describe_json_error, loads_toml
from sayso.input.lines import Line, lines_of, text_of
from sayso.input.values import Table, string, strings, table, tables
from .indexes import unless_public
from .manifest import Manifest
from .poetry import source_of
from .requirement import Provenance, Requirement
from .specifiers import canonical, has_endless_number

# Lists of files and hashes are nine tenths of a lock file, and the TOML parser is slow.
_FILE_ROW = re.compile(r"^ +\{ ?(?:url|file) = .*\},$", re.MULTILINE)
_NAME_ROW = re.compile(r'name = "([^"]+)"|\s*"([^"]+)": \{')

Locked = tuple[str, Table, Provenance]


def read_lock(text: str, file: str) -> Manifest:
    lines = lines_of(text)
    text = text_of(lines)
    is_json = file.lower().endswith("pipfile.lock")
    try:
        data = table(json.loads(text) if is_json else loads_toml(_FILE_ROW.sub("", text)))
    except (ValueError, RecursionError) as error:
        line = lines[min(getattr(error, "lineno", 1), len(lines)) - 1]
        bad = None if is_json else Toml(lines, file).error
        problem = f"invalid lock file: {describe_json_error(text, error) if is_json else error}"
        return Manifest(bad_syntax=[bad or BadSyntax(problem, line.locate(file))])
    places: dict[str, Line] = {}
    for line in lines:
        if row := _NAME_ROW.match(line.text):
            places.setdefault(row[1] or row[2], line.slice(*row.span(row.lastindex or 0)))
    manifest = Manifest()
    for name, package, provenance in _pipenv(data) if is_json else _packages(data):
        version = string(package.get("version")).lstrip("=")
        version = "" if has_endless_number(version) else version
        manifest.requirements.append(
            Requirement(
                name=name,
                specifier=version and f"=={version}",
                marker=_marker(package),
                role="lock",
                provenance=provenance,
                location=places.get(name, lines[0]).locate(file),
            )
        )
        if provenance != "index":
            manifest.sources[canonical(name)] = provenance
    return manifest


def _packages(data: Table) -> Iterator[Locked]:
    for package in tables(data.get("package") or data.get("packages")):
        source = table(package, "source")
        index = string(source.get("registry") or package.get("index"))
        if source.get("type") == "legacy":
            provenance = unless_public(string(source.get("url")), "private index")
        elif source.get("type") in ("directory", "file"):
            provenance = "path"
        elif index:
            provenance = unless_public(index, "private index")
        else:
            provenance = source_of(source) or source_of(package) or "index"
        yield string(package.get("name")), package, provenance


def _pipenv(data: Table) -> Iterator[Locked]:
    sources = tables(table(data, "_meta").get("sources"))
    addresses = {string(source.get("name")): string(source.get("url")) for source in sources}
    default = next(iter(addresses.values()), "")
    for group in ("default", "develop"):
        for name, package in table(data, group).items():
            address = addresses.get(string(table(package).get("index")), default)
            index: Provenance = unless_public(address, "private index") if address else "index"
            yield name, table(package), source_of(table(package)) or index


def _marker(package: Table) -> str:
    """A lock may hold several versions of a package, each for some Pythons or platforms."""
    given = package.get("resolution-markers") or package.get("markers") or package.get("marker")
    return " or ".join(f"({marker})" for marker in strings(given))
