"""pyproject.toml and PEP 723 headers, with the tables that uv, PDM and Hatch add."""

import re
from collections.abc import Iterator, Sequence
from posixpath import dirname, join, normpath

from msgspec.structs import replace

from sayso.code.dependencies.toml import Toml
from sayso.code.facts.apis import BadSyntax
from sayso.input.lines import Line
from sayso.input.values import Table, string, strings, table, tables
from ..parse.programs import assemble
from .indexes import stricter, unless_public
from .manifest import Include, Manifest
from .poetry import read_poetry, source_of
from .requirement import Provenance, Role
from .specifiers import canonical, parse_requirement

_LISTS: dict[str, Role] = {
    "project.dependencies": "install",
    "project.optional-dependencies.*": "install",
    "dependency-groups.*": "install",
    "tool.uv.dev-dependencies": "install",
    "tool.pdm.dev-dependencies.*": "install",
    "tool.hatch.envs.*.dependencies": "install",
    "tool.hatch.envs.*.extra-dependencies": "install",
    "tool.uv.constraint-dependencies": "constraint",
    "build-system.requires": "tool",
}
_HEADER = re.compile(r"# /// script\s*")


def read_pyproject(lines: Sequence[Line], file: str | None) -> Manifest:
    toml = Toml(lines, file)
    if toml.error:
        return Manifest(bad_syntax=[toml.error], partial=True)
    project = table(toml.data, "project")
    manifest = Manifest(
        name=string(project.get("name")),
        python=string(project.get("requires-python")),
        is_project=bool(project),
        declares="dependencies" in project,
        roots=_package_roots(table(toml.data, "tool", "setuptools")),
    )
    for pattern, role in _LISTS.items():
        _read_lists(toml, manifest, pattern, role)
    read_poetry(toml, manifest)
    _read_dynamic(toml, manifest)
    _read_sources(toml.data, manifest)
    _read_backend(toml, manifest)
    return manifest


def read_header(lines: Sequence[Line], file: str | None) -> Manifest | None:
    """The dependencies that a script lists for itself, if it does."""
    start = next((at for at, line in enumerate(lines) if _HEADER.fullmatch(line.text)), len(lines))
    body: list[Line] = []
    for line in lines[start + 1 :]:
        if line.text.rstrip() == "# ///" and body:
            break
        if not line.text.startswith("#"):
            return None
        body.append(line.slice(2 if line.text.startswith("# ") else 1))
    else:
        return None
    toml = Toml(body, file)
    if toml.error:
        return Manifest(bad_syntax=[toml.error], partial=True)
    manifest = Manifest(
        python=string(toml.data.get("requires-python")), declares="dependencies" in toml.data
    )
    _read_lists(toml, manifest, "dependencies", "install")
    _read_sources(toml.data, manifest)
    return manifest


def _matching(value: object, keys: list[str], path: str = "") -> Iterator[tuple[str, object]]:
    if not keys:
        yield path[1:], value
        return
    for key, inner in table(value).items():
        if keys[0] in (key, "*"):
            yield from _matching(inner, keys[1:], f"{path}.{key}")


def _read_lists(toml: Toml, manifest: Manifest, pattern: str, role: Role) -> None:
    for path, value in _matching(toml.data, pattern.split(".")):
        if not isinstance(value, list):
            manifest.partial = True
            location = toml.locate(path.rpartition(".")[2], path)
            manifest.bad_syntax.append(BadSyntax(f"`{path}` must be a list of strings", location))
            continue
        for text in strings(value):
            location = toml.locate(text, path)
            if requirement := parse_requirement(text.removeprefix("-e "), location, role):
                manifest.requirements.append(requirement)
            else:
                manifest.partial = True
                problem = f"`{text}` is not a valid requirement"
                manifest.bad_syntax.append(BadSyntax(problem, location))


def _read_dynamic(toml: Toml, manifest: Manifest) -> None:
    if "dependencies" not in strings(table(toml.data, "project").get("dynamic")):
        return
    files = strings(table(toml.data, "tool", "setuptools", "dynamic", "dependencies").get("file"))
    folder = dirname(toml.file or "")
    manifest.includes += [Include(normpath(join(folder, file)), False) for file in files]
    manifest.declares = manifest.declares or bool(files)


def _package_roots(setuptools: Table) -> list[str]:
    searched = table(setuptools, "packages", "find").get("where")
    return strings(searched) + strings(table(setuptools, "package-dir").get(""))


def _read_sources(data: Table, manifest: Manifest) -> None:
    uv = table(data, "tool", "uv")
    named = {string(x.get("name")): string(x.get("url")) for x in tables(uv.get("index"))}
    for name, choices in table(uv, "sources").items():
        for choice in tables(choices):
            address = named.get(string(choice.get("index")), "")
            provenance = source_of(choice) or unless_public(address, "private index")
            manifest.sources[canonical(name)] = provenance
    for address, provenance in indexes_in(data):
        manifest.index = stricter(manifest.index, unless_public(address, provenance))
    for at, item in enumerate(manifest.requirements):
        source = manifest.sources.get(canonical(item.name), manifest.index)
        manifest.requirements[at] = replace(item, provenance=stricter(item.provenance, source))


def indexes_in(data: Table) -> Iterator[tuple[str, Provenance]]:
    """The indexes that any name may be sought in, and whether each replaces the public one."""
    uv = table(data, "tool", "uv")
    for index in tables(uv.get("index")):
        if not index.get("explicit"):
            replaces = index.get("default")
            yield string(index.get("url")), "private index" if replaces else "extra index"
    for address in strings(uv.get("index-url")):
        yield address, "private index"
    for address in strings(uv.get("extra-index-url")) + strings(uv.get("find-links")):
        yield address, "extra index"
    if uv.get("no-index"):
        yield "", "private index"
    for index in tables(table(data, "tool", "pdm").get("source")):
        replaces = index.get("name") == "pypi"
        yield string(index.get("url")), "private index" if replaces else "extra index"
    sources = tables(table(data, "tool", "poetry").get("source"))
    keeps_public = any(string(index.get("name")).lower() == "pypi" for index in sources)
    for index in sources:
        priority = index.get("priority", "secondary" if index.get("secondary") else "primary")
        if "url" in index and priority != "explicit":
            replaces = priority in ("primary", "default") and not keeps_public
            yield string(index["url"]), "private index" if replaces else "extra index"


def _read_backend(toml: Toml, manifest: Manifest) -> None:
    """Say as a program what a build does first: import the backend, and take its object."""
    system = table(toml.data, "build-system")
    backend = string(system.get("build-backend"))
    if not backend or "backend-path" in system:
        return
    place = toml.find(backend, "build-system.build-backend")
    module, _, attribute = backend.partition(":")
    lines = [place.with_text(f"import {module}", -len("import "))]
    if attribute:
        lines.append(place.with_text(f"{module}.{attribute}"))
    try:
        if not re.fullmatch(r"[\w.]{1,200}(:[\w.]{1,200})?", backend):
            raise SyntaxError(backend)
        program = assemble(lines, toml.file, "file")
        manifest.backend = replace(program, is_build_backend=True)
    except SyntaxError:
        problem = f"`{backend}` is not a module, or a module and an object"
        manifest.bad_syntax.append(BadSyntax(problem, place.locate(toml.file)))
