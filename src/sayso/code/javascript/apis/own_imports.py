"""Imports of the project's own modules."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, normpath

from sayso.code.facts import MissingName
from sayso.code.javascript.apis import hints
from sayso.code.javascript.apis.exported import NO_SUCH_EXPORT, UNTYPED, asked_of, is_guarded
from sayso.code.javascript.apis.scene import Scene
from sayso.code.javascript.dependencies.linker import Package
from sayso.code.javascript.project.own_modules import Own
from sayso.code.javascript.project.runtime import runs_as_written
from sayso.code.javascript.reading.definitions import definitions
from sayso.code.javascript.reading.imports import Import
from sayso.code.javascript.reading.module import Module
from sayso.code.javascript.reading.syntax import kind, text
from sayso.code.javascript.shipped.exports import read_exports
from sayso.code.likeness import nearest

_PRODUCT = "this project"
_COMPUTES_EXPORTS = re.compile(
    r"exports\s*[\[,)]|[=(]\s*(?:module\.)?exports\b(?!\s*[.=])|\.\.\.\s*\w"
)


def check_own(scene: Scene, module: Module, imported: Import, own: Own) -> Iterator[MissingName]:
    if own.missing:
        yield from _no_such_file(scene, module, imported, own.missing)
    elif own.path:
        yield from _not_in_full(scene, module, imported, own.path)
    if not (other := scene.modules.get(own.path or "")):
        return
    for asked in asked_of(scene, module, imported):
        if not scene.codes_at(module, asked.node) & NO_SUCH_EXPORT:
            continue
        exports = read_exports(other.path, other.data)
        if asked.is_member and exports.may_be_called:
            continue  # A member of a function or a class.
        scene.settled.add((module, asked.node.start_byte))
        if asked.name in exports.names or not _is_whole(scene, other, set()):
            continue
        if is_guarded(scene, module, imported, asked):
            continue
        is_default = asked.name == "default"
        if not exports.is_esm and (
            is_default or exports.may_be_called or definitions(other.root, other.data, asked.name)
        ):
            continue
        label = "the default export" if is_default else f"the export `{asked.name}`"
        name = text(asked.node)
        hint = hints.nearest_hint(name, exports.names)
        if is_default and name in exports.names:
            hint = f"Use `import {{ {name} }}`."
        elif not is_default and name in other.scopes.names_in(other.root):
            hint = f"{other.path} declares `{name}`, but does not export it by that name."
        yield MissingName(
            name=f"{label} of {imported.specifier}",
            product=_PRODUCT,
            location=module.locate(asked.place),
            proof=(f"{other.path} exports no such name",),
            confidence=0.95,
            hint=hint,
        )


def _is_whole(scene: Scene, module: Module, seen: set[Module]) -> bool:
    """Whether the compiler could see all that it exports."""
    if module in seen:
        return True
    seen.add(module)
    if not module.is_esm:
        is_commonjs = "exports" in module.text and not module.root.has_error
        return (
            is_commonjs
            and not _COMPUTES_EXPORTS.search(module.text)
            and not read_exports(module.path, module.data).passed_on
        )
    for each in module.imports:
        statement = each.node.parent
        if statement and any(kind(child) == "*" for child in statement.children):
            target = scene.target(each)
            inner = scene.modules.get(target.path or "") if isinstance(target, Own) else None
            is_typed = isinstance(target, Package) and (
                target.types or target.release.declares_types
            )
            if not (_is_whole(scene, inner, seen) if inner else is_typed):
                return False
    return True


def _no_such_file(
    scene: Scene, module: Module, imported: Import, place: str
) -> Iterator[MissingName]:
    in_project = module.source.file and scene.project.around(module.folder).manifests
    is_declared = (
        module.is_typescript
        and imported.style != "require"
        and not (scene.codes_at(module, imported.node) & UNTYPED)
    )
    if not in_project or module.in_answer or imported.optional or is_declared:
        return
    beside = (basename(path) for path in scene.project.texts if dirname(path) == dirname(place))
    stems = {name.partition(".")[0].replace("-", "_"): name for name in beside}
    close = nearest(basename(place).partition(".")[0].replace("-", "_"), stems)
    yield MissingName(
        name=f"the module {imported.specifier}",
        product=_PRODUCT,
        location=module.locate(imported.node),
        proof=(f"no file or folder answers to {place}",),
        confidence=0.9,
        hint=close and f"The nearest real file is {stems[close]}.",
    )


def _not_in_full(
    scene: Scene, module: Module, imported: Import, path: str
) -> Iterator[MissingName]:
    is_relative = imported.specifier.startswith(".") and imported.style != "require"
    if not is_relative or module.is_typescript or not path.endswith((".js", ".mjs", ".cjs")):
        return
    written = normpath(f"{module.folder or '.'}/{imported.specifier}")
    if written != path and path.startswith(written) and runs_as_written(scene.project, module):
        yield MissingName(
            name=f"the module {imported.specifier}",
            product=_PRODUCT,
            location=module.locate(imported.node),
            proof=("Node tries no endings for an ES module's imports, and no bundler is declared",),
            confidence=0.9,
            hint=f"Use `{imported.specifier.rstrip('/')}{path[len(written) :]}`.",
        )
