"""Dependencies given as a table of names: Poetry's and Pipenv's."""

from collections.abc import Iterator, Mapping, Sequence

from sayso.code.dependencies.toml import Toml
from sayso.input.lines import Line
from sayso.input.values import Table, string, strings, table, tables
from .indexes import unless_public
from .manifest import Manifest
from .requirement import Provenance, Requirement
from .specifiers import canonical, from_poetry

_PATH_KEYS = ("path", "workspace", "editable", "directory", "virtual")
_ADDRESS_KEYS = ("git", "url", "file", "vcs", "archive", "hg", "svn")


def source_of(details: Table) -> Provenance | None:
    """Whether a table of details names an address or a path. Every tool uses the same keys."""
    if any(details.get(key) for key in _ADDRESS_KEYS):
        return "url"
    return "path" if any(details.get(key) for key in _PATH_KEYS) else None


def read_poetry(toml: Toml, manifest: Manifest) -> None:
    poetry = table(toml.data, "tool", "poetry")
    main = table(poetry, "dependencies")
    manifest.name = manifest.name or string(poetry.get("name"))
    manifest.is_project = manifest.is_project or bool(poetry)
    manifest.declares = manifest.declares or bool(main)
    allowed = string(main.get("python")).split("|")
    manifest.python = manifest.python or from_poetry(allowed[0])
    indexes = _indexes(poetry)
    groups = [("group", name, "dependencies") for name in table(poetry, "group")]
    for keys in [("dependencies",), ("dev-dependencies",), *groups]:
        for requirement in _entries(toml, ("tool", "poetry", *keys), indexes, "index"):
            manifest.requirements.append(requirement)
            if requirement.provenance != "index":
                manifest.sources[canonical(requirement.name)] = requirement.provenance
    for package in tables(poetry.get("packages")):
        manifest.roots += strings(package.get("from"))


def read_pipfile(lines: Sequence[Line], file: str | None) -> Manifest:
    toml = Toml(lines, file)
    if toml.error:
        return Manifest(bad_syntax=[toml.error], partial=True)
    indexes = _indexes(toml.data)
    default: Provenance = next(iter(indexes.values()), "index")
    version = string(table(toml.data, "requires").get("python_version"))
    return Manifest(
        requirements=[
            requirement
            for group in ("packages", "dev-packages")
            for requirement in _entries(toml, (group,), indexes, default)
        ],
        declares="packages" in toml.data,
        is_project=True,
        python=version and f"=={version}.*",
    )


def _indexes(settings: Table) -> dict[str, Provenance]:
    return {
        string(source.get("name")).lower(): unless_public(string(source["url"]), "private index")
        for source in tables(settings.get("source"))
        if "url" in source
    }


def _entries(
    toml: Toml, keys: tuple[str, ...], indexes: Mapping[str, Provenance], default: Provenance
) -> Iterator[Requirement]:
    for name, value in table(toml.data, *keys).items():
        if name.lower() == "python":
            continue
        for details in tables(value) or [{"version": value}]:
            provenance = default
            if index := string(details.get("source") or details.get("index")).lower():
                provenance = indexes.get(index, "index" if index == "pypi" else "private index")
            yield Requirement(
                name=name,
                specifier=from_poetry(string(details.get("version"))),
                extras=frozenset(strings(details.get("extras"))),
                marker=_marker(details),
                provenance=source_of(details) or provenance,
                location=toml.locate(name, ".".join(keys)),
            )


def _marker(details: Table) -> str:
    conditions = [f"({marker})" for marker in strings(details.get("markers"))]
    conditions += [f'sys_platform == "{name}"' for name in strings(details.get("platform"))]
    for clause in filter(None, from_poetry(string(details.get("python"))).split(",")):
        version = clause.lstrip("<>=!~")
        variable = "python_full_version" if version.count(".") > 1 else "python_version"
        conditions.append(f'{variable} {clause.removesuffix(version)} "{version}"')
    return " and ".join(conditions)
