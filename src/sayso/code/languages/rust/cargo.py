"""The crates in Cargo.toml and in cargo's commands."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.code.dependencies import model
from sayso.code.dependencies.arguments import arguments_of, literal, split
from sayso.code.dependencies.model import (
    Collected,
    Dependency,
    DependencyList,
    DependencyOrigin,
    SourceText,
)
from sayso.code.dependencies.toml import Toml
from sayso.code.languages.rust.imports import imported_crates
from sayso.input.lines import Line
from sayso.input.shell.reader import Command
from sayso.input.values import Table, string, table

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_TABLES_AS_ONCE_SPELLED = ("dev_dependencies", "build_dependencies")
_VALUED = """--version --vers -F --features --rename -p --package --manifest-path --path --git
    --branch --tag --rev --registry --index --target --root --bin --example --profile -j --jobs
    --target-dir --color --config -Z --base --name --edition --vcs --lockfile-path --targets
    --install-path --strategies --disable-strategies --log-level --message-format""".split()
_SPEC = re.compile(r"([A-Za-z_][\w-]*)(?:[@:](.*))?", re.ASCII)
# Cargo allows these since TOML 1.1, which our parser may not.
_LONG_INLINE_TABLE = re.compile(r"(?m)=\s*\{[^{}\n]*+$|,\s*\}")


def read_cargo(material: Collected) -> DependencyList:
    reading = DependencyList()
    for piece in material.of("cargo config"):
        _read_config(piece, reading)
    provided: set[str] = set()
    for piece in material.of("Cargo.toml"):
        provided |= _read_manifest(piece, reading)
    # Cargo keeps building with a yanked release that its lock file names.
    locked = tuple(piece.origin.scope for piece in material.of("Cargo.lock"))
    reading.dependencies = [
        replace(each, tolerates_yanked=each.origin.scope.startswith(locked))
        for each in reading.dependencies
    ]
    for command, origin in material.commands:
        _read_command(command, origin, reading)
    provided |= {each.name for each in reading.dependencies}
    reading.dependencies += imported_crates(material, reading, provided)
    return reading


def _read_config(piece: SourceText, reading: DependencyList) -> None:
    config = Toml(piece.lines, piece.origin.file).data
    replacement = string(table(config, "source", "crates-io").get("replace-with"))
    is_vendored = "directory" in table(config, "source", replacement)
    if (replacement and not is_vendored) or table(config, "registry").get("default"):
        reading.private_scopes[piece.origin.scope.removesuffix(".cargo/")] = model.MAYBE_PRIVATE
    reading.own.update(_patched(config))


def _read_manifest(piece: SourceText, reading: DependencyList) -> set[str]:
    """Returns the names that code may import its dependencies by."""
    lines = [line for line in piece.lines if line.text.strip(" ,") != "..."]
    if not lines:
        return set()
    if piece.origin.is_answer and not re.search(r"(?m)^\[", piece.text):
        lines.insert(0, lines[0].with_text("[dependencies]"))
    toml = Toml(lines, piece.origin.file)
    if toml.error:
        reading.unreadable(piece, toml.error, not _LONG_INLINE_TABLE.search(piece.text))
    names = (string(table(toml.data, section).get("name")) for section in ("package", "lib"))
    keys = set(filter(None, names))
    # A page may show how to depend on the very crate that it describes.
    reading.own |= keys | set(_patched(toml.data))
    headers = {re.sub("[][ \"']", "", line.text) for line in lines if line.text.startswith("[")}
    for path, entries in _dependency_tables(toml.data):
        for key, entry in entries.items():
            keys.add(key)
            details = entry if isinstance(entry, dict) else {"version": entry}
            if not details.get("workspace"):  # The workspace's own entry is checked instead.
                place = toml.find(string(details.get("package")) or key, path)
                found = _dependency(key, details, place, piece.origin)
                if f"{path}.{key}" in headers and found.requirement:
                    version_at = toml.locate(found.requirement, f"{path}.{key}.version")
                    found = replace(found, version_at=version_at)
                reading.dependencies.append(found)
    return keys


def _dependency_tables(manifest: Table) -> Iterator[tuple[str, Table]]:
    parents = {"": manifest, "workspace.": table(manifest, "workspace")}
    targets = table(manifest, "target")
    parents |= {re.sub("[ \"']", "", f"target.{name}."): table(targets, name) for name in targets}
    for prefix, parent in parents.items():
        for name in (*_TABLES, *_TABLES_AS_ONCE_SPELLED):
            yield prefix + name, table(parent, name)


def _patched(manifest: Table) -> Iterator[str]:
    for key, entry in table(manifest, "patch", "crates-io").items():
        yield string(table(entry).get("package")) or key
    yield from (key.partition(":")[0] for key in table(manifest, "replace"))


def _dependency(key: str, details: Table, place: Line, origin: DependencyOrigin) -> Dependency:
    name, version = string(details.get("package")) or key, string(details.get("version"))
    return origin.dependency(name, literal(version), place, _elsewhere(details))


def _elsewhere(details: Table) -> str | None:
    if "path" in details:
        return model.FROM_PATH
    if "git" in details:
        return model.FROM_ADDRESS
    is_named = details.get("registry", "crates-io") != "crates-io"
    return model.FROM_PRIVATE if is_named or {"index", "registry-index"} & {*details} else None


def _read_command(command: Command, origin: DependencyOrigin, reading: DependencyList) -> None:
    if command.variables.get("CARGO_REGISTRY_DEFAULT", "crates-io") != "crates-io":
        reading.private_scopes[origin.scope] = model.MAYBE_PRIVATE
    if started := arguments_of(command, "cargo", "new", "init"):
        plain, options = split(started, _VALUED)
        reading.own |= {options.get("--name") or w.text.rpartition("/")[2] for w in plain[:1]}
    installed = arguments_of(command, "cargo", "install", "binstall")
    plain, options = split(installed or arguments_of(command, "cargo", "add") or [], _VALUED)
    details = {option.lstrip("-"): value for option, value in options.items()}
    for word in plain:
        if not (spec := _SPEC.fullmatch(word.text)):
            continue
        version = spec[2] or details.get("version") or details.get("vers") or ""
        if installed and re.fullmatch(r"\d+\.\d+\.\d+\S*", version):
            version = f"={version}"  # Unlike in a manifest, a bare version is exact.
        entry = details | {"version": version, "package": spec[1]}
        reading.dependencies.append(_dependency(spec[1], entry, word.place, origin))
